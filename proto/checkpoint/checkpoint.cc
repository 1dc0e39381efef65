#include "proto/checkpoint/checkpoint.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <tuple>

#include "absl/base/call_once.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "absl/types/span.h"
#include "graphlift/proto/checkpoint.pb.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/checkpoint/checkpoint_files.h"
#include "proto/checkpoint/checkpoint_store.h"
#include "proto/checkpoint/slice.h"
#include "proto/checkpoint/sorted_table.h"
#include "proto/checkpoint/stored_values.h"
#include "proto/tensor/dtype.h"

namespace graphlift {
namespace {

// A value that is worked out on first use, by one thread.
template <typename Value>
class Lazy {
 public:
  template <typename Make>
  const absl::StatusOr<Value>& Get(Make make) const {
    absl::call_once(once_, [&] { value_ = make(); });
    return *value_;
  }

 private:
  mutable absl::once_flag once_;
  mutable std::optional<absl::StatusOr<Value>> value_;
};

struct Row;

struct StoredSlice {
  Box box;
  const Row* row;
};

// The slices of one tensor.
class StoredSlices {
 public:
  explicit StoredSlices(std::vector<StoredSlice> slices)
      : slices_(std::move(slices)) {
    std::ranges::stable_sort(slices_, {}, &StoredSlice::box);
    is_grid_ = IsGrid();
  }

  // Among them are all that overlap `wanted`.
  absl::Span<const StoredSlice> Near(const Box& wanted) const {
    const auto found =
        std::ranges::lower_bound(slices_, wanted, {}, &StoredSlice::box);
    if (is_grid_ && found != slices_.end() && found->box == wanted)
      return {&*found, 1};
    return slices_;
  }

 private:
  // Whether they are distinct cells of one grid, as TensorFlow cuts them. Then
  // none overlaps another.
  bool IsGrid() const {
    if (slices_.size() < 2) return true;
    if (std::ranges::adjacent_find(slices_, {}, &StoredSlice::box) !=
        slices_.end())
      return false;
    for (size_t axis = 0; axis < slices_[0].box.size(); ++axis) {
      std::set<Extent> extents;
      for (const StoredSlice& slice : slices_) extents.insert(slice.box[axis]);
      int64_t end = 0;
      for (const Extent extent : extents) {
        if (extent.start < end) return false;
        end = extent.start + extent.length;
      }
    }
    return true;
  }

  std::vector<StoredSlice> slices_;  // Sorted by their boxes.
  bool is_grid_;
};

// Many variables may be parts of one tensor, so what was read is kept.
struct Row {
  proto::BundleEntryProto entry;
  bool shares_bytes = false;
  Lazy<TensorValues> values;
  Lazy<StoredSlices> slices;
};

class Bundle : public CheckpointStore {
 public:
  Bundle(std::string prefix, Checkpoint::FileLoader load)
      : prefix_(std::move(prefix)), load_(std::move(load)) {
    place = IndexPath(prefix_);
  }

  absl::Status ReadIndex() {
    ASSIGN_OR_RETURN(const absl::Cord index, load_(place));
    RETURN_IF_ERROR(ReadSortedTable(
        *index.TryFlat(), [&](std::string_view key, std::string_view value) {
          return key.empty() ? ReadHeader(value)
                             : Within(AddRow(key, value), "key", key);
        }));
    if (header_.num_shards() <= 0) {
      return Invalid("the checkpoint's index has no header, or no shards");
    }
    shard_count = header_.num_shards();
    MarkSharedBytes();
    return absl::OkStatus();
  }

  absl::StatusOr<CheckpointTensor> Read(std::string_view key,
                                        std::string_view slice) const override {
    const Row* row = FindRow(key);
    if (row == nullptr || IsSliceKey(key)) return NoSuchKey();
    RETURN_IF_ERROR(CheckStorable(row->entry.dtype()));
    ASSIGN_OR_RETURN(const Box wanted, ParseSlice(slice, row->entry.shape()));
    const auto& slices = row->slices.Get([&] { return ListSlices(key, *row); });
    RETURN_IF_ERROR(slices.status());
    std::vector<Piece> pieces;
    for (const StoredSlice& stored : slices->Near(wanted)) {
      if (!Overlap(stored.box, wanted)) continue;
      const auto& values =
          stored.row->values.Get([&] { return ReadValues(*stored.row); });
      RETURN_IF_ERROR(values.status());
      pieces.push_back({&stored.box, &*values});
    }
    ASSIGN_OR_RETURN(TensorValues values,
                     Assemble(row->entry.dtype(), wanted, pieces));
    return CheckpointTensor{std::string(key), ShapeOf(wanted),
                            std::move(values)};
  }

 private:
  absl::Status ReadHeader(std::string_view value) {
    // There, field 1 is a message.
    if (value.starts_with('\x0a')) return RefuseV1Checkpoint();
    RETURN_IF_ERROR(MergeWire(value, /*depth=*/0, header_));
    const proto::VersionDef& version = header_.version();
    if (version.min_consumer() > kBundleVersion ||
        std::ranges::count(version.bad_consumers(), kBundleVersion) > 0) {
      return Invalid("this checkpoint needs a reader newer than version ",
                     kBundleVersion, " of the format");
    }
    if (!proto::BundleHeaderProto::Endianness_IsValid(header_.endianness())) {
      return Invalid("this checkpoint has an unknown byte order");
    }
    return absl::OkStatus();
  }

  absl::Status AddRow(std::string_view key, std::string_view value) {
    proto::BundleEntryProto& entry =
        rows_.try_emplace(rows_.end(), std::string(key))->second.entry;
    RETURN_IF_ERROR(MergeWire(value, /*depth=*/0, entry));
    if (!IsSliceKey(key)) {
      entries.push_back({std::string(key), entry.dtype(), entry.shape()});
    }
    return absl::OkStatus();
  }

  // Keys that shared their bytes would let a small file hold any amount.
  void MarkSharedBytes() {
    std::vector<Row*> placed;
    for (auto& [key, row] : rows_) {
      if (row.entry.size() > 0 && row.entry.offset() >= 0)
        placed.push_back(&row);
    }
    std::ranges::stable_sort(placed, {}, [](const Row* row) {
      return std::tuple(row->entry.shard_id(), row->entry.offset());
    });
    const proto::BundleEntryProto* before = nullptr;
    for (Row* row : placed) {
      row->shares_bytes =
          before != nullptr && before->shard_id() == row->entry.shard_id() &&
          row->entry.offset() - before->offset() < before->size();
      if (!row->shares_bytes) before = &row->entry;
    }
  }

  const Row* FindRow(std::string_view key) const {
    const auto found = rows_.find(key);
    return found == rows_.end() ? nullptr : &found->second;
  }

  // A tensor that is not partitioned is its own only slice.
  absl::StatusOr<StoredSlices> ListSlices(std::string_view key,
                                          const Row& whole) const {
    const proto::BundleEntryProto& entry = whole.entry;
    std::vector<StoredSlice> slices;
    if (entry.slices().empty()) {
      ASSIGN_OR_RETURN(Box box, WholeBox(entry.shape()));
      slices.push_back({std::move(box), &whole});
    }
    absl::flat_hash_set<const Row*> seen;
    for (const proto::TensorSliceProto& slice : entry.slices()) {
      ASSIGN_OR_RETURN(Box box, BoxOfSlice(slice, entry.shape()));
      const Row* row = FindRow(SliceKey(key, slice));
      if (row == nullptr) return Invalid("the index lacks one of its slices");
      if (!seen.insert(row).second) return Invalid("the stored slices overlap");
      if (row->entry.dtype() != entry.dtype() ||
          ShapeText(row->entry.shape()) != ShapeText(ShapeOf(box))) {
        return Invalid("a stored slice has the wrong type or shape");
      }
      slices.push_back({std::move(box), row});
    }
    return StoredSlices(std::move(slices));
  }

  absl::StatusOr<TensorValues> ReadValues(const Row& row) const {
    const proto::BundleEntryProto& entry = row.entry;
    if (entry.shard_id() < 0 || entry.shard_id() >= header_.num_shards() ||
        entry.offset() < 0 || entry.size() < 0) {
      return Invalid("the place of its data is malformed");
    }
    if (row.shares_bytes) return Invalid("its data overlaps another key's");
    const std::string path =
        ShardPath(prefix_, entry.shard_id(), header_.num_shards());
    absl::StatusOr<TensorValues> values = ReadFromShard(entry, path);
    RETURN_IF_ERROR(AtPlace(values.status(), path));
    return values;
  }

  absl::StatusOr<TensorValues> ReadFromShard(
      const proto::BundleEntryProto& entry, const std::string& path) const {
    ASSIGN_OR_RETURN(const absl::Cord shard, LoadShard(path));
    const uint64_t end = static_cast<uint64_t>(entry.offset()) + entry.size();
    if (end > shard.size()) {
      return Invalid("the file is cut short: it has ", shard.size(),
                     " bytes, and the data ends at byte ", end);
    }
    const bool is_big = header_.endianness() == proto::BundleHeaderProto::BIG;
    return DecodeStoredValues(
        {.dtype = entry.dtype(),
         .count = *CountElements(entry.shape()),
         .bytes = shard.Subcord(entry.offset(), entry.size()),
         .checksum = entry.crc32c(),
         .byte_order = is_big ? std::endian::big : std::endian::little});
  }

  absl::StatusOr<absl::Cord> LoadShard(const std::string& path) const {
    const absl::MutexLock lock(shards_mutex_);
    const auto [shard, is_new] = shards_.try_emplace(path);
    if (is_new) shard->second = load_(path);
    return shard->second;
  }

  const std::string prefix_;
  const Checkpoint::FileLoader load_;
  proto::BundleHeaderProto header_;
  std::map<std::string, Row, std::less<>> rows_;
  mutable absl::Mutex shards_mutex_;
  mutable absl::flat_hash_map<std::string, absl::StatusOr<absl::Cord>> shards_;
};

}  // namespace

absl::StatusOr<Checkpoint> Checkpoint::Open(const std::string& prefix) {
  if (IsV1Checkpoint(prefix)) return AtPlace(RefuseV1Checkpoint(), prefix);
  return Open(prefix, MapCheckpointFile);
}

absl::StatusOr<Checkpoint> Checkpoint::Open(const std::string& prefix,
                                            FileLoader load) {
  auto bundle = std::make_shared<Bundle>(prefix, std::move(load));
  RETURN_IF_ERROR(AtPlace(bundle->ReadIndex(), IndexPath(prefix)));
  return Checkpoint(std::move(bundle));
}

const std::string& Checkpoint::place() const { return store_->place; }

int Checkpoint::shard_count() const { return store_->shard_count; }

const std::vector<CheckpointEntry>& Checkpoint::entries() const {
  return store_->entries;
}

const CheckpointEntry* Checkpoint::Find(std::string_view key) const {
  const auto found =
      std::ranges::lower_bound(entries(), key, {}, &CheckpointEntry::key);
  return found != entries().end() && found->key == key ? &*found : nullptr;
}

absl::StatusOr<CheckpointTensor> Checkpoint::Read(
    std::string_view key, std::string_view slice) const {
  absl::StatusOr<CheckpointTensor> tensor = store_->Read(key, slice);
  if (tensor.ok()) return tensor;
  return AtPlace(Within(tensor.status(), "key", key), place());
}

absl::StatusOr<std::vector<CheckpointTensor>> Checkpoint::ReadAll() const {
  std::vector<CheckpointTensor> tensors;
  for (const CheckpointEntry& entry : entries()) {
    ASSIGN_OR_RETURN(tensors.emplace_back(), Read(entry.key));
  }
  return tensors;
}

}  // namespace graphlift
