// Ops that read or write at indices which a tensor holds.

#include "converter/linalg/lowering.h"
#include "llvm/ADT/STLExtras.h"

namespace graphlift::linalg {
namespace {

void Gather(Node& node) {
  const Tensor &source = node[0], &indices = node[1];
  const std::optional<int> axis =
      node.num_inputs() == 3 ? node.KnownAxis(2, source.rank()) : 0;
  if (!axis) return;
  int64_t batches = node.Declares("batch_dims") ? node.Int("batch_dims") : 0;
  if (batches < 0) batches += indices.rank();
  for (int i = 0; i < batches; ++i)
    node.emitter.Same(source.size(i), indices.size(i));
  const ScalarRange all = source.sizes,
                    picked = ScalarRange(indices.sizes).drop_front(batches);
  node.Set(Generate(
      node.emitter, all.take_front(*axis) + picked + all.drop_front(*axis + 1),
      node.dtype(), [&](const Scalars& index) {
        const ScalarRange at = index;
        const Scalar position =
            indices.At(at.take_front(batches) + at.slice(*axis, picked.size()))
                .ToIndex();
        return source.At(at.take_front(*axis) +
                         node.emitter.Within(position, source.size(*axis)) +
                         at.drop_front(*axis + picked.size()));
      }));
}

// The position that the vector of `indices` at `at` stands for.
struct Position {
  Position(const Tensor& indices, ScalarRange at, ScalarRange sizes)
      : is_inside(indices.emitter->Number(1, proto::DT_BOOL)) {
    for (int i = 0; i < *indices.size(-1).constant(); ++i) {
      const Scalar stated =
          indices.At(at + indices.emitter->Index(i)).ToIndex();
      index.push_back(Clamp(stated, 0, sizes[i] - 1));
      is_inside = is_inside & (stated >= 0) & (stated < sizes[i]);
    }
  }

  // Unless the node is to ignore such an index.
  void Assert(Node& node) const {
    if (node.Text("bad_indices_policy") != "IGNORE")
      node.emitter.Assert(is_inside, "an index is out of range");
  }

  Scalars index;  // Moved into the sizes.
  Scalar is_inside;
};

void GatherNd(Node& node) {
  const Tensor &source = node[0], &indices = node[1];
  const ScalarRange outer = ScalarRange(indices.sizes).drop_back();
  const Scalars sizes =
      outer +
      ScalarRange(source.sizes).drop_front(*indices.size(-1).constant());
  node.Set(Generate(node.emitter, sizes, node.dtype(), [&](const Scalars& at) {
    const Position position(indices, ScalarRange(at).take_front(outer.size()),
                            source.sizes);
    position.Assert(node);
    node.emitter.Assert(source.Count() > 0, "it gathers from an empty tensor");
    return Select(
        position.is_inside,
        source.At(position.index + ScalarRange(at).drop_front(outer.size())),
        0);
  }));
}

// How the op's name says that an update meets what is there.
Scalar Combine(llvm::StringRef op, Scalar old, Scalar update) {
  if (op.ends_with("Update")) return update;
  if (op.ends_with("Max")) return Max(old, update);
  if (op.ends_with("Min")) return Min(old, update);
  if (op.ends_with("Prod")) return old * update;
  if (op.ends_with("Sub")) return old - update;
  return old.type().isInteger(1) ? old | update : old + update;
}

// Updates one row after the other, since an index may repeat. `indices` is a
// matrix. `check` gets each position.
Tensor Scatter(Node& node, const Tensor& target, const Tensor& indices,
               const Tensor& updates,
               llvm::function_ref<void(const Position&)> check) {
  const Scalars sizes =
      indices.size(0) +
      ScalarRange(target.sizes).drop_front(*indices.size(1).constant());
  node.emitter.Same(updates.Count(), Product(node.emitter, sizes));
  const Tensor rows = updates.Reshape(sizes);
  // Without elements, no position lies inside.
  const Scalar count = Select(target.Count() > 0, indices.size(0), 0);
  return Repeat(count, target, [&](Scalar row, const Tensors& done) {
    const Position position(indices, row, target.sizes);
    check(position);
    return Tensors{done[0].WithRow(
        position.index, Map({done[0].Row(position.index), rows.Row(row)},
                            target.dtype, [&](ScalarRange x) {
                              return Select(position.is_inside,
                                            Combine(node.name(), x[0], x[1]),
                                            x[0]);
                            }))};
  })[0];
}

void ScatterNd(Node& node) {
  if ((node.name().ends_with("Max") || node.name().ends_with("Min")) &&
      node.emitter.Number(0, node.dtype()).is_complex()) {
    return node.GiveUp("complex numbers have no order");
  }
  const int first = node.name() == "ScatterNd" ? 0 : 1;
  const Tensor& indices = node[first];
  const Scalars sizes = first == 0 ? node.Indices(2) : node[0].sizes;
  // A vector of indices stands for a column.
  const Scalar depth =
      indices.rank() > 1 ? indices.size(-1) : node.emitter.Index(1);
  if (!node.ok() || !depth.constant() || *depth.constant() > std::ssize(sizes))
    return node.GiveUp("the length of an index is not known, or too large");
  const Scalar count =
      Product(node.emitter,
              ScalarRange(indices.sizes).drop_back(indices.rank() > 1 ? 1 : 0));
  node.Set(Scatter(
      node,
      first == 0 ? Tensor::Zeros(node.emitter, sizes, node.dtype()) : node[0],
      indices.Reshape({count, depth}), node[first + 1],
      [&](const Position& position) { position.Assert(node); }));
}

void Segments(Node& node) {
  Emitter& emitter = node.emitter;
  const Tensor &data = node[0], &segments = node[1];
  const llvm::StringRef op = node.name();
  Scalar start = emitter.Number(op.ends_with("Prod") ? 1 : 0, data.dtype);
  if (op.ends_with("Max") || op.ends_with("Min")) {
    start = op.ends_with("Max") ? emitter.Lowest(data.dtype)
                                : emitter.Highest(data.dtype);
    if (start.is_float()) {
      // An empty segment gets the type's last finite number.
      const auto type = llvm::cast<mlir::FloatType>(start.type());
      start.value = emitter.Constant(mlir::FloatAttr::get(
          type,
          llvm::APFloat::getLargest(mlir::FloatType(type).getFloatSemantics(),
                                    op.ends_with("Max"))));
    }
  }
  const Scalar count = node.Index(2);
  emitter.Assert(count >= 0, "the number of segments is negative");
  const Tensor ids = segments.Reshape({segments.Count(), emitter.Index(1)});
  // A negative id drops its row.
  const Tensor checked = Map(ids, ids.dtype, [&](ScalarRange x) {
    emitter.Assert(x[0].ToIndex() < count, "a segment is out of range");
    return x[0];
  });
  node.Set(
      Scatter(node,
              Tensor::Filled(
                  count + ScalarRange(data.sizes).drop_front(segments.rank()),
                  start, data.dtype),
              checked, data, [](const Position&) {}));
}

// `DenseBincount` counts each row of a matrix apart. No weights stand for ones.
void CountBins(Node& node) {
  Emitter& emitter = node.emitter;
  const Scalar zero = emitter.Index(0), one = emitter.Index(1);
  const Scalar bins = node.Index(1), count = node[0].Count();
  const bool has_rows = node.facts().shape.rank() == 2;
  const bool is_binary = node.Flag("binary_output");
  const Tensor values = node[0].Reshape(count);
  const Scalar given = node[2].Count();
  emitter.Assert(bins >= 0, "the number of bins is negative");
  const Scalar fits = Equal(given, 0) | Equal(given, count);
  if (!node.Require(!fits.Is(0), "its weights do not fit its input")) return;
  emitter.Assert(fits, "its weights do not fit its input");
  const Tensor weights =
      is_binary ? Tensor::Filled(count, one, node.dtype())
                : node[2].Reshape(given).Pad(zero, Max(count - given, 0), one);
  const Tensor positions = Generate(
      emitter, {count, emitter.Index(2)}, proto::DT_INT64, [&](Scalars at) {
        const Scalar value = values.At(at[0]).ToIndex();
        emitter.Assert(value >= 0, "a value is negative");
        return Select(Equal(at[1], 1), value,
                      has_rows ? at[0] / Max(node[0].size(1), 1) : zero);
      });
  Tensor sums =
      Scatter(node,
              Tensor::Zeros(emitter, {has_rows ? node[0].size(0) : one, bins},
                            node.dtype()),
              positions, weights, [](const Position&) {});
  if (is_binary)
    sums = Map(sums, sums.dtype, [](ScalarRange x) { return Min(x[0], 1); });
  node.Set(has_rows ? sums : sums.Reshape(bins));
}

void OneHot(Node& node) {
  const Tensor& indices = node[0];
  const int axis = node.Axis(node.Int("axis"), indices.rank() + 1);
  const Scalar on = node.Element(2), off = node.Element(3);
  Scalars sizes = indices.sizes;
  node.emitter.Assert(*sizes.insert(sizes.begin() + axis, node.Index(1)) >= 0,
                      "its depth is negative");
  node.Set(Generate(node.emitter, sizes, node.dtype(), [&](Scalars at) {
    const Scalar position = at[axis];
    at.erase(at.begin() + axis);
    return Select(Equal(indices.At(at).ToIndex(), position), on, off);
  }));
}

constexpr Lowering kLowerings[] = {
    {"Gather GatherV2", Gather},
    {"GatherNd", GatherNd},
    {"ScatterNd TensorScatterAdd TensorScatterMax TensorScatterMin "
     "TensorScatterSub TensorScatterUpdate",
     ScatterNd},
    {"UnsortedSegmentMax UnsortedSegmentMin UnsortedSegmentProd "
     "UnsortedSegmentSum",
     Segments},
    {"Bincount DenseBincount", CountBins},
    {"OneHot", OneHot},
};

}  // namespace

Family GatherLowerings() { return {"Gathers and scatters", kLowerings}; }

}  // namespace graphlift::linalg
