// The files of a checkpoint, which all begin with its prefix, and how that
// prefix is found.

#ifndef GRAPHLIFT_PROTO_CHECKPOINT_CHECKPOINT_FILES_H_
#define GRAPHLIFT_PROTO_CHECKPOINT_CHECKPOINT_FILES_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "graphlift/model.h"

namespace graphlift {

// The only version of the tensor bundle that there is.
inline constexpr int kBundleVersion = 1;

// The prefix within a SavedModel's folder.
inline constexpr std::string_view kSavedModelPrefix = "variables/variables";

// The file that names the latest checkpoint of its folder.
inline constexpr std::string_view kStateFile = "checkpoint";

std::string IndexPath(std::string_view prefix);
std::string ShardPath(std::string_view prefix, int shard, int shard_count);

// The existing files that are named like shards, whatever the index says.
std::vector<std::string> ShardsOnDisk(const std::string& prefix);

// Refuses all but a regular file, since a pipe in a model might never end.
absl::StatusOr<absl::Cord> MapCheckpointFile(const std::string& path);

bool IsV1Checkpoint(const std::string& prefix);
absl::Status RefuseV1Checkpoint();

// Whether there is an index, or a V1 checkpoint for `Checkpoint::Open` to name.
bool CheckpointExists(const std::string& prefix);

// The prefix of the existing checkpoint that a user means by `path`: a prefix,
// one of its files, a `checkpoint` file or its folder, a SavedModel, or a
// folder with only one checkpoint.
absl::StatusOr<std::string> FindCheckpoint(const std::string& path);

// Where the checkpoint of a SavedModel or of X.meta belongs, whether or not it
// exists. Other models have no such place.
std::optional<std::string> CheckpointPrefixOf(const ModelSource& source);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_CHECKPOINT_CHECKPOINT_FILES_H_
