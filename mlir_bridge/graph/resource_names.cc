#include "mlir_bridge/graph/resource_names.h"

#include "mlir_bridge/graph/attributes.h"
#include "proto/ops/conventions.h"

namespace graphlift {

mlir::StringAttr SharedNameOf(mlir::Operation* node) {
  const auto name = node->getAttrOfType<mlir::StringAttr>("shared_name");
  if (!name || name.empty() || name.getValue() == kAnonymousName)
    return nullptr;
  return name;
}

std::optional<llvm::StringRef> ResourceNameKey(mlir::Operation* node) {
  if (IsOp(node, {"TemporaryVariable"})) return "var_name";
  const auto shares = llvm::dyn_cast_if_present<mlir::BoolAttr>(
      FindAttr(node, "use_node_name_sharing"));
  if ((shares && shares.getValue()) ||
      IsOp(node,
           {"Variable", "VariableV2", "AddSparseToTensorsMap",
            "AddManySparseToTensorsMap", "Batch", "BatchFunction", "Unbatch",
            "UnbatchGrad", "Stage", "MapStage", "OrderedMapStage"})) {
    return "shared_name";
  }
  return std::nullopt;
}

std::optional<llvm::StringRef> PinResourceName(mlir::Operation* node) {
  const std::optional<llvm::StringRef> key = ResourceNameKey(node);
  if (!key) return std::nullopt;
  const mlir::Attribute stated = FindAttr(node, *key);
  if (stated && stated != mlir::StringAttr::get(node->getContext()))
    return std::nullopt;
  SetAttr(node, *key, {node->getDiscardableAttr(tfg::kNameAttr)});
  return key;
}

}  // namespace graphlift
