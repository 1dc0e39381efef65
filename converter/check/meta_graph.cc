// Whether signatures, collections and the object graph agree with the graph.

#include "proto/saved_model/meta_graph.h"

#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "converter/check/findings.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/module_layout.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/ops/tensor_name.h"
#include "proto/tensor/dtype.h"

namespace graphlift::check {
namespace {

using Keys = std::set<std::string>;

std::string Listed(const Keys& keys) {
  if (keys.empty()) return "none";
  return absl::StrJoin(
      keys, ", ",
      [](std::string* out, const std::string& key) { *out += Quoted(key); });
}

template <typename Map>
Keys KeysOf(const Map& map) {
  Keys keys;
  for (const auto& [key, value] : map) keys.insert(key);
  return keys;
}

class MetaGraphChecker {
 public:
  MetaGraphChecker(const shapes::Inference& inference, Findings& findings)
      : inference_(inference),
        findings_(findings),
        module_(findings.graph().module()) {
    if (findings.graph().main())
      nodes_ = findings.graph().main()->NodesByName();
  }

  void Check(proto::MetaGraphDef& meta) {
    std::vector<CollectionItem> items = UnpackCollections(meta);
    VisitReferences(meta, items, [&](std::string& name, const Holder& holder) {
      CheckReference(name, holder);
    });
    for (const std::string& key : SignatureKeys(meta)) {
      const proto::SignatureDef& signature = meta.signature_def().at(key);
      for (const auto* side : {&signature.inputs(), &signature.outputs()}) {
        for (const std::string& name : SortedKeys(*side)) {
          for (const TensorPart& part : PartsOf(side->at(name)))
            CheckTensor(absl::StrCat("signature ", Quoted(key)), name, part);
        }
      }
    }
    if (!meta.object_graph_def().nodes().empty()) CheckObjects(meta);
  }

 private:
  mlir::Operation* Find(const TensorName& name) const {
    mlir::Operation* node = nodes_.lookup(name.node);
    return node != nullptr && !tfg::IsExternal(node) ? node : nullptr;
  }

  void CheckReference(const std::string& text, const Holder& holder) {
    if (text.empty() || holder.grip == Grip::kListed ||
        holder.grip == Grip::kOpaque)
      return;
    const TensorName name = SplitGraphInput(text);
    mlir::Operation* node = Find(name);
    const ArgLayout* outputs = node != nullptr && !name.port.empty()
                                   ? findings_.OutputsOf(node)
                                   : nullptr;
    if (node == nullptr) {
      findings_.Error(module_, holder.description, " names ", Quoted(text),
                      ", and there is no such node");
    } else if (outputs != nullptr && PortNumber(name.port) >= outputs->size()) {
      findings_.Error(node, holder.description, " names ", Quoted(text),
                      ", and there is no such output");
    }
  }

  // TensorFlow goes by the name alone, so only clients are misled.
  void CheckTensor(const std::string& holder, const std::string& key,
                   const TensorPart& part) {
    const TensorName name = SplitGraphInput(part.name);
    mlir::Operation* node = Find(name);
    const size_t port = PortNumber(name.port).value_or(0);
    if (node == nullptr || port >= tfg::DataResults(node).size()) return;
    const mlir::Value tensor = node->getResult(port);
    const proto::DataType dtype = findings_.TypeOf(tensor);
    if (dtype != proto::DT_INVALID && part.dtype != proto::DT_INVALID &&
        dtype != RemoveRef(part.dtype)) {
      findings_.Warn(node, holder, " says that ", Quoted(key), " is of ",
                     DataTypeName(part.dtype), ", and the node gives ",
                     DataTypeName(dtype));
    }
    if (part.shape == nullptr) return;
    const auto stated =
        shapes::Shape::Of(LiftShape(*part.shape, module_.getContext()));
    if (!Meet(stated, inference_[tensor].shape)) {
      findings_.Warn(node, holder, " says that ", Quoted(key),
                     " has the shape ", stated.ToString(),
                     ", and the node gives ",
                     inference_[tensor].shape.ToString());
    }
  }

  void CheckObjects(const proto::MetaGraphDef& meta) {
    const proto::SavedObjectGraph& objects = meta.object_graph_def();
    const auto object = [&](int id) -> const proto::SavedObject& {
      if (id >= 0 && id < objects.nodes_size()) return objects.nodes(id);
      return proto::SavedObject::default_instance();
    };
    for (const std::string& name : SortedKeys(objects.concrete_functions())) {
      if (!findings_.graph().function(name)) {
        findings_.Error(module_, "the object graph names the function ",
                        Quoted(name), ", which is missing");
      }
    }
    for (const proto::SavedObject& parent : objects.nodes()) {
      for (const auto& child : parent.children()) {
        if (child.node_id() >= 0 && child.node_id() < objects.nodes_size())
          continue;
        findings_.Error(module_, "in the object graph, ",
                        Quoted(child.local_name()), " is object ",
                        child.node_id(), ", which is missing");
      }
    }
    const auto& roots = object(0).children();
    const auto signatures = llvm::find_if(roots, [](const auto& child) {
      return child.local_name() == "signatures";
    });
    if (signatures == roots.end()) return;
    Keys saved;
    for (const auto& child : object(signatures->node_id()).children()) {
      const auto signature = meta.signature_def().find(child.local_name());
      if (saved.insert(child.local_name()).second &&
          signature != meta.signature_def().end())
        CheckKeys(child.local_name(), signature->second,
                  object(child.node_id()), objects);
    }
    const std::vector<std::string> keys = SignatureKeys(meta);
    Compare("the signatures", {keys.begin(), keys.end()}, saved);
  }

  void CheckKeys(const std::string& key, const proto::SignatureDef& signature,
                 const proto::SavedObject& object,
                 const proto::SavedObjectGraph& objects) {
    const auto& function = object.bare_concrete_function();
    const auto concrete =
        objects.concrete_functions().find(function.concrete_function_name());
    if (concrete == objects.concrete_functions().end()) return;
    const auto& keywords = function.argument_keywords();
    Compare(absl::StrCat("the inputs of signature ", Quoted(key)),
            KeysOf(signature.inputs()), {keywords.begin(), keywords.end()});
    if (const auto& outputs = concrete->second.output_signature();
        outputs.has_dict_value()) {
      Compare(absl::StrCat("the outputs of signature ", Quoted(key)),
              KeysOf(signature.outputs()),
              KeysOf(outputs.dict_value().fields()));
    }
  }

  void Compare(std::string_view what, const Keys& served, const Keys& saved) {
    if (served == saved) return;
    findings_.Error(module_, what, " are ", Listed(served),
                    " for serving, and ", Listed(saved),
                    " in the object graph, which Python loads");
  }

  const shapes::Inference& inference_;
  Findings& findings_;
  mlir::ModuleOp module_;
  llvm::DenseMap<llvm::StringRef, mlir::Operation*> nodes_;
};

}  // namespace

void CheckMetaGraph(const shapes::Inference& inference, Findings& findings) {
  const mlir::ModuleOp module = findings.graph().module();
  const mlir::Attribute stored = module->getAttr(kMetaGraphAttr);
  proto::MetaGraphDef meta;
  // Export refuses what cannot be lowered, and says why.
  if (stored && LowerMessage(stored, /*depth=*/0, meta).ok())
    MetaGraphChecker(inference, findings).Check(meta);
}

}  // namespace graphlift::check
