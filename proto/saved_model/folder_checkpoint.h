// The `variables` folder of a SavedModel that carries its checkpoint.

#ifndef GRAPHLIFT_PROTO_SAVED_MODEL_FOLDER_CHECKPOINT_H_
#define GRAPHLIFT_PROTO_SAVED_MODEL_FOLDER_CHECKPOINT_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "proto/checkpoint/checkpoint.h"
#include "proto/os/staged_folder.h"

namespace graphlift {

class FolderCheckpoint {
 public:
  // `source` is the SavedModel folder that supplies other files, or empty.
  static absl::StatusOr<FolderCheckpoint> Plan(
      const Checkpoint& checkpoint, const std::filesystem::path& source);

  // Whether the source's checkpoint has the very same keys and values. Its
  // files are then used, since a fingerprint is of their bytes.
  bool equals_source() const { return source_shards_.has_value(); }

  // Messages call the folder `shown`, which ends in a separator.
  absl::Status Stage(StagedFolder& staged, const std::string& shown) const;

 private:
  std::vector<CheckpointTensor> tensors_;
  std::filesystem::path source_;
  std::optional<int> source_shards_;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_SAVED_MODEL_FOLDER_CHECKPOINT_H_
