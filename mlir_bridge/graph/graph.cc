#include "mlir_bridge/graph/graph.h"

#include "llvm/ADT/StringExtras.h"
#include "mlir_bridge/graph/defaults.h"
#include "mlir_bridge/graph/module_ops.h"
#include "proto/base/status.h"

namespace graphlift {

absl::StatusOr<Graph> Graph::Open(mlir::ModuleOp graph_module,
                                  const proto::OpList& given_ops) {
  Graph graph(graph_module);
  for (mlir::Operation& op : *graph_module.getBody()) {
    if (auto function = llvm::dyn_cast<tfg::FuncOp>(op)) {
      graph.functions_.try_emplace(function.getSymName(), function);
    } else if (!llvm::isa<tfg::GraphOp>(op)) {
      return Invalid("it works on the tfg dialect only, and the module has a ",
                     Quoted(op.getName().getStringRef()));
    } else if (graph.main_) {
      return Invalid("a module can hold only one 'tfg.graph'");
    } else {
      graph.main_ = Body(&op);
    }
  }
  ASSIGN_OR_RETURN(graph.ops_, OpsOf(graph_module, given_ops));
  return graph;
}

const OpInfo* Graph::op(mlir::Operation* node) const {
  return FindOp(ops_, node);
}

mlir::Attribute Graph::attr(mlir::Operation* node, llvm::StringRef key) const {
  const OpInfo* info = op(node);
  return info != nullptr
             ? AttrOrDefault(*info, node->getRawDictionaryAttrs(), key)
             : node->getDiscardableAttr(key);
}

std::optional<ArgLayout> Graph::inputs(mlir::Operation* node) const {
  const OpInfo* info = op(node);
  if (info == nullptr) return std::nullopt;
  return ArgLayout::OfInputs(*info, node->getRawDictionaryAttrs());
}

std::optional<ArgLayout> Graph::outputs(mlir::Operation* node) const {
  const OpInfo* info = op(node);
  if (info == nullptr) return std::nullopt;
  return ArgLayout::OfOutputs(*info, node->getRawDictionaryAttrs());
}

const OpInfo* FindOp(const OpTable& ops, mlir::Operation* node) {
  if (!tfg::IsNode(node) || tfg::IsExternal(node)) return nullptr;
  const llvm::StringRef name = node->getName().stripDialect();
  // Only an escaped name needs a string to be built.
  return !name.empty() && llvm::isAlpha(name.front())
             ? ops.Find(name)
             : ops.Find(tfg::TensorFlowOpName(node->getName()));
}

}  // namespace graphlift
