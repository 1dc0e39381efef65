// Edges that carry a reference to a tensor, as a `VariableV2` gives one.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_REF_TYPES_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_REF_TYPES_H_

#include <cstddef>
#include <set>
#include <utility>

#include "mlir_bridge/graph/body.h"
#include "mlir_bridge/graph/graph.h"

namespace graphlift {

// False only if the source is known to give no reference at any output.
bool MayBeRef(const Source& source, const Graph& graph);

// The inputs that must be references and are none, each as a position in
// `body.Nodes()` and one among that node's inputs.
std::set<std::pair<size_t, size_t>> FindMissingRefs(Body body,
                                                    const Graph& graph);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_REF_TYPES_H_
