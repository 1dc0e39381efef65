// Convolutions, pooling and normalisation.

#include "mlir_bridge/shapes/rule.h"
#include "mlir_bridge/shapes/window.h"

namespace graphlift::shapes {
namespace {

// `kernel` starts with a size for each spatial axis.
Shape Slide(Site& site, const Window& window, Shape image,
            const Shape& kernel) {
  for (int i = 0; i < window.format.spatial_rank(); ++i) {
    const int axis = window.format.SpatialAxis(i);
    image =
        image.With(axis, window.OutputSize(site, axis, image[axis], kernel[i]));
  }
  return image;
}

void RequireMultiple(Site& site, Size whole, Size part, std::string_view what) {
  site.Require(!whole.is_known() || !part.is_known() ||
                   (*part != 0 && *whole % *part == 0),
               "the ", *whole, " channels of the ", what,
               " are no multiple of ", *part);
}

// Any further outputs are the range of a quantized one.
template <int kRank>
void Convolve(Site& site) {
  const std::optional<Window> window = Window::Of(site, kRank);
  const Shape image = site.Ranked(0, kRank), filter = site.Ranked(1, kRank);
  if (!window) return;
  const int axis = window->format.channel_axis();
  Size channels = filter[-1];
  if (site.name().contains("Depthwise")) {
    channels = site.Same(image[axis], filter[-2]) * channels;
  } else {
    RequireMultiple(site, image[axis], filter[-2], "input");
    RequireMultiple(site, channels, FloorDivide(image[axis], filter[-2]),
                    "output");
  }
  site.SetAll(Shape::Scalar());
  site.Set(Slide(site, *window, image, filter).With(axis, channels));
}

// `input_sizes` is the whole shape, or just its spatial sizes.
template <int kRank>
void TransposedConvolve(Site& site) {
  const std::optional<Window> window = Window::Of(site, kRank);
  const Shape filter = site.Ranked(1, kRank), image = site.Ranked(2, kRank);
  if (!window) return;
  const Shape sizes = site.AsShape(0);
  Shape shape = Shape::OfRank(kRank).With(0, image[0]);
  if (sizes.rank() == kRank) return site.Set(site.Same(sizes, shape));
  if (!sizes.has_rank()) return site.Set(shape);
  site.Require(sizes.rank() == kRank - 2, "it is given ", sizes.rank(),
               " sizes");
  for (int i = 0; i < kRank - 2; ++i)
    shape = shape.With(window->format.SpatialAxis(i), sizes[i]);
  site.Set(shape.With(window->format.channel_axis(), filter[-2]));
}

template <int kRank>
void Pool(Site& site) {
  Shape image = site.Ranked(0, kRank);
  const std::optional<Window> window = PoolWindow(site, kRank);
  const std::optional<Integers> kernel = PoolKernel(site, kRank);
  for (int axis = 1; axis < kRank; ++axis) {
    image = image.With(
        axis, window && kernel
                  ? window->OutputSize(site, axis, image[axis], (*kernel)[axis])
                  : Size());
  }
  site.SetAll(site.name().starts_with("Quantized") ? Shape::Scalar() : image);
  site.Set(image);
}

void Dilate(Site& site) {
  if (const std::optional<Window> window = Window::Of(site, 4))
    site.Set(Slide(site, *window, site.Ranked(0, 4), site.Ranked(1, 3)));
}

template <int kRank>
void ExtractPatches(Site& site) {
  const std::optional<Window> window = Window::Of(site, kRank);
  const Integers sizes = site.Ints("ksizes");
  if (!window || sizes.size() != kRank) return;
  const Shape kernel(Sizes(sizes.begin() + 1, sizes.end() - 1));
  const Shape image = site.Ranked(0, kRank);
  site.Set(
      Slide(site, *window, image, kernel).With(-1, image[-1] * kernel.Count()));
}

// Gives the image, which is input 0, with as many channels as the vectors from
// `first` to `last` have entries.
Shape NormalizedImage(Site& site, int first, int last) {
  const int rank = site.Text("data_format").contains('D') ? 5 : 4;
  const Shape image = site.Ranked(0, rank);
  const int axis = ImageFormat::Of(site, rank).channel_axis();
  Size channels = image[axis];
  for (int i = first; i <= last; ++i)
    channels = site.Same(channels, site.Ranked(i, 1)[0]);
  site.SetAll({channels});
  return image.With(axis, channels);
}

void BatchNorm(Site& site) {
  site.Set(NormalizedImage(site, 1, site.Flag("is_training") ? 2 : 4));
  site.output(5) = {};  // Each device keeps something else there.
}

void BatchNormGrad(Site& site) {
  site.Set(NormalizedImage(site, 2, 2));
  site.output(3).shape = site.output(4).shape = {0};
}

constexpr Rule kRules[] = {
    {"Conv3D", Convolve<5>},
    {"Conv2D DepthwiseConv2dNative QuantizedConv2D QuantizedDepthwiseConv2D",
     Convolve<4>},
    {"Conv2DBackpropInput", TransposedConvolve<4>},
    {"Conv3DBackpropInputV2", TransposedConvolve<5>},
    {"AvgPoolGrad DepthwiseConv2dNativeBackpropInput", "[4] -> [#0]"},
    {"AvgPool3DGrad", "[5] -> [#0]"},
    {"Conv2DBackpropFilter DepthwiseConv2dNativeBackpropFilter",
     "[*] [4] -> [#1]"},
    {"Conv3DBackpropFilterV2", "[*] [5] -> [#1]"},
    {"Conv2DBackpropInputV2 Conv3DBackpropInput Dilation2DBackpropInput "
     "FractionalMaxPoolGrad MaxPool3DGrad MaxPoolGrad MaxPoolGradV2 "
     "MaxPoolGradWithArgmax",
     "[A] -> [A]"},
    {"Conv2DBackpropFilterV2 Conv3DBackpropFilter Dilation2DBackpropFilter "
     "MaxPool3DGradGrad MaxPoolGradGrad MaxPoolGradGradV2",
     "[*] [A] -> [A]"},
    {"AvgPool MaxPool MaxPoolV2 MaxPoolWithArgmax QuantizedAvgPool "
     "QuantizedMaxPool",
     Pool<4>},
    {"AvgPool3D MaxPool3D", Pool<5>},
    {"FractionalAvgPool FractionalMaxPool", "[b,?,?,c] -> [b,?,?,c] [?]"},
    {"Dilation2D", "[?,?,?,c] [?,?,c] -> [*]", Dilate},
    {"ExtractImagePatches", ExtractPatches<4>},
    {"ExtractVolumePatches", ExtractPatches<5>},
    {"FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3", BatchNorm},
    {"FusedBatchNormGrad FusedBatchNormGradV2 FusedBatchNormGradV3",
     BatchNormGrad},
    {"BatchNormWithGlobalNormalization",
     "[b,h,w,c] [c] [c] [c] [c] -> [b,h,w,c]"},
    {"BatchNormWithGlobalNormalizationGrad", "[b,h,w,c] -> [b,h,w,c] [c]"},
    {"LRN LRNGrad", "[b,h,w,c] -> [b,h,w,c]"},
};

}  // namespace

Rules WindowRules() { return kRules; }

}  // namespace graphlift::shapes
