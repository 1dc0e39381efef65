// The checkpoint that belongs to a model.

#ifndef GRAPHLIFT_PROTO_SAVED_MODEL_MODEL_CHECKPOINT_H_
#define GRAPHLIFT_PROTO_SAVED_MODEL_MODEL_CHECKPOINT_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "graphlift/model.h"
#include "graphlift/model_file.h"
#include "proto/checkpoint/checkpoint.h"

namespace graphlift {

// The one that the model carries, or else the one beside its file, if any.
absl::StatusOr<std::optional<Checkpoint>> OwnCheckpoint(const Model& model);

// The same, but it fails if there is none for a model that restores something.
absl::StatusOr<std::optional<Checkpoint>> NeededCheckpoint(const Model& model);

// For each key, the first variable or table that is restored from all of it.
// These are for people to read, so a graph that cannot be traced has none.
absl::flat_hash_map<std::string, std::string> NamesByKey(const Model& model);

// Why `checkpoint` could not restore a variable, for each that it could not.
std::vector<std::string> FindUnfitValues(const Model& model,
                                         const Checkpoint& checkpoint);

// Warns of each variable that the carried checkpoint could not restore.
void WarnOfUnfitValues(const Model& model, const WarningHandler& warn);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_SAVED_MODEL_MODEL_CHECKPOINT_H_
