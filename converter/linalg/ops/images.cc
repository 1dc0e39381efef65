// Resizing. Positions are computed in float32, as TensorFlow's are, since a
// rounding decides which pixel is read.

#include "converter/linalg/lowering.h"

namespace graphlift::linalg {
namespace {

// The input's pixels for each of the output's, along one axis.
struct Sampling {
  Sampling(Node& node, int axis, Scalar count)
      : last(node[0].size(axis) - 1),
        aligns_corners(node.Flag("align_corners")),
        has_centers(node.Flag("half_pixel_centers")) {
    node.Require(!aligns_corners || !has_centers,
                 "it aligns both corners and centers");
    node.emitter.Assert((count > 0) & (last >= 0), "an image is empty");
    const Scalar corners =
        aligns_corners ? (count > 1).ToIndex() : node.emitter.Index(0);
    scale = (last + 1 - corners).To(proto::DT_FLOAT) /
            (count - corners).To(proto::DT_FLOAT);
  }

  Scalar Nearest(Scalar at) const {
    const Scalar position =
        (has_centers ? at.To(scale) + 0.5 : at.To(scale)) * scale;
    return Min(Math(aligns_corners ? "round" : "floor", position).ToIndex(),
               last);
  }

  // Mixes what `read` gives for the pixels on either side.
  Scalar Between(Scalar at, llvm::function_ref<Scalar(Scalar)> read) const {
    const Scalar position =
        has_centers ? (at.To(scale) + 0.5) * scale - 0.5 : at.To(scale) * scale;
    const Scalar floor = Math("floor", position);
    const Scalar low = read(Clamp(floor.ToIndex(), 0, last));
    const Scalar high = read(Clamp(Math("ceil", position).ToIndex(), 0, last));
    return low + (high - low) * (position - floor);
  }

  Scalar last;
  bool aligns_corners;
  bool has_centers;
  Scalar scale;
};

void Resize(Node& node) {
  const Tensor& image = node[0];
  const Scalars sizes = node.Indices(1);
  if (!node.ok()) return;
  const Sampling rows(node, 1, sizes[0]), columns(node, 2, sizes[1]);
  node.Set(
      Generate(node.emitter, image.size(0) + sizes + image.size(3),
               node.dtype(), [&](Scalars at) {
                 if (node.name() == "ResizeNearestNeighbor")
                   return image.At({at[0], rows.Nearest(at[1]),
                                    columns.Nearest(at[2]), at[3]});
                 return rows.Between(at[1], [&](Scalar y) {
                   return columns.Between(at[2], [&](Scalar x) {
                     return image.At({at[0], y, x, at[3]}).To(proto::DT_FLOAT);
                   });
                 });
               }));
}

constexpr Lowering kLowerings[] = {
    {"ResizeBilinear ResizeNearestNeighbor", Resize},
};

}  // namespace

Family ImageLowerings() { return {"Resizing", kLowerings}; }

}  // namespace graphlift::linalg
