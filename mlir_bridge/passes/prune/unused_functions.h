// Finds out which functions a model can still reach.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_PRUNE_UNUSED_FUNCTIONS_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_PRUNE_UNUSED_FUNCTIONS_H_

#include "llvm/ADT/STLFunctionalExtras.h"
#include "mlir_bridge/graph/graph_edit.h"

namespace graphlift::passes {

// Drops the functions that neither the graph nor the object graph leads to, and
// their gradient entries. `prepare` may edit each function that stays, before
// it is searched for the names of others.
void DropUnusedFunctions(GraphEdit& edit,
                         llvm::function_ref<void(Body)> prepare);

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_PRUNE_UNUSED_FUNCTIONS_H_
