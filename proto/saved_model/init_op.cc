#include "proto/saved_model/init_op.h"

#include "proto/saved_model/signatures.h"

namespace graphlift {
namespace {

constexpr char kMainOp[] = "saved_model_main_op";
constexpr char kLegacyInitOp[] = "legacy_init_op";

}  // namespace

std::vector<std::string> InitOpsOf(const proto::MetaGraphDef& meta) {
  if (const auto signature = meta.signature_def().find(kInitSignature);
      signature != meta.signature_def().end() &&
      signature->second.outputs().contains(kInitSignature)) {
    return {signature->second.outputs().at(kInitSignature).name()};
  }
  for (const char* name : {kMainOp, kLegacyInitOp, "table_initializer"}) {
    const auto collection = meta.collection_def().find(name);
    if (collection == meta.collection_def().end()) continue;
    const auto& nodes = collection->second.node_list().value();
    if (!nodes.empty()) return {nodes.begin(), nodes.end()};
  }
  return {};
}

void SetInitOp(const std::string& node, proto::MetaGraphDef& meta) {
  meta.mutable_signature_def()->erase(kInitSignature);
  auto& collections = *meta.mutable_collection_def();
  if (const auto legacy = collections.find(kLegacyInitOp);
      legacy != collections.end() && legacy->second.has_node_list()) {
    collections.erase(legacy);
  }
  proto::CollectionDef::NodeList nodes;
  nodes.add_value(node);
  *collections[kMainOp].mutable_node_list() = nodes;
}

}  // namespace graphlift
