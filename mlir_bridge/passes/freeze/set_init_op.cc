// The pass `set-init-op`.

#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "mlir_bridge/graph/initializers.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/passes.h"
#include "mlir_bridge/passes/prune/liveness.h"
#include "mlir_bridge/passes/prune/prune_model.h"
#include "proto/saved_model/init_op.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_SETINITOP
#include "mlir_bridge/passes/passes.h.inc"

namespace {

// The initializers of what `running` uses and leaves empty. A variable is the
// saver's to fill, and nobody feeds a placeholder while a model loads.
std::vector<mlir::Operation*> MissingInitializers(const BodyEdit& nodes,
                                                  const Liveness& running) {
  const std::vector<Initializer> lost = FindLostInitializers(
      nodes.graph(), nodes.body(),
      [&](mlir::Operation* node) { return running.IsLive(node); });
  Liveness needed(nodes);
  for (const Initializer& each : lost) needed.Keep({.node = each.node});
  llvm::DenseSet<mlir::Operation*> fed;
  for (mlir::Operation* node : needed.nodes()) {
    if (IsOp(node, {"Placeholder", "PlaceholderV2"}) ||
        llvm::any_of(node->getOperands(), [&](mlir::Value input) {
          return fed.contains(SourceOf(input).node);
        })) {
      fed.insert(node);
    }
  }
  std::vector<mlir::Operation*> missing;
  for (const Initializer& each : lost) {
    if (!IsVariable(each.resource) && !fed.contains(each.node))
      missing.push_back(each.node);
  }
  return missing;
}

class SetInitOpPass : public impl::SetInitOpBase<SetInitOpPass> {
  absl::Status Apply(GraphEdit& edit) override {
    proto::MetaGraphDef& meta = edit.meta_graph();
    const std::vector<std::string> outputs = SignatureOutputs(meta);
    if (outputs.empty() || !edit.main()) return absl::OkStatus();
    BodyEdit nodes(*edit.main(), edit);
    Liveness running(nodes);
    llvm::SetVector<mlir::Operation*> init_ops;
    for (const std::string& name : InitOpsOf(meta)) {
      if (mlir::Operation* node = running.Find(name).node)
        init_ops.insert(node);
    }
    for (mlir::Operation* node : init_ops) running.Keep({.node = node});
    for (const std::string& name : outputs) running.Keep(running.Find(name));
    running.Keep(running.Find(meta.saver_def().restore_op_name()));
    init_ops.insert_range(MissingInitializers(nodes, running));
    if (init_ops.empty()) return absl::OkStatus();

    mlir::Operation* init = init_ops.front();
    if (init_ops.size() > 1) {
      NodeSpec all = {.op = "NoOp", .name = "init_op"};
      for (mlir::Operation* node : init_ops)
        all.controls.push_back(tfg::ControlResult(node));
      init = nodes.Add(std::move(all));
    }
    nodes.Commit();
    SetInitOp(tfg::NodeName(init).str(), meta);
    edit.report().Count("the init op runs # node(s)", init_ops.size());
    return absl::OkStatus();
  }
};

}  // namespace
}  // namespace graphlift::passes
