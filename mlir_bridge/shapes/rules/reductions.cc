// Ops that work along some axes: reductions, scans, sorting and segments.

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/ADT/StringSwitch.h"
#include "mlir_bridge/shapes/arithmetic.h"
#include "mlir_bridge/shapes/rule.h"

namespace graphlift::shapes {
namespace {

// Shape arithmetic reduces whole vectors. Floats stay, as their order counts.
void ReduceValues(Site& site) {
  const Elements* elements = site.input(0).elements.get();
  const Operator combine =
      FindOperator(llvm::StringSwitch<llvm::StringRef>(site.name())
                       .Case("Sum", "Add")
                       .Case("Prod", "Mul")
                       .Case("Max", "Maximum")
                       .Case("Min", "Minimum")
                       .Case("All", "LogicalAnd")
                       .Case("Any", "LogicalOr")
                       .Default(""));
  if (!elements || IsFloat(elements->dtype) || combine == nullptr ||
      !site.output().shape.Count().Is(1)) {
    return;
  }
  Size total = site.name() == "Prod" || site.name() == "All"  ? 1
               : site.name() == "Sum" || site.name() == "Any" ? 0
               : elements->values.empty()                     ? Size()
                                          : elements->values.front();
  for (const Size value : elements->values)
    total = combine(total, value, elements->dtype);
  site.Compute([&](Site::Index) { return total; });
}

void Reduce(Site& site) {
  const Shape& input = site.shape(0);
  const bool keeps = site.Flag("keep_dims");
  const std::optional<Integers> axes = site.Constants(1);
  site.AtMost(1, 1);
  if (!input.has_rank()) return;
  if (!axes) {
    if (keeps) return site.Set(Shape::OfRank(input.rank()));
    if (site.shape(1).Count().Is(1)) site.Set(Shape::OfRank(input.rank() - 1));
    return;
  }
  llvm::SmallBitVector is_reduced(input.rank() + 1);
  for (const int64_t axis : *axes)
    is_reduced.set(site.Axis(axis, input.rank()));
  Sizes sizes;
  for (const auto [axis, size] : llvm::enumerate(input.sizes())) {
    if (!is_reduced[axis] || keeps)
      sizes.push_back(is_reduced[axis] ? 1 : size);
  }
  site.Set(Shape(sizes));
  if (site.input(0).elements) ReduceValues(site);
}

void ArgReduce(Site& site) {
  const Shape& input = site.shape(0);
  const Size axis = site.Value(1);
  if (!input.has_rank()) return;
  if (input.rank() <= 1) return site.Set(Shape::Scalar());
  if (!axis.is_known()) return site.Set(Shape::OfRank(input.rank() - 1));
  const int position = site.Axis(*axis, input.rank());
  site.Set(input.Before(position) + input.From(position + 1));
}

void TopK(Site& site) {
  const Size size = site.shape(0)[-1];
  const Size count = site.num_inputs() == 1 ? site.Int("k") : site.Value(1);
  site.Require(!size.is_known() || !count.is_known() || *count <= *size,
               "it takes ", *count, " of ", *size, " values");
}

void UniqueAlongAxis(Site& site) {
  const Shape& input = site.shape(0);
  const Size axis = site.shape(1).Count().Is(0) ? 0 : site.Value(1);
  site.Set(axis.is_known()    ? input.With(*axis, Size())
           : input.has_rank() ? Shape::OfRank(input.rank())
                              : Shape());
  site.output(1).shape = {axis.is_known() ? input[*axis] : Size()};
  site.output(2).shape = {Size()};
}

void UnsortedSegments(Site& site) {
  const Shape& segments = site.shape(1);
  if (!segments.has_rank()) return;
  const Shape& data = site.AtLeast(0, segments.rank());
  site.Same(data.Before(segments.rank()), segments);
  site.Set(Shape{site.Sized(site.Value(2))} + data.From(segments.rank()));
}

// Its input has one row or many, and so has its output.
void DenseBincount(Site& site) {
  if (site.shape(0).rank() > 0) {
    site.Set(site.shape(0).Before(site.shape(0).rank() == 2 ? 1 : 0) +
             Shape{site.Sized(site.Value(1))});
  }
}

void CrossEntropy(Site& site) {
  const Shape both =
      site.Same(site.Broadcast(site.shape(0), site.shape(1)), Shape::OfRank(2));
  site.Set({both[0]});
  site.output(1).shape = both;
}

constexpr Rule kRules[] = {
    {"All Any EuclideanNorm Max Mean Min Prod ReduceJoin Sum", Reduce},
    {"ArgMax ArgMin", ArgReduce},
    {"L2Loss", "-> []"},
    {"LogSoftmax Softmax", "[A,n] -> [A,n]"},
    {"Cumprod Cumsum CumulativeLogsumexp", "[A] -> [A]"},
    {"TopK", "[A,?] -> [A,@k]", TopK},
    {"TopKV2", "[A,?] [] -> [A,$1]", TopK},
    {"NthElement", "[A,?] [] -> [A]"},
    {"InTopK InTopKV2", "[b,?] [b] -> [b]"},
    {"LowerBound UpperBound", "[b,?] [b,n] -> [b,n]"},
    {"Unique UniqueWithCounts", "[n] -> [?] [n] [?]"},
    {"UniqueV2 UniqueWithCountsV2", UniqueAlongAxis},
    {"ListDiff", "[?] [?] -> [?]"},
    {"Bincount", "-> [$1]"},
    {"DenseBincount", DenseBincount},
    {"HistogramFixedWidth", "-> [$2]"},
    {"SegmentMax SegmentMean SegmentMin SegmentProd SegmentSum",
     "[?,A] [?] -> [?,A]"},
    {"SegmentMaxV2 SegmentMinV2 SegmentProdV2 SegmentSumV2",
     "[?,A] [?] -> [$2,A]"},
    {"UnsortedSegmentJoin UnsortedSegmentMax UnsortedSegmentMin "
     "UnsortedSegmentProd UnsortedSegmentSum",
     UnsortedSegments},
    {"SoftmaxCrossEntropyWithLogits", CrossEntropy},
    {"SparseSoftmaxCrossEntropyWithLogits", "[b,c] [b] -> [b] [b,c]"},
    {"CTCLoss CTCLossV2", "[t,b,c] [n,?] [n] [b] -> [b] [t,b,c]"},
    {"CTCGreedyDecoder", "[?,b,?] [b] -> [?,2] [?] [2] [b,1]"},
    {"CTCBeamSearchDecoder", "[?,b,?] [b] -> [?,2] [?] [2] [b,@top_paths]"},
    {"FFT IFFT", "[A,n] -> [A,n]"},
    {"FFT2D FFT3D FFTND IFFT2D IFFT3D IFFTND", "[A] -> [A]"},
    {"IRFFT", "[A,?] [1] -> [A,#1]"},
    {"IRFFT2D", "[A,?,?] [2] -> [A,#1]"},
    {"IRFFT3D", "[A,?,?,?] [3] -> [A,#1]"},
    {"RFFT RFFT2D RFFT3D",
     [](Site& site) {
       const Shape lengths = site.AsShape(1);
       if (lengths.rank() == 0) return;
       const Size last = lengths[-1];
       site.Set(site.shape(0).Before(-lengths.rank()) +
                lengths.With(-1, last.Is(0) ? 0 : FloorDivide(last, 2) + 1));
     }},
};

}  // namespace

Rules ReductionRules() { return kRules; }

}  // namespace graphlift::shapes
