#include "converter/compare/checkpoints.h"

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/strip.h"
#include "converter/compare/elements.h"
#include "converter/compare/names.h"
#include "converter/compare/value.h"
#include "llvm/ADT/STLExtras.h"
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

// Either may be null.
using Entries = std::pair<const CheckpointEntry*, const CheckpointEntry*>;

// A graph without a saver has a table's contents under its name and these.
constexpr std::string_view kTableEndings[] = {"-keys", "-values"};

// The sorted keys that each node is restored from.
std::map<std::string, std::vector<std::string_view>> KeysByNode(Side& side) {
  std::map<std::string, std::vector<std::string_view>> keys;
  for (const CheckpointEntry& entry : side.checkpoint().entries()) {
    std::optional<std::string> node = side.NameOf(entry.key);
    for (const std::string_view ending : kTableEndings) {
      if (!node && entry.key.ends_with(ending))
        node = absl::StripSuffix(entry.key, ending);
    }
    if (node) keys[*node].push_back(entry.key);
  }
  return keys;
}

// In the order of the keys.
std::vector<Entries> PairEntries(Side& left, Side& right,
                                 const NodePartners& partners) {
  Renaming keys;
  for (const CheckpointEntry& entry : left.checkpoint().entries())
    keys.DefineLeft(entry.key);
  for (const CheckpointEntry& entry : right.checkpoint().entries())
    keys.DefineRight(entry.key);
  if (!partners.empty()) {
    auto ours = KeysByNode(left);
    for (const auto& [node, theirs] : KeysByNode(right)) {
      const auto partner = partners.find(node);
      if (partner == partners.end()) continue;
      for (const auto [our, their] : llvm::zip(ours[partner->second], theirs))
        keys.Pair(our, their);
    }
  }
  std::map<std::string, Entries> paired;
  for (const CheckpointEntry& entry : left.checkpoint().entries())
    paired[entry.key].first = &entry;
  for (const CheckpointEntry& entry : right.checkpoint().entries())
    keys.Pair(entry.key, entry.key);
  for (const CheckpointEntry& entry : right.checkpoint().entries())
    paired[keys.Apply(entry.key)].second = &entry;
  std::vector<Entries> pairs;
  for (const auto& [key, entries] : paired) pairs.push_back(entries);
  return pairs;
}

// Says nothing yet of the key.
absl::StatusOr<std::optional<Difference>> CompareEntries(Entries entries,
                                                         Side& left,
                                                         Side& right) {
  const auto [ours, theirs] = entries;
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
    ASSIGN_OR_RETURN(const CheckpointTensor before, left.Read(ours->key));
    ASSIGN_OR_RETURN(const CheckpointTensor after, right.Read(theirs->key));
    difference.path = "value";
    difference.tensor =
        CompareElements(before.values, after.values, before.shape);
    if (difference.tensor->differing == 0) return std::nullopt;
  }
  return difference;
}

}  // namespace

absl::StatusOr<std::vector<Difference>> CompareCheckpoints(
    const Model& left, const Model& right, const NodePartners& partners) {
  ASSIGN_OR_RETURN(Side ours, Side::Open(left));
  ASSIGN_OR_RETURN(Side theirs, Side::Open(right));
  std::vector<Difference> differences;
  for (const auto& [our, their] : PairEntries(ours, theirs, partners)) {
    ASSIGN_OR_RETURN(std::optional<Difference> difference,
                     CompareEntries({our, their}, ours, theirs));
    if (!difference) continue;
    difference->key = (our != nullptr ? our : their)->key;
    if (our != nullptr) difference->variable = ours.NameOf(our->key);
    if (!difference->variable)
      difference->variable = theirs.NameOf(their ? their->key : our->key);
    differences.push_back(*std::move(difference));
  }
  return differences;
}

}  // namespace graphlift::compare
