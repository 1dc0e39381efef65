// A tensor's elements as a checkpoint's shard holds them.

#ifndef GRAPHLIFT_PROTO_CHECKPOINT_STORED_VALUES_H_
#define GRAPHLIFT_PROTO_CHECKPOINT_STORED_VALUES_H_

#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "graphlift/proto/tensor.pb.h"
#include "proto/tensor/tensor_values.h"

namespace graphlift {

struct StoredValues {
  proto::DataType dtype;
  int64_t count;
  absl::Cord bytes;   // Flat.
  uint32_t checksum;  // Masked.
  std::endian byte_order;
};

// Fails unless `dtype` is that of numbers, strings or variants.
absl::Status CheckStorable(proto::DataType dtype);

// Checks and decodes. Little-endian numbers share `stored.bytes`.
absl::StatusOr<TensorValues> DecodeStoredValues(const StoredValues& stored);

// How many bytes `EncodeStoredValues` writes, or nothing if that overflows.
std::optional<int64_t> StoredSize(const TensorValues& values);

// Takes the next bytes of a shard.
using ShardSink = absl::FunctionRef<absl::Status(std::string_view)>;

// Writes every element, and returns their masked checksum.
absl::StatusOr<uint32_t> EncodeStoredValues(const TensorValues& values,
                                            ShardSink write);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_CHECKPOINT_STORED_VALUES_H_
