// The base of every pass in passes.td.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_GRAPH_PASS_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_GRAPH_PASS_H_

#include <memory>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir_bridge/graph/graph_edit.h"

namespace graphlift::passes {

// Edits each graph of a model. A failure becomes an error diagnostic, and the
// report a remark, so that a pass behaves alike in any MLIR tool.
class GraphPass : public mlir::OperationPass<mlir::ModuleOp> {
 public:
  // A pass that is given none knows only the IR, and warns by diagnostics.
  void set_environment(std::shared_ptr<const Environment> environment) {
    environment_ = std::move(environment);
  }

  // Why the last run failed, with the place of a file that was at fault.
  const absl::Status& failure() const { return failure_; }

 protected:
  using Graphs = std::vector<std::unique_ptr<GraphEdit>>;
  using OperationPass::OperationPass;

  // Checks the options against the whole model, before anything changes.
  virtual absl::Status Check(const Graphs& graphs) { return absl::OkStatus(); }
  virtual absl::Status Apply(GraphEdit& edit) = 0;

  static std::vector<Body> AllBodies(const Graphs& graphs);

 private:
  void runOnOperation() final;
  absl::Status Run(Report& report);

  std::shared_ptr<const Environment> environment_ =
      std::make_shared<Environment>();
  absl::Status failure_;
};

// The failure for a name that no node of `bodies` has, with the nearest names.
absl::Status NoSuchNode(llvm::StringRef name, llvm::ArrayRef<Body> bodies);

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_GRAPH_PASS_H_
