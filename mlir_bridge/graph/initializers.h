// The nodes that fill a variable, a table or an iterator. No output depends on
// them, so pruning drops them, and what stays is then empty.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_INITIALIZERS_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_INITIALIZERS_H_

#include <string>
#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "mlir_bridge/graph/graph.h"

namespace graphlift {

bool IsVariable(mlir::Operation* node);

struct Initializer {
  mlir::Operation* resource;
  mlir::Operation* node;  // It fills the resource, or calls what may.
};

// In the order of the resources.
std::vector<Initializer> FindInitializers(const Graph& graph, Body body);

// One for each resource that stays while none of its initializers does.
std::vector<Initializer> FindLostInitializers(
    const Graph& graph, Body body,
    llvm::function_ref<bool(mlir::Operation*)> stays);

// A cause for the variables and one for the other resources, so that neither
// hides the other. Each names the first of its kind and counts the rest.
std::vector<std::string> DescribeLosses(std::vector<Initializer> lost);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_INITIALIZERS_H_
