// How a convolution or a pooling slides over its input.

#ifndef GRAPHLIFT_MLIR_BRIDGE_SHAPES_WINDOW_H_
#define GRAPHLIFT_MLIR_BRIDGE_SHAPES_WINDOW_H_

#include <cstdint>
#include <optional>

#include "mlir_bridge/shapes/node_view.h"

namespace graphlift::shapes {

// The order of an image's axes. The batch is always the first.
struct ImageFormat {
  // From the attribute `data_format`, or with channels last if there is none.
  static ImageFormat Of(NodeView& node, int rank);

  int channel_axis() const { return has_channels_first ? 1 : rank - 1; }
  int spatial_rank() const { return rank - 2; }
  int SpatialAxis(int index) const {
    return index + (has_channels_first ? 2 : 1);
  }

  int rank = 0;
  bool has_channels_first = false;
};

struct Window {
  enum class Padding { kValid, kSame, kExplicit };

  // From the attributes `strides`, `dilations` or `rates`, `padding` and
  // `explicit_paddings`. `strides` are for an op that takes them as an input.
  static std::optional<Window> Of(
      NodeView& node, int rank,
      const std::optional<Integers>& strides = std::nullopt);

  // How much of an axis the kernel spans, with its dilation.
  Size Span(int axis, Size kernel) const;
  Size OutputSize(NodeView& node, int axis, Size input, Size kernel) const;

  ImageFormat format;
  Padding padding = Padding::kValid;
  // These have an entry, or a pair, for every axis of the input.
  Integers strides;
  Integers dilations;
  Integers margins;
};

// The attribute `ksize` of a pooling, or its input of that name.
std::optional<Integers> PoolKernel(NodeView& node, int rank);
// The window of a pooling, whose strides may be an input too.
std::optional<Window> PoolWindow(NodeView& node, int rank);

}  // namespace graphlift::shapes

#endif  // GRAPHLIFT_MLIR_BRIDGE_SHAPES_WINDOW_H_
