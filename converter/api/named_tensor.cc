// Also `ReadCheckpoint` and `WriteCheckpoint`, of graphlift/weights.h.

#include "converter/api/named_tensor.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "proto/base/status.h"
#include "proto/checkpoint/checkpoint_files.h"
#include "proto/checkpoint/write_checkpoint.h"
#include "proto/tensor/dtype.h"

namespace graphlift {

NamedTensor ToNamedTensor(std::string name, const CheckpointTensor& stored) {
  NamedTensor tensor = {.name = std::move(name),
                        .dtype = stored.values.dtype,
                        .bytes = stored.values.bytes,
                        .strings = stored.values.strings};
  for (const auto& dim : stored.shape.dim()) tensor.shape.push_back(dim.size());
  return tensor;
}

CheckpointTensor ToCheckpointTensor(const NamedTensor& tensor) {
  CheckpointTensor stored = {.key = tensor.name};
  for (const int64_t size : tensor.shape)
    stored.shape.add_dim()->set_size(size);
  stored.values = {.dtype = tensor.dtype,
                   .count = CountElements(stored.shape).value_or(0),
                   .bytes = tensor.bytes,
                   .strings = tensor.strings};
  stored.values.bytes.Flatten();
  return stored;
}

absl::StatusOr<std::vector<NamedTensor>> ReadCheckpoint(
    const std::string& path) {
  ASSIGN_OR_RETURN(const std::string prefix, FindCheckpoint(path));
  ASSIGN_OR_RETURN(const Checkpoint checkpoint, Checkpoint::Open(prefix));
  ASSIGN_OR_RETURN(const auto all, checkpoint.ReadAll());
  std::vector<NamedTensor> tensors;
  for (const CheckpointTensor& stored : all)
    tensors.push_back(ToNamedTensor(stored.key, stored));
  return tensors;
}

absl::Status WriteCheckpoint(const std::vector<NamedTensor>& tensors,
                             const std::string& prefix) {
  std::vector<CheckpointTensor> stored;
  for (const NamedTensor& tensor : tensors)
    stored.push_back(ToCheckpointTensor(tensor));
  return WriteCheckpoint(stored, prefix);
}

}  // namespace graphlift
