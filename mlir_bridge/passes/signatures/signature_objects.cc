#include "mlir_bridge/passes/signatures/signature_objects.h"

#include <algorithm>

namespace graphlift::passes {
namespace {

using References = google::protobuf::RepeatedPtrField<ObjectReference>;

// The lists of the object that Python offers as `signatures`.
std::vector<References*> SignatureLists(proto::MetaGraphDef& meta) {
  const auto& objects = meta.object_graph_def().nodes();
  if (objects.empty()) return {};
  for (const ObjectReference& child : objects[0].children()) {
    if (child.local_name() != "signatures" || child.node_id() < 0 ||
        child.node_id() >= objects.size()) {
      continue;
    }
    proto::SavedObject& map =
        *meta.mutable_object_graph_def()->mutable_nodes(child.node_id());
    return {map.mutable_children(), map.mutable_dependencies()};
  }
  return {};
}

}  // namespace

std::vector<ObjectReference*> ReferencesToSignature(proto::MetaGraphDef& meta,
                                                    const std::string& key) {
  std::vector<ObjectReference*> found;
  for (References* list : SignatureLists(meta)) {
    for (ObjectReference& reference : *list) {
      if (reference.local_name() == key) found.push_back(&reference);
    }
  }
  return found;
}

void DropSignatureObjects(proto::MetaGraphDef& meta,
                          absl::FunctionRef<bool(const std::string&)> goes) {
  for (References* list : SignatureLists(meta)) {
    list->erase(std::remove_if(list->begin(), list->end(),
                               [&](const ObjectReference& reference) {
                                 return goes(reference.local_name());
                               }),
                list->end());
  }
}

}  // namespace graphlift::passes
