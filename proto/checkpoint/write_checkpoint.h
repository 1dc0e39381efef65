// Writes a checkpoint as an index and one shard. Tensors may come in any order.
// None is copied, and no splat is expanded in memory.

#ifndef GRAPHLIFT_PROTO_CHECKPOINT_WRITE_CHECKPOINT_H_
#define GRAPHLIFT_PROTO_CHECKPOINT_WRITE_CHECKPOINT_H_

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "proto/checkpoint/checkpoint.h"
#include "proto/checkpoint/stored_values.h"

namespace graphlift {

// Fails unless the values are whole elements of the type, and fit the shape.
absl::Status CheckValuesFit(const CheckpointTensor& tensor);

// Fails for tensors that no checkpoint can hold, alone or together.
absl::Status CheckWritable(absl::Span<const CheckpointTensor> tensors);

// Streams the shard to `write_shard`, and returns the index.
absl::StatusOr<std::string> EncodeCheckpoint(
    absl::Span<const CheckpointTensor> tensors, ShardSink write_shard);

struct WriteCheckpointOptions {
  // For a folder that will be moved: messages name this prefix instead.
  std::string shown_prefix;
};

// Makes the prefix's folder if it is missing. Neither file appears before both
// are written, and then the other shards of an earlier checkpoint are removed.
absl::Status WriteCheckpoint(absl::Span<const CheckpointTensor> tensors,
                             const std::string& prefix,
                             const WriteCheckpointOptions& options = {});

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_CHECKPOINT_WRITE_CHECKPOINT_H_
