// Reads any bytes as a checkpoint's index, and as a block of one. Checksums are
// made right, so that damage gets past them. What is read must be written, and
// must read back the same.

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "graphlift/proto/checkpoint.pb.h"
#include "proto/base/wire.h"
#include "proto/checkpoint/checkpoint.h"
#include "proto/checkpoint/coding.h"
#include "proto/checkpoint/sorted_table.h"
#include "proto/checkpoint/write_checkpoint.h"
#include "proto/tensor/dtype.h"
#include "tests/checkpoint/crafted.h"
#include "tests/fuzz/checks.h"

namespace graphlift {
namespace {

void WriteAndReadBack(const std::vector<CheckpointTensor>& tensors) {
  std::string shard;
  const absl::StatusOr<std::string> index =
      EncodeCheckpoint(tensors, [&](std::string_view bytes) {
        shard += bytes;
        return absl::OkStatus();
      });
  Require(index.ok(), index.status().message());
  const absl::StatusOr<Checkpoint> checkpoint = OpenInMemory(*index, shard);
  Require(checkpoint.ok(), checkpoint.status().message());
  for (const CheckpointTensor& tensor : tensors) {
    const absl::StatusOr<CheckpointTensor> back = checkpoint->Read(tensor.key);
    Require(back.ok(), back.status().message());
    Require(ShapeText(back->shape) == ShapeText(tensor.shape) &&
                back->values.dtype == tensor.values.dtype &&
                back->values.bytes == tensor.values.bytes &&
                back->values.strings == tensor.values.strings,
            "a tensor came back changed");
  }
}

// Leaves out the first step of each dimension.
std::string InnerSlice(const proto::TensorShapeProto& shape) {
  std::string sizes;
  std::string extents;
  for (const auto& dim : shape.dim()) {
    absl::StrAppend(&sizes, dim.size(), " ");
    absl::StrAppend(&extents,
                    dim.size() > 1 ? absl::StrCat("1,", dim.size() - 1) : "-",
                    ":");
  }
  return sizes + extents;
}

void ReadAll(std::string index, std::string_view shard) {
  const absl::StatusOr<Checkpoint> checkpoint =
      OpenInMemory(std::move(index), std::string(shard));
  if (!Check(checkpoint.status())) return;
  std::vector<CheckpointTensor> tensors;
  for (const CheckpointEntry& entry : checkpoint->entries()) {
    Check(checkpoint->Read(entry.key, InnerSlice(entry.shape)).status());
    absl::StatusOr<CheckpointTensor> tensor = checkpoint->Read(entry.key);
    if (Check(tensor.status())) tensors.push_back(*std::move(tensor));
  }
  WriteAndReadBack(tensors);
}

// The rows that `bytes` begin with, as an index whose checksums fit `shard`.
std::string RepairedIndex(std::string_view bytes, std::string_view shard) {
  std::map<std::string, std::string> rows;
  const auto add = [&](std::string_view key, std::string_view value) {
    std::string& row = rows[std::string(key)] = value;
    proto::BundleEntryProto entry;
    if (!key.empty() && MergeWire(value, /*depth=*/0, entry).ok() &&
        static_cast<uint64_t>(entry.offset()) <= shard.size()) {
      entry.set_crc32c(
          Checksum().Add(shard.substr(entry.offset(), entry.size())).Masked());
      row = entry.SerializeAsString();
    }
    return absl::OkStatus();
  };
  ReadSortedTable(TableAround(BlockOf(bytes)), add).IgnoreError();
  return TableOf(rows);
}

void Fuzz(std::string_view bytes) {
  ReadAll(std::string(bytes), bytes);
  ReadAll(TableAround(bytes, kPlainBlock), bytes);
  ReadAll(TableAround(bytes, kSnappyBlock), bytes);
  ReadAll(RepairedIndex(bytes, bytes), bytes);
}

}  // namespace
}  // namespace graphlift

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  graphlift::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
