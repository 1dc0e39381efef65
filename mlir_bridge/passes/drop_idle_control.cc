#include <cstdint>
#include <vector>

#include "mlir_bridge/graph/create_node.h"
#include "mlir_bridge/graph/effects.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/passes.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_DROPIDLECONTROL
#include "mlir_bridge/passes/passes.h.inc"

namespace {

int64_t DropIdleEdges(const Graph& graph, Body body) {
  const std::vector<mlir::Operation*> nodes = body.Nodes();
  EffectMap effects = EffectsIn(body, graph);
  SpreadEffects(nodes, effects);
  const auto is_idle = [&](mlir::Value value) {
    return effects.lookup(SourceOf(value).node) == 0;
  };
  int64_t dropped = 0;
  for (mlir::Operation* node : nodes) {
    // A Merge fires with any input, so each of its edges counts.
    if (DataflowOf(node) == Dataflow::kMerge) continue;
    Values kept(node->getOperands());
    llvm::erase_if(kept, [&](mlir::Value value) {
      return tfg::IsControl(value) && is_idle(value);
    });
    if (kept.size() == node->getNumOperands()) continue;
    dropped += node->getNumOperands() - kept.size();
    node->setOperands(kept);
  }
  return dropped;
}

class DropIdleControl : public impl::DropIdleControlBase<DropIdleControl> {
  absl::Status Apply(GraphEdit& edit) override {
    for (const Body body : edit.bodies())
      edit.report().Count("dropped # control edge(s)",
                          DropIdleEdges(edit, body));
    return absl::OkStatus();
  }
};

}  // namespace
}  // namespace graphlift::passes
