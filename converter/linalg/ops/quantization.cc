// Fake quantization, and the ops on quantized tensors. Each of those carries
// the two floats that its lowest and its highest integer stand for.
//
// Which step a value falls on hangs on its last bit, so every operation here is
// done in the precision and in the order in which TensorFlow does it.

#include <cmath>

#include "converter/linalg/lowering.h"
#include "converter/linalg/ops/convolutions.h"
#include "converter/linalg/ops/layout.h"
#include "llvm/ADT/STLExtras.h"
#include "proto/tensor/dtype.h"

namespace graphlift::linalg {
namespace {

using ::graphlift::proto::DT_DOUBLE;
using ::graphlift::proto::DT_FLOAT;
using ::graphlift::proto::DT_INT32;
using ::graphlift::proto::DT_INT64;

Scalar Round(Scalar x) { return Math("round", x); }

// The range moves a little, so that zero falls on a step.
Scalar FakeQuantize(Scalar x, Scalar min, Scalar max, double first,
                    double last) {
  const Scalar step = (max - min) / (last - first);
  const Scalar zero = Round(Clamp(first - min / step, first, last));
  const Scalar low = (first - zero) * step, high = (last - zero) * step;
  const Scalar per_unit = (last - first) / (max - min);
  const Scalar steps_to_zero = Math("floor", -low * per_unit + 0.5);
  return Math("floor",
              (Clamp(x, low, high) - low) * per_unit - steps_to_zero + 0.5) *
         step;
}

void FakeQuant(Node& node) {
  const int64_t bits = node.Int("num_bits");
  if (!node.Require(bits >= 2 && bits <= 16, "'num_bits' must be from 2 to 16"))
    return;
  const double first = node.Flag("narrow_range") ? 1 : 0,
               last = (1 << bits) - 1;
  Tensors inputs(node.inputs());
  for (const llvm::StringRef key : {"min", "max"}) {
    if (node.Declares(key))
      inputs.push_back(Tensor::FromScalar(
          node.emitter.Number(node.Float(key), DT_FLOAT), DT_FLOAT));
  }
  node.Set(Map(inputs, DT_FLOAT, [&](ScalarRange x) {
    return Select(Equal(x[1], 0) & Equal(x[2], 0), 0,
                  FakeQuantize(x[0], x[1], x[2], first, last));
  }));
}

// The integers of a quantized type.
struct Levels {
  explicit Levels(proto::DataType dtype)
      : count(std::exp2(8 * FindNumericType(dtype)->bytes)),
        lowest(IsUnsigned(dtype) ? 0 : -count / 2),
        highest(lowest + count - 1) {}

  double count, lowest, highest;
};

struct Range {
  static Range Of(Node& node, int first) {
    return {node.Element(first), node.Element(first + 1)};
  }

  // These have the range start at the type's lowest integer.
  Scalar Step(Levels levels) const {
    return (max - min) / (levels.highest - levels.lowest);
  }

  // The integer for a float, which may lie outside the type.
  Scalar LevelOf(Scalar value, Levels levels) const {
    const Scalar per_unit =
        levels.count /
        ((max - min).To(DT_DOUBLE) * (levels.count / (levels.count - 1)));
    const Scalar steps = Round(value.To(DT_DOUBLE) * per_unit) -
                         Round(min.To(DT_DOUBLE) * per_unit);
    return (Select(Equal(min, max), 0, steps) + levels.lowest).To(DT_INT64);
  }
  Scalar Zero(Levels levels) const { return LevelOf(min.Like(0), levels); }

  Scalar ValueOf(Scalar level, Levels levels) const {
    const Scalar step = (max - min).To(DT_DOUBLE) *
                        (levels.count / (levels.count - 1)) / levels.count;
    const Scalar start = Round(min / step.To(DT_FLOAT)) * step.To(DT_FLOAT);
    return Select(
        Equal(min, max), min,
        (start.To(DT_DOUBLE) + (level.To(DT_DOUBLE) - levels.lowest) * step)
            .To(DT_FLOAT));
  }

  // As the outputs from `first` on.
  void Give(Node& node, int first = 1) const {
    node.Set(Tensor::FromScalar(min, DT_FLOAT), first);
    node.Set(Tensor::FromScalar(max, DT_FLOAT), first + 1);
  }

  Scalar min, max;
};

bool RequireEightBits(Node& node,
                      std::initializer_list<proto::DataType> types) {
  if (llvm::any_of(types, [](proto::DataType dtype) {
        return dtype != proto::DT_QUINT8;
      }))
    node.GiveUp("only DT_QUINT8 is lowered here");
  return node.ok();
}

bool RequireMinFirst(Node& node, proto::DataType dtype) {
  if (node.Text("mode") != "MIN_FIRST" || node.Int("axis") != -1)
    node.GiveUp("only the mode MIN_FIRST with one range is lowered");
  return RequireEightBits(node, {dtype});
}

void Quantize(Node& node) {
  if (!RequireMinFirst(node, node.dtype())) return;
  const Range asked = Range::Of(node, 1);
  const Scalar least = Max(Max(Abs(asked.min), Abs(asked.max)), 1) *
                       node.Float("ensure_minimum_range");
  const Scalar min = Min(asked.min, 0),
               max = Max(Max(asked.max, min + least), 0);
  const Scalar per_unit = Select(
      Equal(min, max), 0, (255.0 / (max - min).To(DT_DOUBLE)).To(DT_FLOAT));
  const Scalar start = Round(min * per_unit);
  node.Set(Map(node[0], node.dtype(), [&](ScalarRange x) {
    return Clamp(Round(x[0] * per_unit) - start, 0, 255);
  }));
  Range{min, max}.Give(node);
}

void Dequantize(Node& node) {
  if (!RequireMinFirst(node, node[0].dtype)) return;
  const Range range = Range::Of(node, 1);
  const Scalar step =
      ((range.max - range.min).To(DT_DOUBLE) / 255.0).To(DT_FLOAT);
  const Scalar start = Select(Equal(range.min, range.max), range.min,
                              Round(range.min / step) * step);
  node.Set(Map(node[0], node.dtype(), [&](ScalarRange x) {
    // Rounded once, as by TensorFlow's fused multiply-add.
    return (start.To(DT_DOUBLE) + x[0].To(DT_DOUBLE) * step.To(DT_DOUBLE))
        .To(DT_FLOAT);
  }));
}

// Inputs 0 and 1 are multiplied, and their ranges follow.
template <std::optional<Tensor> kMultiply(Node&, const Tensor&, const Tensor&)>
void Product(Node& node) {
  if (!RequireEightBits(node, {node[0].dtype, node[1].dtype})) return;
  if (node.dtype() != proto::DT_QINT32)
    return node.GiveUp("only a result of DT_QINT32 is lowered");
  const Levels narrow(proto::DT_QUINT8), wide(proto::DT_QINT32);
  const Range ranges[] = {Range::Of(node, 2), Range::Of(node, 4)};
  Tensors centered;
  for (const int i : {0, 1}) {
    const Scalar zero = ranges[i].Zero(narrow).To(DT_INT32);
    centered.push_back(Map(node[i], DT_INT32, [&](ScalarRange x) {
      return x[0].To(DT_INT32) - zero;
    }));
  }
  const std::optional<Tensor> product =
      kMultiply(node, centered[0], centered[1]);
  if (product) node.Set(*product);
  const Scalar step = ranges[0].Step(narrow) * ranges[1].Step(narrow);
  Range{step * wide.lowest, step * wide.highest}.Give(node);
}

std::optional<Tensor> MatMul(Node& node, const Tensor& left,
                             const Tensor& right) {
  const Tensor a = left.MoveAxis(0, node.Flag("transpose_a")),
               b = right.MoveAxis(0, node.Flag("transpose_b"));
  node.emitter.Same(a.size(1), b.size(0));
  return Named("matmul", {a, b},
               Tensor::Zeros(node.emitter, {a.size(0), b.size(1)}, a.dtype));
}

void Add(Node& node) {
  if (!RequireEightBits(node, {node[0].dtype, node[1].dtype})) return;
  const auto ends = [](const Tensor& whole, const Tensor& part) {
    const auto is_one = [](const Scalar& size) { return size.Is(1); };
    const ScalarRange sizes = ScalarRange(part.sizes).drop_while(is_one);
    return llvm::equal(ScalarRange(whole.sizes).take_back(sizes.size()), sizes,
                       [](Scalar x, Scalar y) { return x.Is(y); });
  };
  if (node.dtype() != proto::DT_QINT32 ||
      !(ends(node[0], node[1]) || ends(node[1], node[0])))
    return node.GiveUp(
        "only a sum in DT_QINT32 is lowered, of a tensor and one with its last "
        "sizes");
  const Levels narrow(proto::DT_QUINT8), wide(proto::DT_QINT32);
  const Range ranges[] = {Range::Of(node, 2), Range::Of(node, 4)};
  const Scalar limit = Max(Abs(Min(ranges[0].min, ranges[1].min)),
                           Abs(Max(ranges[0].max, ranges[1].max))) *
                       (1 << 14);
  const Range sum = {-limit, limit};
  const auto widen = [&](int input, Scalar level) {
    return sum.LevelOf(ranges[input].ValueOf(level, narrow), wide);
  };
  // A single element is converted as it is, and all others by their steps.
  const int single = node[0].Count().Is(1) ? 0 : node[1].Count().Is(1) ? 1 : -1;
  Scalars starts, steps;
  for (const int input : {0, 1}) {
    starts.push_back(widen(input, node.emitter.Index(0)));
    steps.push_back(widen(input, node.emitter.Index(1)) - starts.back());
  }
  node.Set(Map(node.inputs().take_front(2), node.dtype(), [&](ScalarRange x) {
    const auto term = [&](int input) {
      return input == single
                 ? widen(input, x[input])
                 : starts[input] + x[input].To(DT_INT64) * steps[input];
    };
    return term(0) + term(1);
  }));
  sum.Give(node);
}

void UsedRange(Node& node) {
  const Tensor& input = node[0];
  const Range range = Range::Of(node, 1);
  const Axes all = llvm::to_vector(llvm::seq<int64_t>(input.rank()));
  const Tensor least = Reduce(input, all, node.emitter.Highest(input.dtype),
                              [](Scalar x, Scalar y) { return Min(x, y); });
  const Tensor most = Reduce(input, all, node.emitter.Lowest(input.dtype),
                             [](Scalar x, Scalar y) { return Max(x, y); });
  const Levels levels(input.dtype);
  Range{Min(range.ValueOf(least.At(), levels), 0),
        range.ValueOf(most.At(), levels)}
      .Give(node, 0);
}

// In fixed point, with 16 bits after the point.
void Requantize(Node& node) {
  if (node[0].dtype != proto::DT_QINT32)
    return node.GiveUp("only an input of DT_QINT32 is lowered");
  if (!RequireEightBits(node, {node.dtype()})) return;
  constexpr double kOne = 1 << 16;
  const Range from = Range::Of(node, 1), to = Range::Of(node, 3);
  const Scalar width = (to.max - to.min).To(DT_DOUBLE);
  const auto fixed = [&](Scalar x) {
    return Select(Equal(width, 0), 0, x.To(DT_DOUBLE)).To(DT_INT64);
  };
  const Scalar middle = ((from.min + from.max).To(DT_DOUBLE) / 2).To(DT_FLOAT);
  const Scalar scale =
      fixed(255 * kOne * (from.max - from.min).To(DT_DOUBLE) / width);
  const Scalar offset =
      fixed(middle * (255 / width).To(DT_FLOAT) * kOne) -
      fixed(Round(kOne * (to.min.To(DT_DOUBLE) * 255) / width)) + kOne / 2;
  node.Set(Map(node[0], node.dtype(), [&](ScalarRange x) {
    return Clamp((((x[0].To(DT_INT64) * scale) >> 32) + offset) >> 16, 0, 255);
  }));
  to.Give(node);
}

void Relu(Node& node) {
  if (!RequireEightBits(node, {node[0].dtype, node.dtype()})) return;
  const Range range = Range::Of(node, 1);
  const Scalar zero =
      Clamp(range.Zero(Levels(node.dtype())), 0, 255).To(node.dtype());
  node.Set(Map(node[0], node.dtype(),
               [&](ScalarRange x) { return Max(x[0], zero); }));
  range.Give(node);
}

constexpr Lowering kLowerings[] = {
    {"FakeQuantWithMinMaxArgs FakeQuantWithMinMaxVars "
     "FakeQuantWithMinMaxVarsPerChannel",
     FakeQuant},
    {"QuantizeV2", Quantize},
    {"Dequantize", Dequantize},
    {"QuantizedMatMul", Product<MatMul>},
    {"QuantizedConv2D", Product<Convolve>},
    {"QuantizedAdd", Add},
    {"RequantizationRange", UsedRange},
    {"Requantize", Requantize},
    {"QuantizedRelu", Relu},
    {"QuantizedMaxPool",
     [](Node& node) {
       if (const auto result = MaxPool(node, node[0])) node.Set(*result);
       Range::Of(node, 1).Give(node);
     }},
    {"QuantizedReshape",
     [](Node& node) {
       Reshape(node);
       Range::Of(node, 2).Give(node);
     }},
};

}  // namespace

Family QuantizationLowerings() { return {"Quantization", kLowerings}; }

}  // namespace graphlift::linalg
