// Counts the parameters and the multiply-adds of a graph, by name scope.

#ifndef GRAPHLIFT_CONVERTER_CHECK_LAYERS_H_
#define GRAPHLIFT_CONVERTER_CHECK_LAYERS_H_

#include <vector>

#include "graphlift/inspect.h"
#include "mlir_bridge/graph/graph.h"

namespace graphlift {

// Its calls should be inlined, since a function's work is not counted.
std::vector<Layer> FindLayers(const Graph& graph);

}  // namespace graphlift

#endif  // GRAPHLIFT_CONVERTER_CHECK_LAYERS_H_
