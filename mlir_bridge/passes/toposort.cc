#include <string>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir_bridge/graph/walk.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/passes.h"
#include "proto/base/status.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_TOPOSORT
#include "mlir_bridge/passes/passes.h.inc"

namespace {

void SortNodes(Body body, Report& report) {
  const std::vector<mlir::Operation*> nodes = body.Nodes();
  const std::vector<mlir::Operation*> order =
      EarliestFirst(body, [&](mlir::Operation* node) {
        const absl::Status cycle = Invalid(
            "it is on a cycle that is no loop, and stands before an input");
        report.Warn(std::string(AtNode(cycle, node).message()));
      });
  if (order == nodes) return;
  mlir::Block& block = body.block();
  const auto end = body.function() ? block.back().getIterator() : block.end();
  for (const auto [node, before] : llvm::zip_equal(order, nodes)) {
    node->moveBefore(&block, end);
    if (node != before) report.Count("moved # node(s)");
  }
  // These are not exported, but the text should read in order as well.
  for (tfg::GetResultOp selection :
       llvm::to_vector(block.getOps<tfg::GetResultOp>())) {
    if (mlir::Operation* source = selection->getOperand(0).getDefiningOp())
      selection->moveAfter(source);
  }
}

class Toposort : public impl::ToposortBase<Toposort> {
  absl::Status Apply(GraphEdit& edit) override {
    for (const Body body : edit.bodies()) SortNodes(body, edit.report());
    return absl::OkStatus();
  }
};

}  // namespace
}  // namespace graphlift::passes
