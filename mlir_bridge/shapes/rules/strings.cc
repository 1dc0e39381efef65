// Strings, and the ops that parse them.

#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/graph/arg_layout.h"
#include "mlir_bridge/shapes/rule.h"
#include "proto/tensor/dtype.h"

namespace graphlift::shapes {
namespace {

// The forms of ParseExample and ParseSequenceExample name their outputs alike.
// Each of those has the shape of the serialized input in front.
void ParseExamples(Site& site) {
  const ArgLayout* outputs = site.layout();
  if (outputs == nullptr) return;
  const Shape examples = site.name().contains("Single") ? site.Ranked(0, 0)
                         : site.name().ends_with("V2")  ? site.AtMost(0, 1)
                                                        : site.Ranked(0, 1);
  for (const ArgLayout::Arg& arg : outputs->args()) {
    llvm::StringRef name = arg.definition->name();
    const bool is_list = name.consume_front("feature_list_");
    const bool is_context = name.consume_front("context_");
    const Shape outer = is_list ? examples + Shape{Size()} : examples;
    const Size rank = outer.has_rank() ? Size(outer.rank() + 1) : Size();
    const Shape shape =
        name == "sparse_indices"  ? Shape{Size(), rank}
        : name == "sparse_shapes" ? Shape{rank}
        : name == "dense_lengths" ? examples
        : examples.rank() == 1 &&
                (name == "ragged_row_splits" || name == "ragged_outer_splits")
            ? Shape{examples[0] + 1}
            : Shape{Size()};
    std::vector<Shape> shapes(arg.count, shape);
    if (name == "dense_values") {
      shapes = site.ShapeAttrs(is_list      ? "feature_list_dense_shapes"
                               : is_context ? "context_dense_shapes"
                                            : "dense_shapes");
      shapes.resize(arg.count);
      for (Shape& dense : shapes) dense = outer + dense;
    }
    for (const auto [i, own] : llvm::enumerate(shapes))
      site.output(arg.first + i).shape = own;
  }
}

// A scalar joins each element of the others.
void JoinStrings(Site& site) {
  Shape shape;
  bool are_all_scalars = true;
  for (int i = 0; i < site.num_inputs(); ++i) {
    if (site.shape(i).is_scalar()) continue;
    are_all_scalars = false;
    shape = site.Same(shape, site.shape(i));
  }
  site.Set(are_all_scalars ? Shape::Scalar() : shape);
}

void Substring(Site& site) {
  site.Set(
      site.Broadcast(site.shape(0), site.Same(site.shape(1), site.shape(2))));
}

void DecodePadded(Site& site) {
  const NumericType* type = FindNumericType(site.Type("out_type"));
  site.Set(site.shape(0) +
           Shape{type ? FloorDivide(site.Sized(site.Value(1)), type->bytes)
                      : Size()});
}

constexpr Rule kRules[] = {
    {"AsString DecodeBase64 DecodeCSV DecodeCompressed DecodeJSONExample "
     "EncodeBase64 RegexFullMatch RegexReplace StaticRegexFullMatch "
     "StaticRegexReplace StringLength StringLower StringStrip "
     "StringToHashBucket StringToHashBucketFast StringToHashBucketStrong "
     "StringToNumber StringUpper UnicodeScript UnicodeTranscode",
     "[A] -> [A]"},
    {"StringJoin", JoinStrings},
    {"Substr", Substring},
    {"StringSplit StringSplitV2", "[?] [] -> [?,2] [?] [2]"},
    {"StringNGrams", "[?] [n] -> [?] [n]"},
    {"UnicodeDecode UnicodeDecodeWithOffsets", "[A] -> [?]",
     [](Site& site) { site.Set({site.shape(0).Count() + 1}); }},
    {"UnicodeEncode", "[?] [?] -> [?]",
     [](Site& site) { site.Set({site.Sized(site.shape(1)[0] - 1)}); }},
    {"ReadFile SerializeTensor StringFormat", "-> []"},
    {"MatchingFiles", "-> [?]"},
    {"Fingerprint", "[n,A] -> [n,?]"},
    {"DecodeRaw DecodeProtoV2", "[A] -> [A,?]"},
    {"DecodePaddedRaw", DecodePadded},
    {"EncodeProto", "[A,?] -> [A]"},
    {"ParseExample ParseExampleV2 ParseSequenceExample ParseSequenceExampleV2 "
     "ParseSingleExample ParseSingleSequenceExample",
     ParseExamples},
};

}  // namespace

Rules StringRules() { return kRules; }

}  // namespace graphlift::shapes
