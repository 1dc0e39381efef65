// Images, boxes and sound.

#include "mlir_bridge/shapes/rule.h"

namespace graphlift::shapes {
namespace {

// Zero channels are those of the file.
void Decode(Site& site) {
  const int64_t channels = site.Int("channels");
  if (site.Flag("expand_animations")) return;
  site.Set({Size(), Size(), channels > 0 ? Size(channels) : Size()});
}

void Suppress(Site& site) {
  if (site.Flag("pad_to_max_output_size")) {
    const Shape padded = {site.Sized(site.Value(2))};
    for (int i = 0; i + 1 < site.num_outputs(); ++i)
      site.output(i).shape = padded;
  }
}

// Without padding by class, the count may be lower than the total asked for.
void SuppressCombined(Site& site) {
  if (site.Flag("pad_per_class")) return;
  for (int i = 0; i < 3; ++i) {
    site.output(i).shape =
        site.output(i).shape.With(1, site.Sized(site.Value(3)));
  }
}

void DecodeWav(Site& site) {
  const auto asked = [&](llvm::StringRef key) {
    return site.Int(key) > 0 ? Size(site.Int(key)) : Size();
  };
  site.Set({asked("desired_samples"), asked("desired_channels")});
}

constexpr Rule kRules[] = {
    {"QuantizedResizeBilinear ResizeArea ResizeBicubic ResizeBilinear "
     "ResizeNearestNeighbor ResizeNearestNeighborGrad ScaleAndTranslate",
     "[b,?,?,c] [2] -> [b,#1,c] []"},
    {"ResizeBicubicGrad ResizeBilinearGrad ScaleAndTranslateGrad",
     "[*] [A] -> [A]"},
    {"ExtractGlimpse ExtractGlimpseV2", "[b,?,?,c] [2] [b,2] -> [b,#1,c]"},
    {"ImageProjectiveTransformV2 ImageProjectiveTransformV3",
     "[b,?,?,c] [*] [2] -> [b,#2,c]"},
    {"CropAndResize", "[?,?,?,c] [n,4] [n] [2] -> [n,#3,c]"},
    {"CropAndResizeGradBoxes", "[*] [*] [A] -> [A]"},
    {"CropAndResizeGradImage", "-> [#3]"},
    {"AdjustContrast AdjustContrastv2 AdjustHue AdjustSaturation "
     "DrawBoundingBoxes DrawBoundingBoxesV2",
     "[A] -> [A]"},
    {"HSVToRGB RGBToHSV", "[A,3] -> [A,3]"},
    {"DecodeAndCropJpeg DecodeBmp DecodeImage DecodeJpeg DecodePng",
     "[] -> [*]", Decode},
    {"DecodeGif", "[] -> [?,?,?,3]"},
    {"EncodeJpeg EncodeJpegVariableQuality EncodeWav", "-> []"},
    {"EncodePng", "[A,?,?,?] -> [A]"},
    {"ExtractJpegShape", "-> [3]"},
    {"SampleDistortedBoundingBox SampleDistortedBoundingBoxV2 "
     "StatelessSampleDistortedBoundingBox",
     "-> [3] [3] [1,1,4]"},
    {"NonMaxSuppression NonMaxSuppressionV2 NonMaxSuppressionV3 "
     "NonMaxSuppressionV4",
     "[n,4] [n] -> [?] []", Suppress},
    {"NonMaxSuppressionV5", "[n,4] [n] -> [?] [?] []", Suppress},
    {"NonMaxSuppressionWithOverlaps", "-> [?]"},
    {"CombinedNonMaxSuppression",
     "[b,n,?,4] [b,n,?] -> [b,?,4] [b,?] [b,?] [b]", SuppressCombined},
    {"DecodeWav", "[] -> []", DecodeWav},
    {"AudioSpectrogram", "[?,c] -> [c,?,?]"},
    {"Mfcc", "[c,n,?] -> [c,n,@dct_coefficient_count]"},
};

}  // namespace

Rules ImageRules() { return kRules; }

}  // namespace graphlift::shapes
