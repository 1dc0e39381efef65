// Reads a checkpoint: files in TensorFlow's V2 format, the tensor bundle, or
// tensors in memory.

#ifndef GRAPHLIFT_PROTO_CHECKPOINT_CHECKPOINT_H_
#define GRAPHLIFT_PROTO_CHECKPOINT_CHECKPOINT_H_

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "graphlift/proto/tensor.pb.h"
#include "proto/tensor/tensor_values.h"

namespace graphlift {

// TensorFlow 2 stores the objects that own the other keys under this one.
inline constexpr std::string_view kObjectGraphKey =
    "_CHECKPOINTABLE_OBJECT_GRAPH";

struct CheckpointEntry {
  std::string key;
  proto::DataType dtype = proto::DT_INVALID;
  proto::TensorShapeProto shape;
};

// For DT_VARIANT, `values.strings` holds each element's serialized
// VariantTensorDataProto.
struct CheckpointTensor {
  std::string key;
  proto::TensorShapeProto shape;
  TensorValues values;
};

struct CheckpointStore;

// Copies are cheap, and any number of threads may read at once.
class Checkpoint {
 public:
  // Gives the bytes of a file as a flat cord.
  using FileLoader =
      std::function<absl::StatusOr<absl::Cord>(const std::string& path)>;

  // Reads the index only. `FindCheckpoint` gives the prefix for other paths.
  static absl::StatusOr<Checkpoint> Open(const std::string& prefix);
  static absl::StatusOr<Checkpoint> Open(const std::string& prefix,
                                         FileLoader load);

  // Fails for tensors that could not be written. Messages name `place`.
  static absl::StatusOr<Checkpoint> FromTensors(
      std::vector<CheckpointTensor> tensors, std::string place);

  // The file that messages name: the index, or the source of the tensors.
  const std::string& place() const;
  // Zero for tensors in memory.
  int shard_count() const;

  // In the order of their keys, with a partitioned variable as one.
  const std::vector<CheckpointEntry>& entries() const;
  // Null if there is no such key.
  const CheckpointEntry* Find(std::string_view key) const;

  // The tensor under `key`, or the part that a restore op's `slice` names. One
  // from a file has every element stored. Numbers share the mapped shard and
  // keep it alive, unless they are big-endian or do not lie there in one run.
  // An error names the file and the key, and `Within` can add the variable.
  absl::StatusOr<CheckpointTensor> Read(std::string_view key,
                                        std::string_view slice = {}) const;
  absl::StatusOr<std::vector<CheckpointTensor>> ReadAll() const;

 private:
  explicit Checkpoint(std::shared_ptr<const CheckpointStore> store)
      : store_(std::move(store)) {}

  std::shared_ptr<const CheckpointStore> store_;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_CHECKPOINT_CHECKPOINT_H_
