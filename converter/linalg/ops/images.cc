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

  Scalar Position(Scalar at) const {
    return has_centers ? (at.To(scale) + 0.5) * scale - 0.5
                       : at.To(scale) * scale;
  }

  // Mixes what `read` gives for the pixels on either side.
  Scalar Linear(Scalar at, llvm::function_ref<Scalar(Scalar)> read) const {
    const Scalar position = Position(at);
    const Scalar floor = Math("floor", position);
    const Scalar low = read(Clamp(floor.ToIndex(), 0, last));
    const Scalar high = read(Clamp(Math("ceil", position).ToIndex(), 0, last));
    return low + (high - low) * (position - floor);
  }

  // The same for two on either side, at the nearest 1024th of a pixel. With
  // centers, those outside the image do not count. Without, its edge repeats.
  Scalar Cubic(Scalar at, llvm::function_ref<Scalar(Scalar)> read) const {
    const Scalar position = Position(at), floor = Math("floor", position);
    const Scalar fraction = Math("roundeven", (position - floor) * 1024) / 1024;
    const double a = has_centers ? -0.5 : -0.75;
    Scalar sum = scale.Like(0), total = sum;
    for (const int step : {-1, 0, 1, 2}) {
      const Scalar x = Abs(fraction - step), pixel = floor.ToIndex() + step;
      const Scalar inside = Clamp(pixel, 0, last);
      Scalar weight = step == 0 || step == 1
                          ? ((a + 2) * x - (a + 3)) * x * x + 1
                          : a * (x - 1) * (x - 2) * (x - 2);
      if (has_centers) weight = Select(Equal(pixel, inside), weight, 0);
      sum = sum + weight * read(inside);
      total = total + weight;
    }
    return has_centers ? sum / total : sum;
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
  const auto mix =
      node.name() == "ResizeBicubic" ? &Sampling::Cubic : &Sampling::Linear;
  node.Set(
      Generate(node.emitter, image.size(0) + sizes + image.size(3),
               node.dtype(), [&](Scalars at) {
                 if (node.name() == "ResizeNearestNeighbor")
                   return image.At({at[0], rows.Nearest(at[1]),
                                    columns.Nearest(at[2]), at[3]});
                 return (rows.*mix)(at[1], [&](Scalar y) {
                   return (columns.*mix)(at[2], [&](Scalar x) {
                     return image.At({at[0], y, x, at[3]}).To(proto::DT_FLOAT);
                   });
                 });
               }));
}

constexpr Lowering kLowerings[] = {
    {"ResizeBicubic ResizeBilinear ResizeNearestNeighbor", Resize},
};

}  // namespace

Family ImageLowerings() { return {"Resizing", kLowerings}; }

}  // namespace graphlift::linalg
