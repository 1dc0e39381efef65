// The reverse of `Specialize`, for a function that TensorFlow needs so.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_GENERALIZE_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_GENERALIZE_H_

#include "mlir_bridge/graph/graph.h"

namespace graphlift {

// Makes a concrete function generic, as import would, if it reads a result
// beyond `ArgLayout::stated_size`. Its nodes are then new ops, and it exports
// as before. Call it after removing attributes or changing ops.
void GeneralizeIfNeeded(const Graph& graph, Body body);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_GENERALIZE_H_
