// Ops that work along some axes: reductions, scans and sorting.

#include "converter/linalg/lowering.h"
#include "llvm/ADT/STLExtras.h"

namespace graphlift::linalg {
namespace {

// Integers are summed in 64 bits, so that a mean does not overflow.
Tensor Mean(const Tensor& input, llvm::ArrayRef<int64_t> axes) {
  Emitter& emitter = *input.emitter;
  Scalar count = emitter.Index(1);
  for (const int64_t axis : axes) count = count * input.sizes[axis];
  const bool is_integer = emitter.Number(0, input.dtype).is_integer();
  const Tensor sum = Sum(!is_integer               ? input
                         : IsUnsigned(input.dtype) ? input.To(proto::DT_UINT64)
                                                   : input.To(proto::DT_INT64),
                         axes);
  const Scalar divisor = (is_integer ? Max(count, 1) : count).To(sum.dtype);
  return Map(sum, input.dtype, [&](ScalarRange x) { return x[0] / divisor; });
}

Tensor Multiply(const Tensor& input, llvm::ArrayRef<int64_t> axes) {
  return Reduce(input, axes, input.emitter->Number(1, input.dtype),
                [](Scalar x, Scalar y) { return x * y; });
}

// For booleans these are `Any` and `All`.
Tensor Largest(const Tensor& input, llvm::ArrayRef<int64_t> axes) {
  return Reduce(input, axes, input.emitter->Lowest(input.dtype),
                [](Scalar x, Scalar y) { return Max(x, y); });
}

Tensor Smallest(const Tensor& input, llvm::ArrayRef<int64_t> axes) {
  return Reduce(input, axes, input.emitter->Highest(input.dtype),
                [](Scalar x, Scalar y) { return Min(x, y); });
}

Tensor Norm(const Tensor& input, llvm::ArrayRef<int64_t> axes) {
  const Tensor squares = Map(
      input, input.dtype, [](ScalarRange x) { return x[0] * Conjugate(x[0]); });
  return Map(Sum(squares, axes), input.dtype, [](ScalarRange x) {
    return Math("sqrt", x[0].is_integer() ? x[0].To(proto::DT_DOUBLE) : x[0]);
  });
}

Tensor Working(const Tensor& input) {
  return input.To(WorkingType(input.dtype));
}

template <Tensor kReduce(const Tensor&, llvm::ArrayRef<int64_t>)>
void Reduction(Node& node) {
  std::optional<Axes> axes = node.Known(1);
  if (!axes) return;
  Scalars kept = node[0].sizes;
  for (int64_t& axis : *axes) {
    axis = node.Axis(axis, node[0].rank());
    kept[axis] = node.emitter.Index(1);
  }
  llvm::sort(*axes);
  axes->erase(llvm::unique(*axes), axes->end());
  const Tensor result = kReduce(Working(node[0]), *axes);
  node.Set(node.Flag("keep_dims") ? result.Reshape(kept) : result);
}

// Finds the best element along the last axis, and of equal ones the first.
// `limits` have the shape of the results, and `beats` gets their elements too.
Tensors FindBest(const Tensor& input, Scalar worst,
                 llvm::ArrayRef<Tensor> limits,
                 llvm::function_ref<Scalar(ScalarRange elements,
                                           Scalar position, Scalar best)>
                     beats) {
  Emitter& emitter = *input.emitter;
  const ScalarRange sizes = ScalarRange(input.sizes).drop_back();
  const mlir::AffineMap all =
      emitter.builder.getMultiDimIdentityMap(input.rank());
  Tensors inputs = {input};
  llvm::append_range(inputs, limits);
  llvm::SmallVector<mlir::AffineMap> maps(inputs.size() + 2,
                                          all.dropResult(input.rank() - 1));
  maps[0] = all;
  return Generic(inputs,
                 {Tensor::Filled(sizes, worst, input.dtype),
                  Tensor::Filled(sizes, emitter.Index(-1), proto::DT_INT64)},
                 maps, 1, [&](ScalarRange x, ScalarRange at) {
                   const Scalar wins = beats(x, at.back(), x[x.size() - 2]);
                   return Scalars{
                       Select(wins, x[0], x[x.size() - 2]),
                       Select(wins, at.back().To(x.back()), x.back())};
                 });
}

void ArgReduce(Node& node) {
  const Tensor input = Working(node[0]);
  const std::optional<int> axis = node.KnownAxis(1, input.rank());
  if (!axis) return;
  Emitter& emitter = node.emitter;
  if (emitter.Number(0, input.dtype).is_complex())
    return node.GiveUp("complex numbers have no order");
  emitter.Assert(input.size(*axis) > 0, "its axis is empty");
  const bool is_max = node.name() == "ArgMax";
  const Tensor found = FindBest(
      input.MoveAxis(*axis, input.rank() - 1),
      is_max ? emitter.Lowest(input.dtype) : emitter.Highest(input.dtype), {},
      [&](ScalarRange x, Scalar, Scalar best) {
        return is_max ? x[0] > best : x[0] < best;
      })[1];
  node.Set(
      Map(found, node.dtype(), [](ScalarRange x) { return Max(x[0], 0); }));
}

// An order of all numbers, in which a NaN is the largest.
Scalar IsAbove(Scalar x, Scalar y) {
  return x.is_float() ? (!(x <= y)) & Equal(y, y) : x > y;
}

// Each round finds what comes next after the element that the last one found.
void TopK(Node& node) {
  Emitter& emitter = node.emitter;
  const Tensor input = Working(node[0]);
  const Scalar count =
      node.num_inputs() == 1 ? emitter.Index(node.Int("k")) : node.Index(1);
  emitter.Within(count, input.size(-1) + 1);
  const ScalarRange rows = ScalarRange(input.sizes).drop_back();
  const Tensors found = Repeat(
      count,
      {Tensor::Empty(emitter, count + rows, input.dtype),
       Tensor::Empty(emitter, count + rows, proto::DT_INT64),
       Tensor::Filled(rows, emitter.Highest(input.dtype), input.dtype),
       Tensor::Filled(rows, emitter.Index(-1), proto::DT_INT64)},
      [&](Scalar round, const Tensors& last) {
        const Tensors next = FindBest(
            input, emitter.Lowest(input.dtype), {last[2], last[3]},
            [&](ScalarRange x, Scalar position, Scalar best) {
              const Scalar is_left =
                  (x[2] < 0) | IsAbove(x[1], x[0]) |
                  ((!IsAbove(x[0], x[1])) & (position.To(x[2]) > x[2]));
              return is_left & (IsAbove(x[0], best) | (x.back() < 0));
            });
        return Tensors{last[0].WithRow(round, next[0]),
                       last[1].WithRow(round, next[1]), next[0], next[1]};
      });
  for (const int port : {0, 1})
    node.Set(found[port].MoveAxis(0, input.rank() - 1), port);
}

void Scan(Node& node) {
  const std::optional<int> axis = node.KnownAxis(1, node[0].rank());
  if (!axis) return;
  Emitter& emitter = node.emitter;
  const Tensor rows = Working(node[0]).MoveAxis(*axis, 0);
  const bool is_sum = node.name() == "Cumsum";
  const Tensor start =
      Tensor::Filled(ScalarRange(rows.sizes).drop_front(),
                     emitter.Index(is_sum ? 0 : 1), rows.dtype);
  const Tensors done = Repeat(
      rows.size(0), {Tensor::Empty(emitter, rows.sizes, rows.dtype), start},
      [&](Scalar round, const Tensors& last) {
        const Scalar row =
            node.Flag("reverse") ? rows.size(0) - 1 - round : round;
        const Tensor total = Map(
            {last[1], rows.Row(row)}, rows.dtype,
            [&](ScalarRange x) { return is_sum ? x[0] + x[1] : x[0] * x[1]; });
        return Tensors{
            last[0].WithRow(row, node.Flag("exclusive") ? last[1] : total),
            total};
      });
  node.Set(done[0].MoveAxis(0, *axis));
}

void Softmax(Node& node) {
  const Tensor logits = Working(node[0]);
  const int64_t last = logits.rank() - 1;
  Scalars kept = logits.sizes;
  kept.back() = node.emitter.Index(1);
  const Tensor shifted =
      Map({logits, Largest(logits, last).Reshape(kept)}, logits.dtype,
          [](ScalarRange x) { return x[0] - x[1]; });
  const Tensor powers = Map(shifted, logits.dtype,
                            [](ScalarRange x) { return Math("exp", x[0]); });
  const bool is_log = node.name() == "LogSoftmax";
  node.Set(Map({is_log ? shifted : powers, Sum(powers, last).Reshape(kept)},
               node.dtype(), [&](ScalarRange x) {
                 return is_log ? x[0] - Math("log", x[1]) : x[0] / x[1];
               }));
}

void L2Loss(Node& node) {
  const Tensor halves = Map(node[0], WorkingType(node.dtype()),
                            [](ScalarRange x) { return x[0] * x[0] * 0.5; });
  node.Set(Sum(halves, llvm::to_vector(llvm::seq<int64_t>(halves.rank()))));
}

constexpr Lowering kLowerings[] = {
    {"Sum", Reduction<Sum>},
    {"Mean", Reduction<Mean>},
    {"Prod", Reduction<Multiply>},
    {"Any Max", Reduction<Largest>},
    {"All Min", Reduction<Smallest>},
    {"EuclideanNorm", Reduction<Norm>},
    {"ArgMax ArgMin", ArgReduce},
    {"TopK TopKV2", TopK},
    {"Cumprod Cumsum", Scan},
    {"LogSoftmax Softmax", Softmax},
    {"L2Loss", L2Loss},
};

}  // namespace

Family ReductionLowerings() { return {"Reductions", kLowerings}; }

}  // namespace graphlift::linalg
