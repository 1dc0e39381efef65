// Rectangular parts of a tensor, and how a checkpoint spells them.

#ifndef GRAPHLIFT_PROTO_CHECKPOINT_SLICE_H_
#define GRAPHLIFT_PROTO_CHECKPOINT_SLICE_H_

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "graphlift/proto/checkpoint.pb.h"
#include "graphlift/proto/tensor.pb.h"
#include "proto/tensor/tensor_values.h"

namespace graphlift {

struct Extent {
  int64_t start;
  int64_t length;

  auto operator<=>(const Extent&) const = default;
};

// An extent for each dimension of a tensor.
using Box = std::vector<Extent>;

// These fail unless `shape` is fully known, and the box lies within it.
absl::StatusOr<Box> WholeBox(const proto::TensorShapeProto& shape);
absl::StatusOr<Box> BoxOfSlice(const proto::TensorSliceProto& slice,
                               const proto::TensorShapeProto& shape);
// `text` is a restore op's: empty for the whole, or like "6 4 3,3:-".
absl::StatusOr<Box> ParseSlice(std::string_view text,
                               const proto::TensorShapeProto& shape);

proto::TensorShapeProto ShapeOf(const Box& box);
bool Overlap(const Box& one, const Box& other);

// The key under which a slice of the tensor `key` is stored.
std::string SliceKey(std::string_view key,
                     const proto::TensorSliceProto& slice);
inline bool IsSliceKey(std::string_view key) { return key.starts_with('\0'); }

// A part of a tensor, with all its elements stored.
struct Piece {
  const Box* box;
  const TensorValues* values;
};

// The elements of `wanted`. Each piece overlaps it, and together they must
// cover it exactly once. Numbers that follow one another in one piece are
// shared with it.
absl::StatusOr<TensorValues> Assemble(proto::DataType dtype, const Box& wanted,
                                      absl::Span<const Piece> pieces);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_CHECKPOINT_SLICE_H_
