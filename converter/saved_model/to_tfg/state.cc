#include "converter/saved_model/to_tfg/state.h"

#include <cstdint>
#include <iterator>
#include <utility>

#include "converter/executor/types.h"
#include "converter/saved_model/names.h"
#include "mlir_bridge/dialect/nodes.h"
#include "mlir_bridge/graph/body.h"
#include "mlir_bridge/passes/freeze/stored_values.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"

namespace graphlift::saved_model {
namespace {

mlir::TypeAttr ElementAttr(mlir::Type type) {
  return mlir::TypeAttr::get(PlainElement(type));
}

std::string NameOf(mlir::Value value) { return SourceOf(value).name().str(); }

}  // namespace

std::string TensorNameOf(mlir::Value value) {
  return absl::StrCat(NameOf(value), ":", SourceOf(value).port);
}

std::string NodeNameFor(llvm::StringRef text) {
  std::string name = text.ltrim('_').str();
  for (char& c : name) {
    if (!IsValidNodeName(std::string{'a', c})) c = '_';
  }
  return IsValidNodeName(name) ? name : "node" + name;
}

State::State(const Contents& contents, executor::NodeNamer& nodes,
             mlir::MLIRContext* context, proto::MetaGraphDef& meta)
    : contents_(contents), nodes_(nodes), builder_(context), meta_(meta) {
  for (const auto& [name, global] : contents.globals) {
    if (global.is_mutable) Handle(name);
  }
  for (auto [name, file] : contents.assets) {
    const bool is_asset = file.consume_front(kAssetFolder);
    const mlir::Value path = paths_[name] =
        AddStrings(is_asset ? "asset_path" : "checkpoint_path", {}, file);
    if (!is_asset) continue;
    proto::AssetFileDef& asset = *meta.add_asset_file_def();
    asset.mutable_tensor_info()->set_name(TensorNameOf(path));
    asset.set_filename(file);
  }
}

mlir::Value State::Handle(mlir::StringAttr symbol) {
  mlir::Value& handle = handles_[symbol];
  if (!handle)
    handle = AddVariable(symbol, contents_.globals.find(symbol)->second.type);
  return handle;
}

mlir::Value State::Constant(mlir::StringAttr symbol) {
  mlir::Value& constant = constants_[symbol];
  if (!constant) {
    const Global& global = contents_.globals.find(symbol)->second;
    NodeSpec spec = passes::ConstSpec(global.value);
    spec.location = global.op->getLoc();
    constant = Add(NodeNameFor(symbol), std::move(spec))->getResult(0);
  }
  return constant;
}

mlir::Value State::KeptPath(mlir::StringAttr asset) {
  mlir::Value& kept = kept_paths_[asset];
  if (kept) return kept;
  const mlir::Value path = FedPath(asset);
  const mlir::Type type =
      mlir::RankedTensorType::get({}, PlainElement(path.getType()));
  const mlir::Value handle = AddVariable(asset, type);
  set_up_.push_back(AddAssignment(handle, path));
  return kept = AddRead(handle, type);
}

absl::StatusOr<StoredState> State::AddSaver(executor::Losses& losses) {
  StoredState stored;
  llvm::SmallVector<llvm::StringRef> keys;
  llvm::SmallVector<mlir::Type> types;
  Values handles;
  for (const auto& [name, global] : contents_.globals) {
    if (tfg::AttrsWithProperties(global.op).contains(kExportedNamesAttr))
      losses.Note("the exported names of global tensors", name.strref());
    if (!handles_.contains(name) && !constants_.contains(name))
      losses.Note("immutable global tensors that nothing reads", name.strref());
    if (!handles_.contains(name) || !global.value) continue;
    keys.push_back(name);
    types.push_back(PlainElement(global.type));
    handles.push_back(handles_[name]);
    stored.checkpoint.push_back(SparseDictionary(builder_.getContext())
                                    .Set("key", name)
                                    .Set("value", global.value)
                                    .Build());
  }
  if (keys.empty()) return stored;
  if (meta_.has_saver_def()) {
    return Invalid("the global tensor ", Quoted(keys[0]),
                   " needs a checkpoint of its own, and an initializer reads ",
                   Quoted(kCheckpointAsset));
  }

  const int64_t count = std::ssize(keys);
  const mlir::Value prefix = AddStrings("save/Const", {}, {"model"});
  NodeSpec restore = {.op = "RestoreV2",
                      .inputs = {prefix, AddStrings("save/keys", count, keys),
                                 AddStrings("save/slices", count, {""})}};
  restore.attrs.set("dtypes", builder_.getTypeArrayAttr(types));
  NodeSpec save = restore;
  save.op = "SaveV2";
  for (const mlir::Type type : types)
    restore.results.push_back(mlir::UnrankedTensorType::get(type));
  mlir::Operation* values = Add("save/RestoreV2", std::move(restore));
  Values assignments;
  for (const auto [i, handle] : llvm::enumerate(handles)) {
    assignments.push_back(AddAssignment(handle, values->getResult(i)));
    save.inputs.push_back(AddRead(handle, values->getResult(i).getType()));
    proto::VariableDef& variable = stored.variables.emplace_back();
    variable.set_variable_name(TensorNameOf(handle));
    variable.set_initializer_name(NameOf(assignments.back()));
    variable.set_snapshot_name(TensorNameOf(save.inputs.back()));
    variable.set_is_resource(true);
  }
  const mlir::Value saved = tfg::ControlResult(Add("save/SaveV2", save));
  proto::SaverDef& saver = *meta_.mutable_saver_def();
  saver.set_filename_tensor_name(TensorNameOf(prefix));
  saver.set_save_tensor_name(TensorNameOf(
      Add("save/saved", IdentitySpec(prefix, saved))->getResult(0)));
  saver.set_restore_op_name(
      tfg::NodeName(Add("save/restore_all", NoOpSpec(assignments))));
  saver.set_version(proto::SaverDef::V2);
  return stored;
}

mlir::Operation* State::Add(const std::string& name, NodeSpec spec) {
  if (!spec.location) spec.location = builder_.getUnknownLoc();
  mlir::Operation* node = nodes_.Add(std::move(spec));
  nodes_.Name(node, name);
  return node;
}

mlir::Value State::AddStrings(const std::string& name,
                              llvm::ArrayRef<int64_t> shape,
                              llvm::ArrayRef<llvm::StringRef> texts) {
  const mlir::ShapedType type = mlir::RankedTensorType::get(
      shape, LiftDataType(proto::DT_STRING, builder_.getContext()));
  return Add(name,
             passes::ConstSpec(mlir::DenseStringElementsAttr::get(type, texts)))
      ->getResult(0);
}

mlir::Value State::AddVariable(llvm::StringRef name, mlir::Type type) {
  // TensorFlow's importer needs the node to have the variable's name.
  const mlir::StringAttr unique = nodes_.Take(NodeNameFor(name));
  NodeSpec spec = {.op = "VarHandleOp",
                   .results = {mlir::UnrankedTensorType::get(LiftDataType(
                       proto::DT_RESOURCE, builder_.getContext()))}};
  spec.attrs.set("dtype", ElementAttr(type));
  spec.attrs.set("shape", executor::ShapeOf(type));
  spec.attrs.set("shared_name", unique);
  spec.location = builder_.getUnknownLoc();
  mlir::Operation* node = nodes_.Add(std::move(spec));
  SetNodeName(node, unique);
  return node->getResult(0);
}

mlir::Value State::AddRead(mlir::Value handle, mlir::Type type) {
  NodeSpec spec = {
      .op = "ReadVariableOp", .inputs = {handle}, .results = {type}};
  spec.attrs.set("dtype", ElementAttr(type));
  return Add(NameOf(handle) + "/Read", std::move(spec))->getResult(0);
}

mlir::Value State::AddAssignment(mlir::Value handle, mlir::Value value) {
  NodeSpec spec = {.op = "AssignVariableOp", .inputs = {handle, value}};
  spec.attrs.set("dtype", ElementAttr(value.getType()));
  return tfg::ControlResult(Add(NameOf(handle) + "/Assign", std::move(spec)));
}

}  // namespace graphlift::saved_model
