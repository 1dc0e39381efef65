// Batch normalisation and local response normalisation.

#include "converter/linalg/lowering.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/shapes/window.h"

namespace graphlift::linalg {
namespace {

void BatchNorm(Node& node) {
  Emitter& emitter = node.emitter;
  const proto::DataType dtype = node.dtype(1);
  const Tensor image = node[0].To(dtype);
  const int axis = shapes::ImageFormat::Of(node, image.rank()).channel_axis();
  const Scalar channels = image.size(axis);
  const auto vector = [&](int input) { return node[input].Conform(channels); };
  const auto spread = [&](const Tensor& values) {
    return values.Reshape(values.sizes +
                          Scalars(image.rank() - axis - 1, emitter.Index(1)));
  };
  Tensor mean, variance;
  if (node.Flag("is_training")) {
    Axes others = llvm::to_vector(llvm::seq<int64_t>(image.rank()));
    others.erase(others.begin() + axis);
    Scalar count = emitter.Index(1);
    for (const int64_t other : others) count = count * image.sizes[other];
    const auto average = [&](const Tensor& all) {
      return Map(Sum(all, others), dtype,
                 [&](ScalarRange x) { return x[0] / count.To(dtype); });
    };
    mean = average(image);
    variance = average(Map({image, spread(mean)}, dtype, [](ScalarRange x) {
      return (x[0] - x[1]) * (x[0] - x[1]);
    }));
    // The running variance is that of a sample.
    const Scalar correction = count.To(dtype) / Max(count - 1, 1).To(dtype);
    const Tensor estimates[] = {mean, Map(variance, dtype, [&](ScalarRange x) {
                                  return x[0] * correction;
                                })};
    const double share = node.Float("exponential_avg_factor");
    for (const int i : {0, 1}) {
      if (share != 1 &&
          !node.Require(node[3 + i].rank() == 1, "its moments must be vectors"))
        return;
      node.Set(share == 1 ? estimates[i]
                          : Map({vector(3 + i), estimates[i]}, dtype,
                                [&](ScalarRange x) {
                                  return (1 - share) * x[0] + share * x[1];
                                }),
               1 + i);
    }
    node.Set(mean, 3);
    node.Set(variance, 4);
  } else {
    node.Set(mean = vector(3), 1);
    node.Set(variance = vector(4), 2);
  }
  const double epsilon = node.Float("epsilon");
  const Tensor factor = Map({vector(1), variance}, dtype, [&](ScalarRange x) {
    return x[0] * Math("rsqrt", x[1] + epsilon);
  });
  node.Set(Map({image, spread(mean), spread(factor), spread(vector(2))},
               node.dtype(),
               [](ScalarRange x) { return (x[0] - x[1]) * x[2] + x[3]; }));
}

void GlobalNorm(Node& node) {
  const double epsilon = node.Float("variance_epsilon");
  const bool scales = node.Flag("scale_after_normalization");
  node.Set(Map(node.inputs(), node.dtype(), [&](ScalarRange x) {
    const Scalar factor = Math("rsqrt", x[2] + epsilon);
    return (x[0] - x[1]) * (scales ? factor * x[4] : factor) + x[3];
  }));
}

// A sum over neighbouring channels is a pooling, once they are a spatial axis.
void ResponseNorm(Node& node) {
  Emitter& emitter = node.emitter;
  const Tensor& image = node[0];
  const proto::DataType dtype = WorkingType(node.dtype());
  if (!node.Require(node.Int("depth_radius") >= 0, "its radius is negative"))
    return;
  const Scalar none = emitter.Index(0), one = emitter.Index(1);
  const Scalar radius =
      Min(emitter.Index(node.Int("depth_radius")), image.size(3));
  const Scalars sizes = {image.size(0), image.size(1) * image.size(2),
                         image.size(3), one};
  const Scalars margins = {none, none, radius, none};
  const Tensor squares = Map(image, dtype, [](ScalarRange x) {
                           return x[0] * x[0];
                         }).Reshape(sizes);
  const Tensor sums =
      Named("pooling_nhwc_sum",
            {squares.Pad(margins, margins, none),
             Tensor::Empty(emitter, {one, radius * 2 + 1}, dtype)},
            Tensor::Zeros(emitter, sizes, dtype), {{1, 1}, {1, 1}});
  const double bias = node.Float("bias"), alpha = node.Float("alpha"),
               beta = node.Float("beta");
  node.Set(
      Map({image, sums.Reshape(image.sizes)}, node.dtype(), [&](ScalarRange x) {
        return x[0] * Math("powf", bias + alpha * x[1], x[1].Like(-beta));
      }));
}

constexpr Lowering kLowerings[] = {
    {"FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3", BatchNorm},
    {"BatchNormWithGlobalNormalization", GlobalNorm},
    {"LRN", ResponseNorm},
};

}  // namespace

Family NormalizationLowerings() { return {"Normalisation", kLowerings}; }

}  // namespace graphlift::linalg
