#include "graphlift/weights.h"

#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "converter/api/lockless_context.h"
#include "converter/api/named_tensor.h"
#include "converter/inspect/duplicate_variables.h"
#include "graphlift/convert.h"
#include "graphlift/model_file.h"
#include "graphlift/node.h"
#include "mlir_bridge/graph/body.h"
#include "mlir_bridge/values/lifted_checkpoint.h"
#include "mlir_bridge/values/module_layout.h"
#include "mlir_bridge/values/tensor_access.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/nearest_names.h"
#include "proto/base/status.h"
#include "proto/checkpoint/write_checkpoint.h"
#include "proto/saved_model/model_checkpoint.h"
#include "proto/tensor/dtype.h"

namespace graphlift {
namespace {

constexpr std::string_view kValueAttr = "value";

// For each variable that is only Keras 3's copy of another, that other's name.
absl::StatusOr<absl::flat_hash_map<std::string, std::string>> FindCopies(
    const Model& model) {
  ASSIGN_OR_RETURN(const Model bare,
                   SelectFromModel(model, {.graph_only = true}));
  ASSIGN_OR_RETURN(const proto::GraphDef graph, bare.ToGraphDef());
  absl::flat_hash_map<std::string, std::string> originals;
  for (const auto [copy, original] :
       inspect::FindDuplicateVariables(GraphView(graph))) {
    if (original != nullptr) originals[copy->name()] = original->name();
  }
  return originals;
}

// A model's weights, and where each is kept.
class Weights {
 public:
  Weights(const Model& model, const WeightOptions& options)
      : model_(model), warn_(options.warn) {}

  absl::Status Find() {
    ModelSource source = model_.source();
    source.checkpoint = nullptr;
    ASSIGN_OR_RETURN(
        module_, Import({model_.kind(), model_.bytes(), source}, &context_));
    if (const size_t count = GraphModules(*module_).size(); count > 1) {
      return Invalid("the model has ", count,
                     " MetaGraphs; choose one with the option `tags`");
    }
    RETURN_IF_ERROR(FindVariables());
    for (const Node node : NodesIn(*module_)) {
      if (IsOp(node.operation(), {"Const", "HostConst"})) AddConstant(node);
    }
    return absl::OkStatus();
  }

  std::vector<NamedTensor> Take() {
    std::vector<NamedTensor> tensors;
    for (Slot& slot : slots_) tensors.push_back(std::move(slot.tensor));
    return tensors;
  }

  absl::Status Replace(const NamedTensor& weight) {
    const auto found = by_name_.find(weight.name);
    if (found == by_name_.end()) {
      NearestNames nearest(weight.name);
      for (const Slot& slot : slots_) nearest.Consider(slot.tensor.name);
      return Invalid("there is no weight ", Quoted(weight.name),
                     nearest.Suggestion());
    }
    return Within(Store(weight, slots_[found->second]), "weight", weight.name);
  }

  absl::StatusOr<Model> Build() {
    ModelSource source = model_.source();
    if (has_new_variables_) {
      ASSIGN_OR_RETURN(const Checkpoint checkpoint,
                       Checkpoint::FromTensors(stored_, source.path));
      source.checkpoint = std::make_shared<Checkpoint>(checkpoint);
    }
    if (!has_new_constants_)
      return Model(model_.kind(), model_.bytes(), std::move(source));
    source.text.Clear();
    ASSIGN_OR_RETURN(const Model edited, Export(*module_, {.warn = warn_}));
    return Model(edited.kind(), edited.bytes(), std::move(source));
  }

 private:
  struct Slot {
    NamedTensor tensor;
    std::optional<Node> constant;
    std::vector<size_t> keys;  // Positions in `stored_`.
  };

  void Warn(const absl::Status& cause) const {
    if (warn_) warn_(AsWarning(AtPlace(cause, model_.source().path)));
  }

  void Add(Slot slot) {
    // Only a key that restores no variable can be another weight's name.
    const std::string stem = slot.tensor.name;
    for (int n = 2; !by_name_.emplace(slot.tensor.name, slots_.size()).second;)
      slot.tensor.name = absl::StrCat(stem, "#", n++);
    slots_.push_back(std::move(slot));
  }

  // Returns whether the key at `index` only repeats the weight `original`.
  bool AddAsCopy(size_t index, const std::string& original) {
    const auto found = by_name_.find(original);
    if (found == by_name_.end()) return false;
    std::vector<size_t>& keys = slots_[found->second].keys;
    if (!SameElements(stored_[keys[0]].values, stored_[index].values))
      return false;
    keys.push_back(index);
    return true;
  }

  absl::Status FindVariables() {
    const auto checkpoint = NeededCheckpoint(model_);
    if (!checkpoint.ok()) {
      // One that is there but damaged is an error, and one that is not is none.
      RETURN_IF_ERROR(OwnCheckpoint(model_).status());
      Warn(checkpoint.status());
    }
    if (!checkpoint.ok() || !*checkpoint) return absl::OkStatus();
    ASSIGN_OR_RETURN(stored_, (*checkpoint)->ReadAll());
    ASSIGN_OR_RETURN(const auto originals, FindCopies(model_));
    auto names = NamesByKey(model_);
    for (const bool is_copy : {false, true}) {
      for (const auto [index, stored] : llvm::enumerate(stored_)) {
        const std::string name =
            names.try_emplace(stored.key, stored.key).first->second;
        if (stored.key == kObjectGraphKey ||
            stored.values.dtype == proto::DT_VARIANT ||
            originals.contains(name) != is_copy ||
            (is_copy && AddAsCopy(index, originals.at(name)))) {
          continue;
        }
        Add({.tensor = ToNamedTensor(name, stored), .keys = {index}});
      }
    }
    return absl::OkStatus();
  }

  void AddConstant(Node node) {
    const auto tensor =
        llvm::dyn_cast_if_present<mlir::TypedAttr>(node.GetAttr(kValueAttr));
    if (!tensor || !IsTensorAttr(tensor)) return;
    const proto::DataType dtype = DataTypeOf(tensor.getType());
    if (dtype == proto::DT_VARIANT || dtype == proto::DT_RESOURCE) return;
    absl::StatusOr<TensorValues> values = ReadTensor(tensor);
    if (!values.ok()) return Warn(AtNode(values.status(), node.operation()));
    std::string name(node.name());
    if (!node.function().empty()) absl::StrAppend(&name, "@", node.function());
    Add({.tensor = {.name = std::move(name),
                    .dtype = values->dtype,
                    .shape = *ReadTensorShape(tensor),
                    .bytes = std::move(values->bytes),
                    .strings = std::move(values->strings)},
         .constant = node});
  }

  absl::Status Store(const NamedTensor& weight, const Slot& slot) {
    CheckpointTensor value = ToCheckpointTensor(weight);
    if (weight.dtype != slot.tensor.dtype ||
        weight.shape != slot.tensor.shape) {
      return Invalid("it is ", DataTypeName(slot.tensor.dtype), " ",
                     ShapeText(ToCheckpointTensor(slot.tensor).shape), ", not ",
                     DataTypeName(weight.dtype), " ", ShapeText(value.shape));
    }
    RETURN_IF_ERROR(CheckValuesFit(value));
    for (const size_t index : slot.keys) {
      stored_[index].values = value.values;
      has_new_variables_ = true;
    }
    if (!slot.constant) return absl::OkStatus();
    ASSIGN_OR_RETURN(const mlir::Attribute lifted,
                     LiftStoredValue(std::move(value), blob_count_, &context_));
    slot.constant->SetAttr(kValueAttr, lifted);
    has_new_constants_ = true;
    return absl::OkStatus();
  }

  const Model& model_;
  const WarningHandler& warn_;
  LocklessContext context_;
  mlir::OwningOpRef<mlir::ModuleOp> module_;
  std::vector<CheckpointTensor> stored_;
  std::vector<Slot> slots_;
  absl::flat_hash_map<std::string, size_t> by_name_;
  int blob_count_ = 0;
  bool has_new_variables_ = false;
  bool has_new_constants_ = false;
};

}  // namespace

absl::StatusOr<std::vector<NamedTensor>> ReadWeights(
    const Model& model, const WeightOptions& options) {
  Weights weights(model, options);
  RETURN_IF_ERROR(AtPlace(weights.Find(), model.source().path));
  return weights.Take();
}

absl::StatusOr<Model> ReplaceWeights(const Model& model,
                                     const std::vector<NamedTensor>& weights,
                                     const WeightOptions& options) {
  Weights all(model, options);
  RETURN_IF_ERROR(AtPlace(all.Find(), model.source().path));
  for (const NamedTensor& weight : weights)
    RETURN_IF_ERROR(AtPlace(all.Replace(weight), model.source().path));
  return all.Build();
}

}  // namespace graphlift
