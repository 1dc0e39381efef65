// What a model states of the tensors that come into it.

#ifndef GRAPHLIFT_MLIR_BRIDGE_SHAPES_STATED_H_
#define GRAPHLIFT_MLIR_BRIDGE_SHAPES_STATED_H_

#include <optional>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "mlir_bridge/graph/graph.h"
#include "mlir_bridge/shapes/facts.h"

namespace graphlift::shapes {

// From the attributes of a concrete function and of its arguments.
std::vector<Facts> StatedArguments(tfg::FuncOp function);

// The tensors that a signature feeds though they are no placeholders, with the
// shapes that it allows them.
using FedShapes = llvm::DenseMap<mlir::Value, std::optional<Shape>>;
FedShapes FindFedShapes(const Graph& graph);

}  // namespace graphlift::shapes

#endif  // GRAPHLIFT_MLIR_BRIDGE_SHAPES_STATED_H_
