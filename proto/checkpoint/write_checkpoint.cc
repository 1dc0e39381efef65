#include "proto/checkpoint/write_checkpoint.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "graphlift/proto/checkpoint.pb.h"
#include "proto/base/status.h"
#include "proto/checkpoint/checkpoint_files.h"
#include "proto/checkpoint/slice.h"
#include "proto/checkpoint/sorted_table.h"
#include "proto/os/descriptor.h"
#include "proto/os/interrupts.h"
#include "proto/os/output_file.h"
#include "proto/os/paths.h"
#include "proto/tensor/dtype.h"

namespace graphlift {
namespace {

struct PlacedTensor {
  const CheckpointTensor* tensor;
  int64_t offset = 0;
  int64_t size = 0;
};

struct Layout {
  std::vector<PlacedTensor> tensors;  // In the order of their keys.
  int64_t shard_size = 0;
};

absl::Status CheckTensor(const CheckpointTensor& tensor) {
  if (tensor.key.empty() || IsSliceKey(tensor.key)) {
    return Invalid("a key cannot be empty or begin with a zero byte");
  }
  return CheckValuesFit(tensor);
}

absl::StatusOr<Layout> LayOut(absl::Span<const CheckpointTensor> tensors) {
  Layout layout;
  for (const CheckpointTensor& tensor : tensors) {
    RETURN_IF_ERROR(Within(CheckTensor(tensor), "key", tensor.key));
    layout.tensors.push_back({&tensor});
  }
  const auto key_of = [](const PlacedTensor& placed) -> std::string_view {
    return placed.tensor->key;
  };
  std::ranges::sort(layout.tensors, {}, key_of);
  const auto twice = std::ranges::adjacent_find(layout.tensors, {}, key_of);
  if (twice != layout.tensors.end()) {
    return Invalid("two tensors have the key ", Quoted(key_of(*twice)));
  }
  for (PlacedTensor& placed : layout.tensors) {
    const std::optional<int64_t> size = StoredSize(placed.tensor->values);
    placed.offset = layout.shard_size;
    if (!size ||
        __builtin_add_overflow(placed.offset, *size, &layout.shard_size)) {
      return Within(Invalid("the tensor is too large for a file"), "key",
                    key_of(placed));
    }
    placed.size = *size;
  }
  return layout;
}

absl::StatusOr<std::string> Encode(const Layout& layout,
                                   ShardSink write_shard) {
  proto::BundleHeaderProto header;
  header.set_num_shards(1);
  header.mutable_version()->set_producer(kBundleVersion);
  SortedTableWriter index;
  index.Add("", header.SerializeAsString());
  for (const auto& [tensor, offset, size] : layout.tensors) {
    ASSIGN_OR_RETURN(const uint32_t checksum,
                     EncodeStoredValues(tensor->values, write_shard));
    proto::BundleEntryProto entry;
    entry.set_dtype(tensor->values.dtype);
    *entry.mutable_shape() = tensor->shape;
    entry.set_offset(offset);
    entry.set_size(size);
    entry.set_crc32c(checksum);
    index.Add(tensor->key, entry.SerializeAsString());
  }
  return std::move(index).Finish();
}

// A splat of a few bytes may stand for more than any disk holds.
absl::Status PrepareFolder(const std::filesystem::path& folder, int64_t size) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) return SystemError("cannot write", error.value());
  const std::filesystem::space_info space =
      std::filesystem::space(folder, error);
  // Some file systems tell no sizes.
  if (!error && space.capacity > 0 && std::cmp_greater(size, space.free)) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "the checkpoint needs ", size, " bytes, more than the disk has free"));
  }
  return absl::OkStatus();
}

absl::Status Write(absl::Span<const CheckpointTensor> tensors,
                   const std::string& prefix, const std::string& shown) {
  ASSIGN_OR_RETURN(const Layout layout, LayOut(tensors));
  RETURN_IF_ERROR(PrepareFolder(FolderOf(prefix), layout.shard_size));
  ASSIGN_OR_RETURN(const auto shard, OutputFile::Open(ShardPath(prefix, 0, 1),
                                                      ShardPath(shown, 0, 1)));
  ASSIGN_OR_RETURN(const auto index,
                   OutputFile::Open(IndexPath(prefix), IndexPath(shown)));
  // Only a flush tells of a failure, which should end a long splat early.
  constexpr size_t kBytesBetweenFlushes = 64 << 20;
  size_t unflushed = 0;
  const auto write = [&](std::string_view bytes) {
    shard->Write(bytes);
    unflushed += bytes.size();
    if (unflushed < kBytesBetweenFlushes) return absl::OkStatus();
    unflushed = 0;
    return shard->Flush();
  };
  ASSIGN_OR_RETURN(const std::string index_bytes, Encode(layout, write));
  index->Write(index_bytes);
  RETURN_IF_ERROR(index->Flush());
  const DeferredInterrupts interrupts;
  RETURN_IF_ERROR(shard->Commit());
  RETURN_IF_ERROR(index->Commit());
  // No index names them any more, so one that stays does no harm.
  std::error_code ignored;
  for (const std::string& file : ShardsOnDisk(prefix)) {
    if (file != ShardPath(prefix, 0, 1)) std::filesystem::remove(file, ignored);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckValuesFit(const CheckpointTensor& tensor) {
  const TensorValues& values = tensor.values;
  RETURN_IF_ERROR(CheckStorable(values.dtype));
  RETURN_IF_ERROR(WholeBox(tensor.shape).status());
  const NumericType* type = FindNumericType(values.dtype);
  const bool is_whole_elements =
      type == nullptr
          ? values.bytes.empty()
          : values.strings.empty() && values.bytes.size() % type->bytes == 0;
  const int64_t stored = values.CountStored();
  if (!is_whole_elements || CountElements(tensor.shape) != values.count ||
      stored > values.count || (stored == 0 && values.count > 0)) {
    return Invalid("the values do not fit the shape ", ShapeText(tensor.shape));
  }
  return absl::OkStatus();
}

absl::Status CheckWritable(absl::Span<const CheckpointTensor> tensors) {
  return LayOut(tensors).status();
}

absl::StatusOr<std::string> EncodeCheckpoint(
    absl::Span<const CheckpointTensor> tensors, ShardSink write_shard) {
  ASSIGN_OR_RETURN(const Layout layout, LayOut(tensors));
  return Encode(layout, write_shard);
}

absl::Status WriteCheckpoint(absl::Span<const CheckpointTensor> tensors,
                             const std::string& prefix,
                             const WriteCheckpointOptions& options) {
  const std::string& shown =
      options.shown_prefix.empty() ? prefix : options.shown_prefix;
  return AtPlace(Write(tensors, prefix, shown), shown);
}

}  // namespace graphlift
