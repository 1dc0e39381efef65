// Matrix products and Einsum, each as one `matmul` or `batch_matmul`.

#include "converter/linalg/lowering.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "mlir_bridge/shapes/contraction.h"

namespace graphlift::linalg {
namespace {

using Loops = llvm::SmallVector<int>;

// A tensor, and the loop that each of its axes belongs to.
struct Term {
  bool Has(int loop) const { return llvm::is_contained(loops, loop); }

  Tensor Ordered(const Loops& order) const {
    return tensor.Transpose(
        llvm::map_to_vector(order, [&](int loop) -> int64_t {
          return llvm::find(loops, loop) - loops.begin();
        }));
  }

  Tensor tensor;
  Loops loops;
};

Scalars SizesOf(const Loops& loops, ScalarRange sizes) {
  return llvm::map_to_vector<4>(loops, [&](int loop) { return sizes[loop]; });
}

// Gives each loop one axis of its full size. An axis that only broadcasts goes.
Term Tidy(const Term& term, ScalarRange sizes, const Loops& broadcast_loops) {
  Scalars full, left;
  Term tidy;
  for (const auto [loop, own] : llvm::zip(term.loops, term.tensor.sizes)) {
    const bool goes = own.Is(1) && !sizes[loop].Is(1) &&
                      llvm::is_contained(broadcast_loops, loop);
    full.push_back(goes ? own : sizes[loop]);
    if (goes) continue;
    left.push_back(sizes[loop]);
    tidy.loops.push_back(loop);
  }
  Scalars named = term.tensor.sizes;
  for (auto [size, loop] : llvm::zip(named, term.loops)) {
    if (!llvm::is_contained(broadcast_loops, loop)) size = sizes[loop];
  }
  tidy.tensor = term.tensor.WithSizes(named).BroadcastTo(full).Reshape(left);
  Term diagonal;
  for (const int loop : tidy.loops) {
    if (!diagonal.Has(loop)) diagonal.loops.push_back(loop);
  }
  if (diagonal.loops.size() == tidy.loops.size()) return tidy;
  diagonal.tensor = Generate(
      *term.tensor.emitter, SizesOf(diagonal.loops, sizes), term.tensor.dtype,
      [&](Scalars at) {
        return tidy.tensor.At(llvm::map_to_vector(tidy.loops, [&](int loop) {
          return at[llvm::find(diagonal.loops, loop) - diagonal.loops.begin()];
        }));
      });
  return diagonal;
}

// Sums over the loops that neither the output nor the other term has.
Term SumOwn(const Term& term, const Term& other, int output_rank) {
  Axes axes;
  Loops kept;
  for (const auto [axis, loop] : llvm::enumerate(term.loops))
    loop >= output_rank && !other.Has(loop) ? axes.push_back(axis)
                                            : kept.push_back(loop);
  return {Sum(term.tensor, axes), kept};
}

Term Multiply(const Term& left, const Term& right, ScalarRange sizes,
              int output_rank) {
  Emitter& emitter = *left.tensor.emitter;
  Loops batch, rows, columns, inner;
  for (const int loop : left.loops)
    (!right.Has(loop)     ? rows
     : loop < output_rank ? batch
                          : inner)
        .push_back(loop);
  llvm::copy_if(right.loops, std::back_inserter(columns),
                [&](int loop) { return !left.Has(loop); });
  const auto joined = [&](const Loops& first, const Loops& second) {
    return llvm::to_vector(
        llvm::concat<const int>(std::as_const(batch), first, second));
  };
  const auto count = [&](const Loops& loops) {
    return Product(emitter, SizesOf(loops, sizes));
  };
  const Scalars outer(batch.empty() ? 0 : 1, count(batch));
  const Scalar m = count(rows), k = count(inner), n = count(columns);
  const Tensor product = Named(
      batch.empty() ? "matmul" : "batch_matmul",
      {left.Ordered(joined(rows, inner)).Reshape(outer + Scalars{m, k}),
       right.Ordered(joined(inner, columns)).Reshape(outer + Scalars{k, n})},
      Tensor::Zeros(emitter, outer + Scalars{m, n}, left.tensor.dtype));
  const Loops loops = joined(rows, columns);
  return {product.Reshape(SizesOf(loops, sizes)), loops};
}

void Contract(Node& node) {
  const std::optional<shapes::Contraction> plan = shapes::Contraction::Of(node);
  if (!plan) return;
  Emitter& emitter = node.emitter;
  Scalars sizes(plan->loops.size());
  llvm::SmallVector<Term, 2> terms;
  for (const auto [input, loops] : llvm::enumerate(plan->inputs)) {
    Tensor tensor = node[input].To(WorkingType(node.dtype()));
    if (node.Flag(input == 0 ? "adj_x" : "adj_y") &&
        emitter.Number(0, tensor.dtype).is_complex())
      tensor = Map(tensor, tensor.dtype,
                   [](ScalarRange x) { return Conjugate(x[0]); });
    for (const auto [loop, own] : llvm::zip(loops, tensor.sizes)) {
      Scalar& size = sizes[loop];
      size = !size.value ? own
             : llvm::is_contained(plan->broadcast_loops, loop)
                 ? BroadcastSizes(emitter, {size, own})[0]
                 : emitter.Same(size, own);
    }
    terms.push_back({tensor, loops});
  }
  for (Term& term : terms) term = Tidy(term, sizes, plan->broadcast_loops);
  const int rank = plan->output_rank;
  const Term result =
      terms.size() == 1
          ? SumOwn(terms[0], {}, rank)
          : Multiply(SumOwn(terms[0], terms[1], rank),
                     SumOwn(terms[1], terms[0], rank), sizes, rank);
  node.Set(result.Ordered(llvm::to_vector(llvm::seq(rank))));
}

constexpr Lowering kLowerings[] = {
    {"BatchMatMul BatchMatMulV2 BatchMatMulV3 Einsum MatMul SparseMatMul",
     Contract},
};

}  // namespace

Family ContractionLowerings() { return {"Matrix products", kLowerings}; }

}  // namespace graphlift::linalg
