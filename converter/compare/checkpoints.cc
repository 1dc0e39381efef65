#include "converter/compare/checkpoints.h"

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "converter/compare/elements.h"
#include "converter/compare/value.h"
#include "proto/base/status.h"
#include "proto/checkpoint/checkpoint.h"
#include "proto/saved_model/model_checkpoint.h"
#include "proto/tensor/dtype.h"

namespace graphlift::compare {
namespace {

class Side {
 public:
  static absl::StatusOr<Side> Open(const Model& model) {
    ASSIGN_OR_RETURN(const std::optional<Checkpoint> checkpoint,
                     NeededCheckpoint(model));
    return Side(model,
                checkpoint ? *checkpoint : *Checkpoint::FromTensors({}, ""));
  }

  const Checkpoint& checkpoint() const { return checkpoint_; }

  // Equal models are not traced.
  std::optional<std::string> NameOf(std::string_view key) {
    if (!names_) names_ = NamesByKey(*model_);
    const auto found = names_->find(key);
    if (found == names_->end()) return std::nullopt;
    return found->second;
  }

  absl::StatusOr<CheckpointTensor> Read(std::string_view key) {
    absl::StatusOr<CheckpointTensor> tensor = checkpoint_.Read(key);
    if (tensor.ok()) return tensor;
    const std::optional<std::string> name = NameOf(key);
    return name ? Within(tensor.status(), "variable", *name) : tensor.status();
  }

 private:
  Side(const Model& model, Checkpoint checkpoint)
      : model_(&model), checkpoint_(std::move(checkpoint)) {}

  const Model* model_;
  Checkpoint checkpoint_;
  std::optional<absl::flat_hash_map<std::string, std::string>> names_;
};

std::string DescribeEntry(const CheckpointEntry* entry) {
  return entry ? DataTypeName(entry->dtype) + Describe(entry->shape) : "";
}

// Says nothing yet of the key.
absl::StatusOr<std::optional<Difference>> CompareKey(std::string_view key,
                                                     Side& left, Side& right) {
  const CheckpointEntry* ours = left.checkpoint().Find(key);
  const CheckpointEntry* theirs = right.checkpoint().Find(key);
  Difference difference = {.left = DescribeEntry(ours),
                           .right = DescribeEntry(theirs)};
  if (ours == nullptr) {
    difference.kind = Difference::Kind::kAdded;
  } else if (theirs == nullptr) {
    difference.kind = Difference::Kind::kRemoved;
  } else if (ours->dtype != theirs->dtype) {
    difference.path = "dtype";
  } else if (ShapeText(ours->shape) != ShapeText(theirs->shape)) {
    difference.path = "shape";
  } else {
    ASSIGN_OR_RETURN(const CheckpointTensor before, left.Read(key));
    ASSIGN_OR_RETURN(const CheckpointTensor after, right.Read(key));
    difference.path = "value";
    difference.tensor =
        CompareElements(before.values, after.values, before.shape);
    if (difference.tensor->differing == 0) return std::nullopt;
  }
  return difference;
}

}  // namespace

absl::StatusOr<std::vector<Difference>> CompareCheckpoints(const Model& left,
                                                           const Model& right) {
  ASSIGN_OR_RETURN(Side ours, Side::Open(left));
  ASSIGN_OR_RETURN(Side theirs, Side::Open(right));
  std::set<std::string_view> keys;
  for (const Side* side : {&ours, &theirs}) {
    for (const CheckpointEntry& entry : side->checkpoint().entries())
      keys.insert(entry.key);
  }
  std::vector<Difference> differences;
  for (const std::string_view key : keys) {
    ASSIGN_OR_RETURN(std::optional<Difference> difference,
                     CompareKey(key, ours, theirs));
    if (!difference) continue;
    difference->key = key;
    difference->variable = ours.NameOf(key);
    if (!difference->variable) difference->variable = theirs.NameOf(key);
    differences.push_back(*std::move(difference));
  }
  return differences;
}

}  // namespace graphlift::compare
