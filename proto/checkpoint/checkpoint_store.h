// What stands behind a `Checkpoint`: files, or tensors in memory.

#ifndef GRAPHLIFT_PROTO_CHECKPOINT_CHECKPOINT_STORE_H_
#define GRAPHLIFT_PROTO_CHECKPOINT_CHECKPOINT_STORE_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "proto/checkpoint/checkpoint.h"

namespace graphlift {

// The members are those of `Checkpoint`.
struct CheckpointStore {
  virtual ~CheckpointStore() = default;

  // An error names neither the key nor, unless it is a shard, the file.
  virtual absl::StatusOr<CheckpointTensor> Read(
      std::string_view key, std::string_view slice) const = 0;

  std::string place;
  std::vector<CheckpointEntry> entries;
  int shard_count = 0;
};

inline absl::Status NoSuchKey() {
  return absl::NotFoundError("the checkpoint has no such key");
}

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_CHECKPOINT_CHECKPOINT_STORE_H_
