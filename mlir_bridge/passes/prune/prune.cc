// The pass `prune`.

#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/passes.h"
#include "mlir_bridge/passes/prune/prune_model.h"
#include "proto/base/status.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_PRUNE
#include "mlir_bridge/passes/passes.h.inc"

namespace {

class Prune : public impl::PruneBase<Prune> {
 public:
  using Base::Base;

 private:
  absl::Status Check(const Graphs& graphs) override {
    const auto has_outputs = [](const auto& edit) {
      return !SignatureOutputs(edit->meta_graph()).empty();
    };
    if (outputs.empty() &&
        (graphs.empty() || !llvm::all_of(graphs, has_outputs)))
      return Invalid("name the outputs, as in prune{outputs=a,b}");
    if (graphs.empty()) return NoSuchNode(outputs.front(), {});
    return absl::OkStatus();
  }

  absl::Status Apply(GraphEdit& edit) override {
    return PruneModel(edit, {.outputs = *outputs, .inputs = *inputs});
  }
};

}  // namespace
}  // namespace graphlift::passes
