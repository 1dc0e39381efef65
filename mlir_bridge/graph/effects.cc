#include "mlir_bridge/graph/effects.h"

#include "llvm/ADT/SmallVector.h"
#include "mlir_bridge/graph/calls.h"

namespace graphlift {

Effects EffectsOf(mlir::Operation* node, const Graph& graph) {
  const OpInfo* op = graph.op(node);
  if (op == nullptr) return kWrites;
  if (DataflowOf(node) != Dataflow::kNone) return kSteers;
  if (op->takes_ref()) return kWrites;
  if (!op->definition().is_stateful()) {
    return op->definition().output_arg().empty() && !IsOp(node, {"NoOp"})
               ? kWrites
               : 0;
  }
  // These only give a handle, which is the same at any time.
  if (IsOp(node, {"VarHandleOp", "HashTableV2", "MutableHashTableV2"}))
    return 0;
  return IsOp(node, {"ReadVariableOp", "ResourceGather", "ResourceGatherNd",
                     "VariableShape", "VarIsInitializedOp", "Variable",
                     "VariableV2", "LookupTableFindV2", "LookupTableSizeV2"})
             ? kReads
             : kWrites;
}

EffectMap EffectsIn(Body body, const Graph& graph) {
  EffectMap effects;
  for (mlir::Operation& node : body.block()) {
    if (!tfg::IsNode(&node)) continue;
    // A function may have effects that its call's op does not declare.
    const OpInfo* op = graph.op(&node);
    const bool calls = (op && op->is_function()) || !Callees(&node).empty();
    effects[&node] = calls ? kWrites : EffectsOf(&node, graph);
  }
  return effects;
}

void SpreadEffects(llvm::ArrayRef<mlir::Operation*> nodes, EffectMap& effects) {
  llvm::SmallVector<mlir::Operation*> pending;
  for (mlir::Operation* node : nodes) {
    Effects all = effects.lookup(node);
    for (const mlir::Value input : node->getOperands())
      all |= effects.lookup(SourceOf(input).node);
    effects[node] = all;
    if (all != 0) pending.push_back(node);
  }
  // For the edges that lead back. A node returns here only with a new effect.
  while (!pending.empty()) {
    mlir::Operation* node = pending.pop_back_val();
    const Effects all = effects.lookup(node);
    for (mlir::OpOperand* use : UsesOf(node)) {
      const auto user = effects.find(use->getOwner());
      if (user == effects.end() || (all & ~user->second) == 0) continue;
      user->second |= all;
      pending.push_back(user->first);
    }
  }
}

}  // namespace graphlift
