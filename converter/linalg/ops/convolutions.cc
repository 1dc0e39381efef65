// Convolutions and pooling. Each is done with its channels last.

#include "converter/linalg/ops/convolutions.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/shapes/window.h"

namespace graphlift::linalg {
namespace {

using ::graphlift::shapes::Window;

// A window over the spatial axes of one image.
struct Sliding {
  // `image` has its channels last.
  Sliding(Node& node, const Window& window, ScalarRange image,
          ScalarRange kernel) {
    Emitter& emitter = node.emitter;
    for (const int axis : {0, window.format.channel_axis()}) {
      if (window.dilations[axis] != 1 ||
          window.margins[2 * axis] + window.margins[2 * axis + 1] != 0 ||
          (axis == 0 && window.strides[axis] != 1)) {
        node.GiveUp("its window moves over the batch or the channels");
      }
    }
    for (int i = 0; i < window.format.spatial_rank(); ++i) {
      const int axis = window.format.SpatialAxis(i);
      const int64_t stride = window.strides[axis];
      const Scalar size = image[i + 1];
      const Scalar span = (kernel[i] - 1) * window.dilations[axis] + 1;
      Scalar low = emitter.Index(window.margins[2 * axis]),
             high = emitter.Index(window.margins[2 * axis + 1]);
      if (window.padding == Window::Padding::kSame) {
        const Scalar both =
            stride == 1
                ? span - 1
                : Max((CeilDivide(size, stride) - 1) * stride + span - size, 0);
        low = both / 2;
        high = both - low;
      }
      steps.strides.push_back(stride);
      steps.dilations.push_back(window.dilations[axis]);
      spans.push_back(span);
      before.push_back(low);
      after.push_back(high);
      places.push_back(
          window.padding == Window::Padding::kSame
              ? CeilDivide(size, stride)
              : CeilDivide(size + (low + high - span + 1), stride));
      emitter.Assert(places.back() >= 0, "its window is larger than its input");
    }
  }

  Tensor Padded(const Tensor& image, Scalar element) const {
    const Scalar none = image.emitter->Index(0);
    return image.Pad(none + before + none, none + after + none, element);
  }

  Steps steps;
  Scalars spans, before, after, places;
};

Tensor ChannelsLast(const Tensor& image, const Window& window) {
  return image.MoveAxis(window.format.channel_axis(), image.rank() - 1);
}

Tensor ChannelsBack(const Tensor& image, const Window& window) {
  return image.MoveAxis(image.rank() - 1, window.format.channel_axis());
}

// `image` is padded already, and has its channels last.
Tensor Correlate(const Tensor& image, const Tensor& filter, ScalarRange places,
                 const Steps& steps) {
  Emitter& emitter = *image.emitter;
  const Scalar batch = image.size(0), inputs = filter.size(-2),
               outputs = filter.size(-1);
  const bool is_flat = image.rank() == 4;
  // Where a size is dynamic, there is taken to be one group.
  if (!image.size(-1).constant() || !inputs.constant() ||
      image.size(-1).Is(inputs)) {
    emitter.Same(image.size(-1), inputs);
    return Named(
        is_flat ? "conv_2d_nhwc_hwcf" : "conv_3d_ndhwc_dhwcf", {image, filter},
        Tensor::Zeros(emitter, batch + places + outputs, image.dtype), steps);
  }
  const Scalar groups = image.size(-1) / inputs, each = outputs / groups;
  if (is_flat) {
    const Tensor grouped = image.Reshape(ScalarRange(image.sizes).drop_back() +
                                         Scalars{groups, inputs});
    const Tensor filters = filter
                               .Reshape(ScalarRange(filter.sizes).drop_back() +
                                        Scalars{groups, each})
                               .Transpose({3, 4, 0, 1, 2});
    return Named("conv_2d_nhwgc_gfhwc", {grouped, filters},
                 Tensor::Zeros(emitter, batch + places + Scalars{groups, each},
                               image.dtype),
                 steps)
        .Reshape(batch + places + outputs);
  }
  return Repeat(
      groups, Tensor::Empty(emitter, batch + places + outputs, image.dtype),
      [&](Scalar group, const Tensors& done) {
        const Tensor part =
            Correlate(image.Slice(4, group * inputs, inputs),
                      filter.Slice(4, group * each, each), places, steps);
        return Tensors{done[0].WithSlice(
            Scalars(4, emitter.Index(0)) + Scalars{group * each}, part)};
      })[0];
}

Tensor CorrelateEach(const Tensor& image, const Tensor& filter,
                     ScalarRange places, const Steps& steps) {
  Emitter& emitter = *image.emitter;
  const Scalars sizes =
      image.size(0) + places + emitter.Same(image.size(3), filter.size(2));
  if (filter.size(3).Is(1)) {
    return Named("depthwise_conv_2d_nhwc_hwc",
                 {image, filter.Reshape(ScalarRange(filter.sizes).drop_back())},
                 Tensor::Zeros(emitter, sizes, image.dtype), steps);
  }
  return Named("depthwise_conv_2d_nhwc_hwcm", {image, filter},
               Tensor::Zeros(emitter, sizes + filter.size(3), image.dtype),
               steps)
      .Reshape(image.size(0) + places + (sizes.back() * filter.size(3)));
}

// The gradient of a convolution is one too: of the output with gaps for the
// strides, and of the filter turned round.
void TransposedConvolve(Node& node) {
  Emitter& emitter = node.emitter;
  const std::optional<Window> window = Window::Of(node, node[1].rank());
  if (!window) return;
  const proto::DataType dtype = WorkingType(node.dtype());
  const Tensor &filter = node[1], image = ChannelsLast(node[2], *window);
  const int spatial = window->format.spatial_rank();
  Scalars sizes = node.Indices(0);
  if (!node.ok()) return;
  if (std::ssize(sizes) == spatial) {
    sizes = image.size(0) + sizes + filter.size(-2);
  } else if (window->format.has_channels_first) {
    std::rotate(sizes.begin() + 1, sizes.begin() + 2, sizes.end());
  }
  const Sliding sliding(node, *window, sizes, filter.sizes);
  const Scalars places(sizes.begin() + 1, sizes.end() - 1);
  // The gaps read a pixel too, so an empty image gets one that is zero.
  const Scalars none(image.rank(), emitter.Index(0));
  Scalars missing = none;
  for (int i = 0; i < spatial; ++i)
    missing[i + 1] = Max(1 - sliding.places[i], 0);
  const Tensor source =
      image.Conform(sizes[0] + sliding.places + filter.size(-1))
          .Pad(none, missing, none[0]);
  Scalars spread = source.sizes;
  for (int i = 0; i < spatial; ++i)
    spread[i + 1] = places[i] + sliding.spans[i] - 1;
  const Tensor gapped = Generate(emitter, spread, dtype, [&](Scalars at) {
    Scalar is_set = emitter.Number(1, proto::DT_BOOL);
    for (int i = 0; i < spatial; ++i) {
      const Scalar offset =
          at[i + 1] - (sliding.spans[i] - 1 - sliding.before[i]);
      const Scalar place = offset / sliding.steps.strides[i];
      at[i + 1] = Clamp(place, 0, source.size(i + 1) - 1);
      is_set = is_set & Equal(at[i + 1] * sliding.steps.strides[i], offset);
    }
    return Select(is_set, source.At(at), 0);
  });
  const Scalar inputs = filter.size(-2);
  const Scalar groups = sizes.back().constant() && inputs.constant()
                            ? Max(sizes.back() / inputs, 1)
                            : emitter.Index(1);
  emitter.Same(sizes.back(), groups * inputs);
  const Scalar each = filter.size(-1) / groups;
  const Tensor turned = Generate(emitter,
                                 ScalarRange(filter.sizes).take_front(spatial) +
                                     Scalars{each, groups * inputs},
                                 dtype, [&](Scalars at) {
                                   for (int i = 0; i < spatial; ++i)
                                     at[i] = filter.size(i) - 1 - at[i];
                                   const Scalar from = at[spatial],
                                                to = at[spatial + 1];
                                   at[spatial] = to % inputs;
                                   at[spatial + 1] = to / inputs * each + from;
                                   return filter.At(at);
                                 });
  node.Set(ChannelsBack(Correlate(gapped, turned, places,
                                  {Axes(spatial, 1), sliding.steps.dilations}),
                        *window));
}

// The sliding of a pooling, and the tensor that only has its kernel's shape.
std::optional<std::pair<Sliding, Tensor>> PlanPooling(Node& node,
                                                      const Window& window,
                                                      const Tensor& image) {
  const std::optional<Axes> stated = shapes::PoolKernel(node, image.rank());
  if (!stated || (*stated)[0] != 1) return std::nullopt;
  Scalars kernel;
  for (int i = 0; i < window.format.spatial_rank(); ++i)
    kernel.push_back(
        node.emitter.Index((*stated)[window.format.SpatialAxis(i)]));
  return std::pair(Sliding(node, window, image.sizes, kernel),
                   Tensor::Empty(node.emitter, kernel, image.dtype));
}

// How many channels one window takes. They never overlap.
std::optional<int64_t> PooledChannels(Node& node,
                                      const std::optional<Window>& window) {
  const std::optional<Axes> kernel =
      window ? shapes::PoolKernel(node, window->format.rank) : std::nullopt;
  const int axis = window ? window->format.channel_axis() : 0;
  if (kernel && (*kernel)[0] == 1 && (*kernel)[axis] == window->strides[axis])
    return (*kernel)[axis];
  node.GiveUp(
      "its window is not constant, or moves over the batch or between "
      "channels");
  return std::nullopt;
}

void AveragePool(Node& node) {
  Emitter& emitter = node.emitter;
  const std::optional<Window> window = shapes::PoolWindow(node, node[0].rank());
  if (PooledChannels(node, window) != 1)
    return node.GiveUp("its window takes several channels");
  const Tensor image =
      ChannelsLast(node[0].To(WorkingType(node.dtype())), *window);
  const auto [sliding, kernel] = *PlanPooling(node, *window, image);
  const Tensor sums = Named(
      image.rank() == 4 ? "pooling_nhwc_sum" : "pooling_ndhwc_sum",
      {sliding.Padded(image, emitter.Number(0, image.dtype)), kernel},
      Tensor::Zeros(emitter, image.size(0) + sliding.places + image.size(-1),
                    image.dtype),
      sliding.steps);
  // The padding does not count.
  const Tensor counts =
      window->padding == Window::Padding::kValid
          ? Tensor::FromScalar(kernel.Count(), image.dtype)
          : Generate(
                emitter, sliding.places + emitter.Index(1), image.dtype,
                [&](Scalars at) {
                  Scalar count = emitter.Index(1);
                  for (const auto [i, size] : llvm::enumerate(kernel.sizes)) {
                    const Scalar first =
                        at[i] * sliding.steps.strides[i] - sliding.before[i];
                    count = count * (Min(first + size, image.size(i + 1)) -
                                     Max(first, 0));
                  }
                  return count;
                });
  node.Set(ChannelsBack(Map({sums, counts}, node.dtype(),
                            [](ScalarRange x) { return x[0] / x[1]; }),
                        *window));
}

constexpr Lowering kLowerings[] = {
    {"Conv2D Conv3D DepthwiseConv2dNative",
     [](Node& node) {
       const proto::DataType dtype = WorkingType(node.dtype());
       if (const auto result =
               Convolve(node, node[0].To(dtype), node[1].To(dtype)))
         node.Set(*result);
     }},
    {"Conv2DBackpropInput Conv3DBackpropInputV2", TransposedConvolve},
    {"MaxPool MaxPool3D MaxPoolV2",
     [](Node& node) {
       if (const auto result =
               MaxPool(node, node[0].To(WorkingType(node.dtype()))))
         node.Set(*result);
     }},
    {"AvgPool AvgPool3D", AveragePool},
};

}  // namespace

std::optional<Tensor> Convolve(Node& node, const Tensor& image,
                               const Tensor& filter) {
  const std::optional<Window> window = Window::Of(node, image.rank());
  if (!window) return std::nullopt;
  if (window->strides[window->format.channel_axis()] != 1)
    node.GiveUp("it has a stride over the channels");
  const Tensor input = ChannelsLast(image, *window);
  const Sliding sliding(node, *window, input.sizes, filter.sizes);
  const auto correlate =
      node.name().contains("Depthwise") ? CorrelateEach : Correlate;
  return ChannelsBack(
      correlate(sliding.Padded(input, node.emitter.Number(0, input.dtype)),
                filter, sliding.places, sliding.steps),
      *window);
}

std::optional<Tensor> MaxPool(Node& node, const Tensor& input) {
  Emitter& emitter = node.emitter;
  const std::optional<Window> window = shapes::PoolWindow(node, input.rank());
  const std::optional<int64_t> channels = PooledChannels(node, window);
  if (!channels) return std::nullopt;
  Tensor image = ChannelsLast(input, *window);
  const Scalar lowest = emitter.Lowest(image.dtype);
  if (*channels > 1) {
    emitter.Same(image.size(-1) % *channels, emitter.Index(0));
    image = Reduce(image.Reshape(ScalarRange(image.sizes).drop_back() +
                                 Scalars{image.size(-1) / *channels,
                                         emitter.Index(*channels)}),
                   image.rank(), lowest,
                   [](Scalar x, Scalar y) { return Max(x, y); });
  }
  const auto [sliding, kernel] = *PlanPooling(node, *window, image);
  return ChannelsBack(
      Named(image.rank() == 5         ? "pooling_ndhwc_max"
            : IsUnsigned(image.dtype) ? "pooling_nhwc_max_unsigned"
                                      : "pooling_nhwc_max",
            {sliding.Padded(image, lowest), kernel},
            Tensor::Filled(image.size(0) + sliding.places + image.size(-1),
                           lowest, image.dtype),
            sliding.steps),
      *window);
}

Family ConvolutionLowerings() {
  return {"Convolutions and pooling", kLowerings};
}

}  // namespace graphlift::linalg
