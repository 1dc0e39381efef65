#include "mlir_bridge/shapes/body_plan.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/graph/growth.h"
#include "mlir_bridge/graph/walk.h"

namespace graphlift::shapes {
namespace {

bool TakesInputs(const OpInfo& op, mlir::Operation* node, int count) {
  const auto& args = op.definition().input_arg();
  if (llvm::none_of(args, IsList)) return args.size() == count;
  const std::optional<ArgLayout> layout =
      ArgLayout::OfInputs(op, node->getRawDictionaryAttrs());
  return layout && layout->size() == count;
}

}  // namespace

BodyPlan::BodyPlan(const Graph& graph, Body body)
    : body(body), num_arguments(body.block().getNumArguments() / 2) {
  const std::vector<mlir::Operation*> nodes =
      EarliestFirst(body, [](mlir::Operation*) {});
  const int unknown_slot = num_arguments;
  num_slots = unknown_slot + 1;
  steps.reserve(nodes.size());
  slots.reserve(nodes.size());
  llvm::DenseMap<mlir::OperationName, Step> by_op;
  for (mlir::Operation* node : nodes) {
    const auto [known, is_new] = by_op.try_emplace(node->getName());
    if (is_new) {
      const OpInfo* op = graph.op(node);
      known->second = {.op = op,
                       .rule = op ? FindRule(*op) : nullptr,
                       .dataflow = DataflowOf(node)};
    }
    Step& step = steps.emplace_back(known->second);
    step.node = node;
    step.slot = slots[node] = num_slots;
    step.num_outputs = static_cast<int>(node->getNumResults()) - 1;
    num_slots += std::max(step.num_outputs, 1);
    if (body.function()) cost += CountItems(node->getRawDictionaryAttrs());
  }
  for (Step& step : steps) {
    step.first_edge = static_cast<int>(edges.size());
    for (const mlir::Value value : step.node->getOperands()) {
      const bool is_control = tfg::IsControl(value);
      ++(is_control ? step.num_controls : step.num_inputs);
      int slot = SlotOf(value);
      if (slot >= step.slot) {
        const bool closes_loop =
            step.dataflow == Dataflow::kMerge && !is_control;
        step.heads_loop |= closes_loop;
        if (!closes_loop) slot = unknown_slot;
      }
      edges.push_back(slot);
    }
    has_loops |= step.heads_loop;
    if (step.op && !TakesInputs(*step.op, step.node, step.num_inputs))
      step.op = nullptr;
  }
  cost += num_slots + std::ssize(edges);
}

int BodyPlan::SlotOf(mlir::Value value) const {
  const bool is_control = tfg::IsControl(value);
  const auto result = llvm::dyn_cast<mlir::OpResult>(value);
  if (!result) {
    return is_control
               ? num_arguments
               : llvm::cast<mlir::BlockArgument>(value).getArgNumber() / 2;
  }
  const auto found = slots.find(result.getOwner());
  if (found == slots.end()) return num_arguments;
  return found->second + (is_control ? 0 : result.getResultNumber());
}

}  // namespace graphlift::shapes
