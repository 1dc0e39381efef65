#include "proto/saved_model/folder_checkpoint.h"

#include <algorithm>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "proto/base/status.h"
#include "proto/checkpoint/checkpoint_files.h"
#include "proto/checkpoint/write_checkpoint.h"
#include "proto/tensor/dtype.h"

namespace graphlift {
namespace {

namespace fs = std::filesystem;

bool Holds(const Checkpoint& stored, const CheckpointTensor& tensor) {
  const absl::StatusOr<CheckpointTensor> other = stored.Read(tensor.key);
  return other.ok() && ShapeText(other->shape) == ShapeText(tensor.shape) &&
         SameElements(other->values, tensor.values);
}

// A link may lead out of the folder, or to a file that is not copied.
bool HasPlainFiles(const std::string& prefix, int shard_count) {
  const auto is_plain = [](const fs::path& file) {
    std::error_code ignored;
    return fs::is_regular_file(fs::symlink_status(file, ignored));
  };
  for (int shard = 0; shard < shard_count; ++shard) {
    if (!is_plain(ShardPath(prefix, shard, shard_count))) return false;
  }
  std::error_code ignored;
  return is_plain(IndexPath(prefix)) &&
         !fs::is_symlink(fs::path(prefix).parent_path(), ignored);
}

}  // namespace

absl::StatusOr<FolderCheckpoint> FolderCheckpoint::Plan(
    const Checkpoint& checkpoint, const fs::path& source) {
  FolderCheckpoint plan;
  plan.source_ = source;
  ASSIGN_OR_RETURN(plan.tensors_, checkpoint.ReadAll());
  if (source.empty()) return plan;
  const std::string prefix = source / kSavedModelPrefix;
  const absl::StatusOr<Checkpoint> stored = Checkpoint::Open(prefix);
  if (stored.ok() && stored->entries().size() == plan.tensors_.size() &&
      HasPlainFiles(prefix, stored->shard_count()) &&
      std::ranges::all_of(plan.tensors_, [&](const CheckpointTensor& tensor) {
        return Holds(*stored, tensor);
      })) {
    plan.source_shards_ = stored->shard_count();
  }
  return plan;
}

absl::Status FolderCheckpoint::Stage(StagedFolder& staged,
                                     const std::string& shown) const {
  RETURN_IF_ERROR(staged.AddFolder(fs::path(kSavedModelPrefix).parent_path()));
  if (!source_shards_) {
    return WriteCheckpoint(
        tensors_, staged.path() / kSavedModelPrefix,
        {.shown_prefix = absl::StrCat(shown, kSavedModelPrefix)});
  }
  for (int shard = 0; shard < *source_shards_; ++shard) {
    RETURN_IF_ERROR(staged.Copy(
        source_, ShardPath(kSavedModelPrefix, shard, *source_shards_)));
  }
  return staged.Copy(source_, IndexPath(kSavedModelPrefix));
}

}  // namespace graphlift
