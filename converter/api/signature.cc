#include "graphlift/signature.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "converter/api/lockless_context.h"
#include "converter/api/run_passes.h"
#include "graphlift/convert.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"
#include "mlir_bridge/passes/passes.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/status.h"
#include "proto/checkpoint/checkpoint.h"
#include "proto/checkpoint/variables.h"
#include "proto/saved_model/model_checkpoint.h"
#include "proto/saved_model/signatures.h"

namespace graphlift {
namespace {

// Makes the extracts of two models comparable, first the left and then the
// right.
class Leveller {
 public:
  explicit Leveller(const WarningHandler& warn) : warn_(warn) {}

  // Leaves nothing of the container: no tags, no version and no list of ops.
  absl::Status Level(mlir::ModuleOp module, const std::string& place) {
    proto::MetaGraphDef meta;
    RETURN_IF_ERROR(
        LowerMessage(module->getAttr(kMetaGraphAttr), /*depth=*/0, meta));
    meta.clear_meta_info_def();
    for (auto& [name, signature] : *meta.mutable_signature_def()) {
      if (name != kInitSignature) LevelKeys(*signature.mutable_inputs(), place);
    }
    module->setAttr(kMetaGraphAttr, LiftMessage(meta, module.getContext()));
    module->removeAttr(kSavedModelAttr);
    return absl::OkStatus();
  }

 private:
  using Inputs = google::protobuf::Map<std::string, proto::TensorInfo>;

  // Those that Keras has made up, in the order in which it did.
  static std::vector<std::string> NumberedKeys(const Inputs& inputs) {
    const llvm::Regex numbered(
        "^((keras_tensor|input_layer)(_[0-9]+)?|input_[0-9]+)$");
    std::vector<std::string> keys = SortedKeys(inputs);
    std::erase_if(keys,
                  [&](const std::string& key) { return !numbered.match(key); });
    std::ranges::stable_sort(keys, {},
                             [](const std::string& key) { return key.size(); });
    return keys;
  }

  void LevelKeys(Inputs& inputs, const std::string& place) {
    const std::vector<std::string> keys = NumberedKeys(inputs);
    if (!left_keys_) left_keys_ = keys;
    if (keys == *left_keys_ || keys.size() != left_keys_->size()) return;
    Inputs moved;
    for (const auto [key, left_key] : llvm::zip_equal(keys, *left_keys_)) {
      moved[left_key] = inputs.at(key);
      inputs.erase(key);
      if (key == left_key || !warn_) continue;
      warn_(FormatWarning(
          place, absl::StrCat("the input ", Quoted(key), " is taken for ",
                              Quoted(left_key),
                              "; callers need the new key, unless the input "
                              "gets a name in Keras or from rename-key")));
    }
    inputs.insert(moved.begin(), moved.end());
  }

  const WarningHandler& warn_;
  std::optional<std::vector<std::string>> left_keys_;
};

// The passes' warnings are dropped, since they are for a model that is to run.
// `leveller` is null unless the result is to be compared.
absl::StatusOr<Model> Extract(const Model& model, const ExtractOptions& options,
                              Leveller* leveller) {
  if (model.kind() == ModelKind::kGraphDef)
    return Invalid("this is a GraphDef, which has no signatures");
  ModelSource source = model.source();
  source.checkpoint = nullptr;
  LocklessContext context;
  ASSIGN_OR_RETURN(const mlir::OwningOpRef<mlir::ModuleOp> module,
                   Import({model.kind(), model.bytes(), source}, &context,
                          {.ops = options.ops}));

  std::vector<std::unique_ptr<mlir::Pass>> steps;
  steps.push_back(passes::createSelectEntry({.signature = options.signature}));
  // The first spares inlining the saver. The second sees into the init op.
  steps.push_back(passes::createStripSaver());
  steps.push_back(passes::createStripAttrs({.names = {"_gradient_op_type"}}));
  steps.push_back(passes::createInlineCalls());
  steps.push_back(passes::createStripSaver());
  steps.push_back(passes::createDropIdleControl());
  steps.push_back(passes::createRemoveIdentity());
  steps.push_back(passes::createPrune());
  if (leveller != nullptr) steps.push_back(passes::createAddDefaultAttrs());
  RETURN_IF_ERROR(RunPasses(*module, std::move(steps), {.ops = options.ops}));
  if (leveller != nullptr)
    RETURN_IF_ERROR(leveller->Level(*module, source.path));
  ASSIGN_OR_RETURN(
      const Model part,
      Export(*module, {.ops = options.ops, .assume_verified = true}));
  source.folder.clear();
  source.text.Clear();
  return Model(part.kind(), part.bytes(), std::move(source));
}

// Of a model with one graph.
absl::StatusOr<proto::GraphDef> GraphOf(const Model& model) {
  ASSIGN_OR_RETURN(const Model graph,
                   SelectFromModel(model, {.graph_only = true}));
  return graph.ToGraphDef();
}

// The values that the nodes of an extract have in the whole model.
class Values {
 public:
  absl::Status Read(const Model& whole, const Model& part,
                    const Checkpoint& checkpoint) {
    ASSIGN_OR_RETURN(const auto traced, FindVariables(whole));
    ASSIGN_OR_RETURN(const proto::GraphDef before, GraphOf(whole));
    ASSIGN_OR_RETURN(const proto::GraphDef after, GraphOf(part));
    // A node may have had to change its name, but not its resource's.
    absl::flat_hash_map<VariableId, std::vector<std::string>> users;
    for (const proto::NodeDef& node : after.node())
      users[IdOfVariable(node)].push_back(node.name());
    absl::flat_hash_map<std::string_view, VariableId> ids;
    for (const proto::NodeDef& node : before.node())
      ids.emplace(node.name(), IdOfVariable(node));
    const auto take_users = [&](const std::string& name) {
      return std::exchange(users[ids[name]], {});
    };
    for (const VariableNode& variable : traced.front().variables) {
      if (variable.sources.empty()) continue;
      for (const std::string& name : take_users(variable.name))
        RETURN_IF_ERROR(Add(name, variable.sources.front().key,
                            ReadVariable(checkpoint, variable)));
    }
    for (const RestoredTable& table : traced.front().tables) {
      for (const std::string& name : take_users(table.name)) {
        RETURN_IF_ERROR(Add(name + "-keys", table.keys.key,
                            checkpoint.Read(table.keys.key)));
        RETURN_IF_ERROR(Add(name + "-values", table.values.key,
                            checkpoint.Read(table.values.key)));
      }
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Model> GiveTo(const Model& part) {
    ModelSource source = part.source();
    ASSIGN_OR_RETURN(const Checkpoint checkpoint,
                     Checkpoint::FromTensors(std::move(tensors_), source.path));
    source.checkpoint = std::make_shared<Checkpoint>(checkpoint);
    return Model(part.kind(), part.bytes(), std::move(source));
  }

  // The key in the whole model's checkpoint.
  const std::string& KeyOf(const std::string& name) { return keys_[name]; }

 private:
  absl::Status Add(const std::string& name, const std::string& key,
                   absl::StatusOr<CheckpointTensor> tensor) {
    RETURN_IF_ERROR(tensor.status());
    keys_[name] = key;
    tensors_.emplace_back(*std::move(tensor)).key = name;
    return absl::OkStatus();
  }

  std::vector<CheckpointTensor> tensors_;
  absl::flat_hash_map<std::string, std::string> keys_;
};

// `values` is null to leave them out.
absl::StatusOr<Model> ExtractWith(Values* values, const Model& model,
                                  const ExtractOptions& options,
                                  Leveller* leveller) {
  absl::StatusOr<Model> part = Extract(model, options, leveller);
  RETURN_IF_ERROR(AtPlace(part.status(), model.source().path));
  if (values == nullptr) return part;
  ASSIGN_OR_RETURN(const std::optional<Checkpoint> checkpoint,
                   NeededCheckpoint(model));
  if (checkpoint) {
    RETURN_IF_ERROR(
        AtPlace(values->Read(model, *part, *checkpoint), model.source().path));
  }
  return values->GiveTo(*part);
}

}  // namespace

absl::StatusOr<Model> ExtractSignature(const Model& model,
                                       const ExtractOptions& options) {
  Values values;
  return ExtractWith(model.source().checkpoint ? &values : nullptr, model,
                     options, /*leveller=*/nullptr);
}

absl::StatusOr<Comparison> CompareSignatures(
    const Model& left, const Model& right,
    const CompareSignaturesOptions& options) {
  Leveller leveller(options.warn);
  const auto extract = [&](const Model& model, Values& values) {
    return ExtractWith(
        options.compare.variables ? &values : nullptr, model,
        {.signature = options.signature, .ops = options.compare.ops},
        &leveller);
  };
  Values our_values;
  Values their_values;
  ASSIGN_OR_RETURN(const Model ours, extract(left, our_values));
  ASSIGN_OR_RETURN(const Model theirs, extract(right, their_values));
  CompareOptions rules = options.compare;
  rules.semantic = true;
  // Inferred shapes would repeat one change at each later node.
  rules.ignore.insert(rules.ignore.end(),
                      {"function-names", "node-names", "debug-info",
                       "attr:_output_shapes", "attr:_input_shapes"});
  ASSIGN_OR_RETURN(Comparison comparison, Compare(ours, theirs, rules));
  for (Difference& difference : comparison.differences) {
    if (!difference.key) continue;
    Values& values =
        difference.kind == Difference::Kind::kAdded ? their_values : our_values;
    difference.key = values.KeyOf(*difference.key);
  }
  return comparison;
}

}  // namespace graphlift
