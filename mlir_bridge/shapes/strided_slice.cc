#include "mlir_bridge/shapes/strided_slice.h"

#include <algorithm>

#include "llvm/ADT/bit.h"

namespace graphlift::shapes {
namespace {

// The masks have 32 bits.
constexpr int kMostEntries = 31;

// A negative position counts from the end, and one outside stops at the edge.
Size Clamp(Size position, Size size, int64_t stride) {
  if (stride > 0 && (position.Is(0) || position.Is(size))) return position;
  if (!position.is_known() || !size.is_known()) return Size();
  const int64_t edge = stride > 0 ? 0 : -1;
  return std::clamp(*position < 0 ? *position + *size : *position, edge,
                    *size + edge);
}

void MeasureRange(SliceAxis& slice, Size size, Size begin, Size end) {
  if (!slice.stride.is_known()) {
    slice.first = slice.count = Size();
    return;
  }
  const int64_t stride = *slice.stride;
  slice.first = slice.has_begin ? Clamp(begin, size, stride)
                : stride > 0    ? 0
                                : size - 1;
  const Size last = slice.has_end ? Clamp(end, size, stride)
                    : stride > 0  ? size
                                  : -1;
  const bool is_reversal = stride < 0 && !slice.has_begin && !slice.has_end;
  slice.count =
      CeilDivide(is_reversal ? size * -1 : last - slice.first, stride);
  if (*slice.count < 0) slice.count = 0;
}

void MeasureIndex(NodeView& node, SliceAxis& slice, Size size, Size begin) {
  node.Require(!slice.stride.is_known() || *slice.stride > 0,
               "an index needs a positive stride");
  slice.first = !begin.is_known() ? Size() : *begin < 0 ? begin + size : begin;
  node.Require(!slice.first.is_known() || !size.is_known() ||
                   (*slice.first >= 0 && *slice.first < *size),
               "there is no index ", *begin, " in the size ", *size);
}

}  // namespace

std::optional<std::vector<SliceAxis>> PlanStridedSlice(NodeView& node,
                                                       const Shape& input) {
  const Size length = node.Same(node.Same(node.Ranked(1, 1), node.Ranked(2, 1)),
                                node.Ranked(3, 1))[0];
  if (!node.ok() || !input.has_rank() || !length.is_known() ||
      *length > kMostEntries) {
    return std::nullopt;
  }
  const int entries = static_cast<int>(*length);
  const auto values = [&](int position) {
    return node.Values(position).value_or(Sizes(entries));
  };
  const Sizes begin = values(1), end = values(2), strides = values(3);
  const auto mask = [&](llvm::StringRef key) {
    return static_cast<uint32_t>(node.Int(key) & ((int64_t{1} << entries) - 1));
  };
  const uint32_t ellipsis = mask("ellipsis_mask");
  const uint32_t added = mask("new_axis_mask") & ~ellipsis;
  const uint32_t shrunk = mask("shrink_axis_mask");
  const uint32_t no_begin = mask("begin_mask"), no_end = mask("end_mask");
  // The axes that no entry names.
  const int whole = input.rank() - entries + llvm::popcount(added | ellipsis);
  if (!node.Require(llvm::popcount(ellipsis) <= 1, "it has two ellipses") ||
      !node.Require(whole >= 0, "it has more indices than the rank ",
                    input.rank())) {
    return std::nullopt;
  }

  std::vector<SliceAxis> plan;
  int axis = 0;
  const auto add_whole_axes = [&] {
    for (int i = 0; i < whole; ++i, ++axis)
      plan.push_back({.axis = axis, .count = input[axis]});
  };
  for (int entry = 0; entry < entries; ++entry) {
    const uint32_t bit = uint32_t{1} << entry;
    if (ellipsis & bit) {
      add_whole_axes();
      continue;
    }
    SliceAxis& slice = plan.emplace_back(SliceAxis::Kind::kNew);
    if (added & bit) continue;
    slice = {.kind = shrunk & bit ? SliceAxis::Kind::kIndex
                                  : SliceAxis::Kind::kRange,
             .axis = axis++,
             .entry = entry,
             .has_begin = !(no_begin & bit),
             .has_end = !(no_end & bit),
             .stride = strides[entry]};
    if (!node.Require(!slice.stride.Is(0), "a stride is 0"))
      return std::nullopt;
    if (slice.kind == SliceAxis::Kind::kIndex) {
      MeasureIndex(node, slice, input[slice.axis], begin[entry]);
    } else {
      MeasureRange(slice, input[slice.axis], begin[entry], end[entry]);
    }
  }
  if (ellipsis == 0) add_whole_axes();
  return node.ok() ? std::optional(plan) : std::nullopt;
}

}  // namespace graphlift::shapes
