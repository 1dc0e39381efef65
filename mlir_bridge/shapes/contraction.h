// Einsum and the matrix products, as loops over their inputs.

#ifndef GRAPHLIFT_MLIR_BRIDGE_SHAPES_CONTRACTION_H_
#define GRAPHLIFT_MLIR_BRIDGE_SHAPES_CONTRACTION_H_

#include <optional>
#include <vector>

#include "mlir_bridge/shapes/node_view.h"

namespace graphlift::shapes {

struct Contraction {
  // For `Einsum`, and for `MatMul` and its batched forms. Nothing if the rank
  // of an input is unknown and matters.
  static std::optional<Contraction> Of(NodeView& node);

  Shape OutputShape() const;

  // The first loops are the axes of the output, and the rest are summed over.
  Sizes loops;
  int output_rank = 0;
  // For each input, the loop of each axis.
  std::vector<llvm::SmallVector<int>> inputs;
  // The loops of "...", in which an input may have size 1 instead.
  llvm::SmallVector<int> broadcast_loops;
};

}  // namespace graphlift::shapes

#endif  // GRAPHLIFT_MLIR_BRIDGE_SHAPES_CONTRACTION_H_
