// Gives each input and output of an entry a node of its own name.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_ENTRY_NODES_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_ENTRY_NODES_H_

#include "absl/status/status.h"
#include "mlir_bridge/passes/freeze/endpoints.h"

namespace graphlift::passes {

// Appends to the inputs the other placeholders that the outputs need, in the
// order of their names.
absl::Status AddNeededPlaceholders(const BodyEdit& nodes, Endpoints& endpoints);

// Makes each input a Placeholder and gives each output that has a key an
// Identity. Afterwards each endpoint has its new tensor, its type, and for an
// input its shape. Nothing is pruned. It commits `nodes`.
absl::Status MakeEntryNodes(BodyEdit& nodes, Endpoints& endpoints);

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_ENTRY_NODES_H_
