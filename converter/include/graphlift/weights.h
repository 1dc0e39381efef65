// The values of a model's variables and constants, and checkpoints on their
// own. docs/weights.md says how they are named.

#ifndef GRAPHLIFT_WEIGHTS_H_
#define GRAPHLIFT_WEIGHTS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "graphlift/model.h"

namespace graphlift {

// It holds the leading elements in row-major order. The last of them repeats to
// the end, so a splat of any size stores one.
struct NamedTensor {
  std::string name;
  proto::DataType dtype = proto::DT_INVALID;
  std::vector<int64_t> shape;
  // Numbers, laid out as in `tensor_content`. Those that were read are flat and
  // not aligned, and share a large tensor's bytes with its model or its file.
  absl::Cord bytes;
  // Strings, or the serialized variants of a checkpoint.
  std::vector<std::string> strings;
};

struct WeightOptions {
  WarningHandler warn;
};

// The variables in the checkpoint that the model carries or has beside it, and
// then its constants. A SavedModel must have just one MetaGraph.
absl::StatusOr<std::vector<NamedTensor>> ReadWeights(
    const Model& model, const WeightOptions& options = {});

// The model with other values for the weights of those names, whose types and
// shapes must stay. If a variable changes, the result carries its checkpoint.
absl::StatusOr<Model> ReplaceWeights(const Model& model,
                                     const std::vector<NamedTensor>& weights,
                                     const WeightOptions& options = {});

// Every tensor under its key, in their order. `path` is a prefix, or a folder
// that names one.
absl::StatusOr<std::vector<NamedTensor>> ReadCheckpoint(
    const std::string& path);

// Writes an index and one shard, each in one step or not at all.
absl::Status WriteCheckpoint(const std::vector<NamedTensor>& tensors,
                             const std::string& prefix);

}  // namespace graphlift

#endif  // GRAPHLIFT_WEIGHTS_H_
