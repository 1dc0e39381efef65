// Ops that give the same elements another shape or order.

#include "converter/linalg/ops/layout.h"

#include "converter/linalg/lowering.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/shapes/window.h"

namespace graphlift::linalg {
namespace {

// Its output's sizes are those of its input, and ones.
void Regroup(Node& node) {
  if (node.num_inputs() == 2 && !node.Known(1)) return;
  for (const int64_t axis : node.Ints("squeeze_dims"))
    node.emitter.Same(node[0].size(axis), node.emitter.Index(1));
  node.Set(node[0].Reshape(*node.symbols().Find(node.facts().shape)));
}

void Transpose(Node& node) {
  std::optional<Axes> order = node.Known(1);
  if (!order) return;
  for (int64_t& axis : *order) axis = node.Axis(axis, node[0].rank());
  if (!node.Require(
          std::ranges::is_permutation(
              *order, llvm::to_vector(llvm::seq<int64_t>(node[0].rank()))),
          "it names an axis twice")) {
    return;
  }
  const Tensor result = node[0].Transpose(*order);
  node.Set(node.name() == "Transpose"
               ? result
               : Map(result, node.dtype(),
                     [](ScalarRange x) { return Conjugate(x[0]); }));
}

// Each element comes from the index at which `from` has moved each position.
void Rearrange(Node& node, ScalarRange sizes,
               llvm::function_ref<Scalar(int axis, Scalar at)> from) {
  node.Set(Generate(node.emitter, sizes, node.dtype(), [&](Scalars index) {
    for (auto [axis, at] : llvm::enumerate(index)) at = from(axis, at);
    return node[0].At(index);
  }));
}

void Tile(Node& node) {
  const Tensor& input = node[0];
  Scalars apart, wide, sizes;
  for (const auto [times, size] : llvm::zip(node.Indices(1), input.sizes)) {
    node.emitter.Assert(times >= 0, "a multiple is negative");
    apart.append({node.emitter.Index(1), size});
    wide.append({times, size});
    sizes.push_back(times * size);
  }
  if (node.ok())
    node.Set(input.Reshape(apart).BroadcastTo(wide).Reshape(sizes));
}

void Reverse(Node& node) {
  std::optional<Axes> axes = node.Known(1);
  if (!axes) return;
  for (int64_t& axis : *axes) axis = node.Axis(axis, node[0].rank());
  Rearrange(node, node[0].sizes, [&](int axis, Scalar at) {
    return llvm::is_contained(*axes, axis) ? node[0].size(axis) - 1 - at : at;
  });
}

void ReverseSequence(Node& node) {
  const Tensor& input = node[0];
  const int axis = node.Axis(node.Int("seq_dim"), input.rank());
  const int batch = node.Axis(node.Int("batch_dim"), input.rank());
  if (!node.Require(node[1].rank() == 1, "its lengths must be a vector") ||
      !node.ok())
    return;
  const Tensor lengths = node[1].Conform(input.size(batch));
  node.Set(Generate(node.emitter, input.sizes, node.dtype(), [&](Scalars at) {
    const Scalar length = node.emitter.Within(lengths.At(at[batch]).ToIndex(),
                                              input.size(axis) + 1);
    at[axis] = Select(at[axis] < length, length - 1 - at[axis], at[axis]);
    return input.At(at);
  }));
}

void Roll(Node& node) {
  const Tensor& input = node[0];
  const std::optional<Axes> axes = node.Known(2);
  const Scalars shifts = node.Indices(1);
  if (!axes || !node.Require(shifts.size() == axes->size() && input.rank() > 0,
                             "it needs a shift for each axis"))
    return;
  Scalars totals(input.rank(), node.emitter.Index(0));
  for (const auto [axis, shift] : llvm::zip(*axes, shifts)) {
    Scalar& total = totals[node.Axis(axis, input.rank())];
    total = total + shift;
  }
  Rearrange(node, input.sizes, [&](int axis, Scalar at) {
    const Scalar size = Max(input.size(axis), 1);
    return totals[axis].Is(0) ? at : (at + size - totals[axis] % size) % size;
  });
}

// An input of pairs, with none for the axes before `first` and after them.
std::pair<Scalars, Scalars> Margins(Node& node, int position, int rank,
                                    int first = 0) {
  Scalars before(rank, node.emitter.Index(0)), after = before;
  for (const auto [i, margin] : llvm::enumerate(node.Indices(position))) {
    node.emitter.Assert(margin >= 0, "a margin is negative");
    (i % 2 == 0 ? before : after)[first + i / 2] = margin;
  }
  return {before, after};
}

void Pad(Node& node) {
  const auto [before, after] = Margins(node, 1, node[0].rank());
  node.Set(node[0].Pad(
      before, after,
      node.num_inputs() == 3 ? node.Element(2) : node.emitter.Index(0)));
}

void MirrorPad(Node& node) {
  const Tensor& input = node[0];
  const auto [before, after] = Margins(node, 1, input.rank());
  const int edge =
      node.Text("mode") == "SYMMETRIC" ? 1 : 0;  // Whether it repeats.
  Scalars sizes;
  for (const auto [size, low, high] : llvm::zip(input.sizes, before, after)) {
    node.emitter.Assert(Max(low, high) < Max(size + edge, 1),
                        "a margin is wider than the input");
    sizes.push_back(size + low + high);
  }
  Rearrange(node, sizes, [&](int axis, Scalar at) {
    if (before[axis].Is(0) && after[axis].Is(0)) return at;
    const Scalar inner = at - before[axis], size = input.size(axis);
    return Select(inner < 0, -inner - edge,
                  Select(inner < size, inner, size * 2 - 2 + edge - inner));
  });
}

Scalar DivideEvenly(Scalar whole, Scalar parts) {
  whole.emitter->Assert((parts > 0) & Equal(whole % Max(parts, 1), 0),
                        "a size is no multiple of its block");
  return whole / Max(parts, 1);
}

void MoveBlocks(Node& node) {
  const int axis = shapes::ImageFormat::Of(node, 4).channel_axis();
  const Tensor image = node[0].MoveAxis(axis, 3);
  const Scalar block = node.emitter.Index(node.Int("block_size"));
  const Scalar batch = image.size(0), height = image.size(1),
               width = image.size(2), depth = image.size(3);
  Scalars apart, sizes;
  if (node.name() == "SpaceToDepth") {
    sizes = {batch, DivideEvenly(height, block), DivideEvenly(width, block),
             depth * block * block};
    apart = {batch, sizes[1], block, sizes[2], block, depth};
  } else {
    sizes = {batch, height * block, width * block,
             DivideEvenly(depth, block * block)};
    apart = {batch, height, width, block, block, sizes[3]};
  }
  node.Set(image.Reshape(apart)
               .Transpose({0, 1, 3, 2, 4, 5})
               .Reshape(sizes)
               .MoveAxis(3, axis));
}

Scalars Blocks(Node& node) {
  return node.num_inputs() == 3
             ? node.Indices(1)
             : Scalars(2, node.emitter.Index(node.Int("block_size")));
}

// From [batch, size / block, block, ..., rest] to [blocks, batch, sizes, rest].
Axes BlocksFirst(int blocks, int rank) {
  Axes order;
  for (int i = 0; i < blocks; ++i) order.push_back(2 * i + 2);
  order.push_back(0);
  for (int i = 0; i < blocks; ++i) order.push_back(2 * i + 1);
  llvm::append_range(order, llvm::seq<int64_t>(2 * blocks + 1, rank + blocks));
  return order;
}

void SpaceToBatch(Node& node) {
  const Scalars blocks = Blocks(node);
  const auto [before, after] = Margins(node, -1, node[0].rank(), 1);
  if (!node.ok()) return;
  const Tensor padded = node[0].Pad(before, after, node.emitter.Index(0));
  Scalars apart = {padded.size(0)},
          sizes = {padded.size(0) * Product(node.emitter, blocks)};
  for (const auto [i, block] : llvm::enumerate(blocks)) {
    sizes.push_back(DivideEvenly(padded.size(i + 1), block));
    apart.append({sizes.back(), block});
  }
  const ScalarRange rest = ScalarRange(padded.sizes).drop_front(sizes.size());
  node.Set(padded.Reshape(apart + rest)
               .Transpose(BlocksFirst(blocks.size(), padded.rank()))
               .Reshape(sizes + rest));
}

void BatchToSpace(Node& node) {
  const Tensor& input = node[0];
  const Scalars blocks = Blocks(node);
  const auto [before, after] = Margins(node, -1, input.rank(), 1);
  if (!node.ok()) return;
  Scalars sizes = input.sizes;
  sizes[0] = DivideEvenly(sizes[0], Product(node.emitter, blocks));
  const Tensor apart = input.Reshape(blocks + sizes);
  for (const auto [i, block] : llvm::enumerate(blocks))
    sizes[i + 1] = sizes[i + 1] * block;
  Axes order(apart.rank());
  for (const auto [to, from] :
       llvm::enumerate(BlocksFirst(blocks.size(), input.rank())))
    order[from] = to;
  const Tensor whole = apart.Transpose(order).Reshape(sizes);
  for (auto [size, low, high] : llvm::zip(sizes, before, after)) {
    size = size - low - high;
    if (!low.Is(0) || !high.Is(0))
      node.emitter.Assert(size >= 0, "it crops more than there is");
  }
  node.Set(whole.Slice(before, sizes));
}

void BandPart(Node& node) {
  const Tensor& input = node[0];
  if (!node.Require(input.rank() >= 2, "its input must have rank 2 or more"))
    return;
  const Scalar lower = node.Index(1), upper = node.Index(2);
  node.Set(Generate(node.emitter, input.sizes, node.dtype(), [&](Scalars at) {
    const Scalar above = at.back() - at[at.size() - 2];
    return Select(
        ((lower < 0) | (-above <= lower)) & ((upper < 0) | (above <= upper)),
        input.At(at), 0);
  }));
}

void Reinterpret(Node& node) {
  if (node.facts().shape.rank() != node[0].rank() ||
      node.emitter.Number(0, node.dtype()).is_complex() ||
      node.emitter.Number(0, node[0].dtype).is_complex()) {
    return node.GiveUp("only types of one width are lowered");
  }
  node.Set(Generate(node.emitter, node[0].sizes, node.dtype(),
                    [&](const Scalars& at) {
                      return Bitcast(node[0].At(at), node.dtype());
                    }));
}

constexpr Lowering kLowerings[] = {
    {"Reshape", Reshape},
    {"ExpandDims Squeeze", Regroup},
    {"EnsureShape",
     [](Node& node) {
       node.Set(node[0].Conform(*node.symbols().Find(node.facts().shape)));
     }},
    {"ConjugateTranspose Transpose", Transpose},
    {"BroadcastTo",
     [](Node& node) { node.Set(node[0].BroadcastTo(node.Indices(1))); }},
    {"Tile", Tile},
    {"ReverseV2", Reverse},
    {"ReverseSequence", ReverseSequence},
    {"Roll", Roll},
    {"Pad PadV2", Pad},
    {"MirrorPad", MirrorPad},
    {"DepthToSpace SpaceToDepth", MoveBlocks},
    {"SpaceToBatch SpaceToBatchND", SpaceToBatch},
    {"BatchToSpace BatchToSpaceND", BatchToSpace},
    {"MatrixBandPart", BandPart},
    {"Bitcast", Reinterpret},
};

}  // namespace

void Reshape(Node& node) {
  Emitter& emitter = node.emitter;
  const Tensor& input = node[0];
  Scalars sizes = node.Indices(1);
  if (!node.ok()) return;
  // With an empty axis in both shapes, the other axes decide what -1 means.
  Scalar others = emitter.Index(1),
         has_empty = emitter.Number(0, proto::DT_BOOL);
  for (const Scalar& size : sizes) {
    others = others * Max(size, 1);
    has_empty = has_empty | Equal(size, 0);
  }
  Scalar count = emitter.Index(1);
  for (const Scalar& size : input.sizes)
    count = count * Select(has_empty, Max(size, 1), size);
  const shapes::Sizes asked = *node.Values(1);
  for (auto [size, given, fact] :
       llvm::zip(sizes, asked, node.facts().shape.sizes())) {
    if (const std::optional<Scalar> known = node.symbols().Find(fact)) {
      if (given.is_unknown())
        emitter.Assert(Equal(size, -1) | Equal(size, *known),
                       "a size does not fit the input");
      size = *known;
    } else {
      emitter.Assert(size >= -1, "a size is negative");
      size = Select(Equal(size, -1), count / others, size);
    }
  }
  if (!node.shape(0).Count().Is(node.facts().shape.Count()))
    emitter.Same(input.Count(), Product(emitter, sizes));
  node.Set(input.Reshape(sizes));
}

Family LayoutLowerings() { return {"Layout", kLowerings}; }

}  // namespace graphlift::linalg
