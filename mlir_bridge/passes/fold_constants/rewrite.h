// Carries out the fates of a body's nodes.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_FOLD_CONSTANTS_REWRITE_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_FOLD_CONSTANTS_REWRITE_H_

#include "mlir_bridge/graph/graph_edit.h"
#include "mlir_bridge/passes/fold_constants/fates.h"

namespace graphlift::passes {

// `effects` are those of each node itself.
void Rewrite(Body body, const Fates& fates, EffectMap effects,
             GraphEdit& graph);

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_FOLD_CONSTANTS_REWRITE_H_
