// What the masks of a StridedSlice mean.

#ifndef GRAPHLIFT_MLIR_BRIDGE_SHAPES_STRIDED_SLICE_H_
#define GRAPHLIFT_MLIR_BRIDGE_SHAPES_STRIDED_SLICE_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "mlir_bridge/shapes/node_view.h"

namespace graphlift::shapes {

// What happens to one axis of the input, or to a new one.
struct SliceAxis {
  enum class Kind { kRange, kIndex, kNew };

  Kind kind = Kind::kRange;
  int axis = 0;  // Of the input.
  // Its position in `begin`, `end` and `strides`. None if it is taken whole.
  std::optional<int> entry;
  bool has_begin = false;
  bool has_end = false;

  // These may be unknown. `first` lies within the axis unless `count` is 0.
  Size first = 0;
  Size stride = 1;
  Size count = 1;
};

// For a node whose inputs 1 to 3 are `begin`, `end` and `strides`, in the order
// of the output's axes. Nothing if a rank is unknown.
std::optional<std::vector<SliceAxis>> PlanStridedSlice(NodeView& node,
                                                       const Shape& input);

}  // namespace graphlift::shapes

#endif  // GRAPHLIFT_MLIR_BRIDGE_SHAPES_STRIDED_SLICE_H_
