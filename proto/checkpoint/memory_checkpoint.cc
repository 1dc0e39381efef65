// A checkpoint whose tensors are in memory.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "proto/base/status.h"
#include "proto/checkpoint/checkpoint.h"
#include "proto/checkpoint/checkpoint_store.h"
#include "proto/checkpoint/slice.h"
#include "proto/checkpoint/write_checkpoint.h"
#include "proto/tensor/dtype.h"

namespace graphlift {
namespace {

class MemoryStore : public CheckpointStore {
 public:
  // `tensors` are in the order of their keys.
  MemoryStore(std::vector<CheckpointTensor> tensors, std::string source)
      : tensors_(std::move(tensors)) {
    place = std::move(source);
    for (const CheckpointTensor& tensor : tensors_)
      entries.push_back({tensor.key, tensor.values.dtype, tensor.shape});
  }

  absl::StatusOr<CheckpointTensor> Read(std::string_view key,
                                        std::string_view slice) const override {
    const auto whole =
        std::ranges::lower_bound(tensors_, key, {}, &CheckpointTensor::key);
    if (whole == tensors_.end() || whole->key != key) return NoSuchKey();
    ASSIGN_OR_RETURN(const Box all, WholeBox(whole->shape));
    ASSIGN_OR_RETURN(const Box wanted, ParseSlice(slice, whole->shape));
    if (wanted == all) return *whole;

    const TensorValues& values = whole->values;
    CheckpointTensor part = {
        whole->key, ShapeOf(wanted), {.dtype = values.dtype}};
    const int64_t count = *CountElements(part.shape);
    if (count == 0) return part;
    if (values.CountStored() == 1) {
      part.values = values;
      part.values.count = count;
      return part;
    }
    if (values.CountStored() != values.count) {
      return Invalid(
          "a slice is taken of it, so it must list one element or all");
    }
    ASSIGN_OR_RETURN(part.values,
                     Assemble(values.dtype, wanted, {{&all, &values}}));
    return part;
  }

 private:
  const std::vector<CheckpointTensor> tensors_;
};

}  // namespace

absl::StatusOr<Checkpoint> Checkpoint::FromTensors(
    std::vector<CheckpointTensor> tensors, std::string place) {
  RETURN_IF_ERROR(CheckWritable(tensors));
  std::ranges::sort(tensors, {}, &CheckpointTensor::key);
  return Checkpoint(
      std::make_shared<MemoryStore>(std::move(tensors), std::move(place)));
}

}  // namespace graphlift
