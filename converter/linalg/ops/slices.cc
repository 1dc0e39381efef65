// Ops that cut tensors apart, or join them.

#include "converter/linalg/lowering.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/shapes/strided_slice.h"

namespace graphlift::linalg {
namespace {

using ::graphlift::shapes::SliceAxis;

void Concatenate(Node& node) {
  const bool is_axis_last = node.name() == "ConcatV2";
  const llvm::ArrayRef<Tensor> parts =
      is_axis_last ? node.inputs().drop_back() : node.inputs().drop_front();
  if (const auto axis = node.KnownAxis(is_axis_last ? -1 : 0, parts[0].rank()))
    node.Set(Concat(parts, *axis));
}

void Pack(Node& node) {
  const int axis = node.Axis(node.Int("axis"), node[0].rank() + 1);
  Tensors parts;
  Scalars elements;
  for (const Tensor& part : node.inputs()) {
    Scalars sizes = part.sizes;
    sizes.insert(sizes.begin() + axis, node.emitter.Index(1));
    part.rank() == 0 ? elements.push_back(part.At())
                     : parts.push_back(part.Reshape(sizes));
  }
  node.Set(parts.empty()
               ? Tensor::FromElements(node.emitter,
                                      node.emitter.Index(elements.size()),
                                      elements, node.dtype())
               : Concat(parts, axis));
}

void Unpack(Node& node) {
  Emitter& emitter = node.emitter;
  const Tensor& input = node[0];
  const int axis = node.Axis(node.Int("axis"), input.rank());
  emitter.Same(input.size(axis), emitter.Index(node.results.size()));
  Scalars sizes = input.sizes;
  sizes.erase(sizes.begin() + axis);
  for (int i = 0; i < std::ssize(node.results); ++i)
    node.Set(
        input.Slice(axis, emitter.Index(i), emitter.Index(1)).Reshape(sizes),
        i);
}

void Cut(Node& node, const Tensor& input, int axis, ScalarRange counts) {
  Scalar total = node.emitter.Index(0);
  Scalars offsets;
  for (const Scalar& count : counts) {
    node.emitter.Assert(count >= 0, "a size is negative");
    offsets.push_back(std::exchange(total, total + count));
  }
  node.emitter.Same(total, input.size(axis));
  for (const auto [i, offset, count] : llvm::enumerate(offsets, counts))
    node.Set(input.Slice(axis, offset, count), i);
}

void Split(Node& node) {
  const size_t count = node.results.size();
  if (const auto axis = node.KnownAxis(0, node[1].rank()))
    Cut(node, node[1], *axis, Scalars(count, node[1].size(*axis) / count));
}

void SplitV(Node& node) {
  const std::optional<int> axis = node.KnownAxis(2, node[0].rank());
  Scalars counts = node.Indices(1);
  if (!node.ok()) return;
  Scalar rest = node[0].size(*axis);
  for (const Scalar& count : counts) rest = rest - Max(count, 0);
  for (Scalar& count : counts) count = Select(Equal(count, -1), rest, count);
  Cut(node, node[0], *axis, counts);
}

void Slice(Node& node) {
  const Scalars offsets = node.Indices(1);
  Scalars counts = node.Indices(2);
  for (auto [count, offset, size] : llvm::zip(counts, offsets, node[0].sizes)) {
    if (offset.Is(0) && (count.Is(-1) || count.Is(size))) {
      count = size;
      continue;
    }
    count = Select(Equal(count, -1), size - offset, count);
    node.emitter.Assert((offset >= 0) & (count >= 0) & (offset + count <= size),
                        "the slice lies outside the input");
  }
  if (node.ok()) node.Set(node[0].Slice(offsets, counts));
}

void StridedSlice(Node& node) {
  Emitter& emitter = node.emitter;
  const Tensor& input = node[0];
  const auto plan = shapes::PlanStridedSlice(node, node.shape(0));
  const Scalars begin = node.Indices(1), end = node.Indices(2),
                steps = node.Indices(3);
  if (!plan || !node.ok()) return node.GiveUp("it has too many indices");
  Scalars offsets, counts, strides, sizes;
  for (const SliceAxis& slice : *plan) {
    if (slice.kind == SliceAxis::Kind::kNew) {
      sizes.push_back(emitter.Index(1));
      continue;
    }
    const Scalar size = input.size(slice.axis);
    const auto from_start = [&](Scalar position) {
      return Select(position < 0, position + size, position);
    };
    if (slice.kind == SliceAxis::Kind::kIndex) {
      offsets.push_back(emitter.Within(from_start(begin[*slice.entry]), size));
      counts.push_back(emitter.Index(1));
      strides.push_back(emitter.Index(1));
      continue;
    }
    const Scalar stride = slice.entry ? steps[*slice.entry] : emitter.Index(1);
    emitter.Assert(NotEqual(stride, 0), "a stride is 0");
    const Scalar edge = Select(stride > 0, 0, -1);
    const auto bound = [&](Scalar position) {
      return Clamp(from_start(position), edge, size + edge);
    };
    const Scalar first =
        node.symbols()
            .Find(slice.first)
            .value_or(slice.has_begin ? bound(begin[*slice.entry])
                                      : Select(stride > 0, 0, size - 1));
    const Scalar last =
        slice.has_end ? bound(end[*slice.entry]) : Select(stride > 0, size, -1);
    offsets.push_back(first);
    counts.push_back(node.symbols()
                         .Find(slice.count)
                         .value_or(Max(CeilDivide(last - first, stride), 0)));
    strides.push_back(stride);
    sizes.push_back(counts.back());
  }
  const bool is_forward = llvm::all_of(
      strides, [](const Scalar& stride) { return stride.constant() > 0; });
  const Tensor picked =
      is_forward ? input.Slice(offsets, counts, strides)
                 : Generate(emitter, counts, node.dtype(), [&](Scalars index) {
                     for (auto [at, offset, stride] :
                          llvm::zip(index, offsets, strides))
                       at = offset + at * stride;
                     return input.At(index);
                   });
  node.Set(picked.Reshape(sizes));
}

constexpr Lowering kLowerings[] = {
    {"Concat ConcatV2", Concatenate},
    {"Pack", Pack},
    {"Unpack", Unpack},
    {"Split", Split},
    {"SplitV", SplitV},
    {"Slice", Slice},
    {"StridedSlice", StridedSlice},
};

}  // namespace

Family SliceLowerings() { return {"Slices", kLowerings}; }

}  // namespace graphlift::linalg
