// The work of the pass `prune`, which other passes begin or end with.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_PRUNE_PRUNE_MODEL_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_PRUNE_PRUNE_MODEL_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "mlir_bridge/graph/graph_edit.h"

namespace graphlift::passes {

struct PruneRequest {
  std::vector<std::string> outputs;  // By default those of the signatures.
  std::vector<std::string> inputs;
  // Off for a caller that sees to them itself.
  bool warns_of_initializers = true;
};

absl::Status PruneModel(GraphEdit& edit, const PruneRequest& request);

// The tensors that the signatures give, without the init op.
std::vector<std::string> SignatureOutputs(const proto::MetaGraphDef& meta);

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_PRUNE_PRUNE_MODEL_H_
