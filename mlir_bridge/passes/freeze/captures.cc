#include "mlir_bridge/passes/freeze/captures.h"

#include <utility>

#include "mlir_bridge/graph/calls.h"
#include "mlir_bridge/graph/resource_names.h"
#include "mlir_bridge/passes/freeze/object_graph.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"

namespace graphlift::passes {
namespace {

// Null unless the function gives one value, and takes none.
mlir::Operation* SourceOfResult(tfg::FuncOp function) {
  if (!function || function.getNumDataArguments() != 0) return nullptr;
  const mlir::OperandRange results =
      tfg::DataOperands(&function.getBlock().back());
  return results.size() == 1 ? SourceOf(results[0]).node : nullptr;
}

// The op and the `shared_name` of the handle that `node` gives, or else null.
// Each time that a model is loaded and saved, a call is put around it.
mlir::Attribute ResourceOf(mlir::Operation* node, const Graph& graph) {
  constexpr int kMostSteps = 64;
  for (int step = 0; node != nullptr && step < kMostSteps; ++step) {
    const mlir::OperandRange inputs = tfg::DataOperands(node);
    if (!inputs.empty()) {
      if (!IsOp(node, {"Identity"})) break;
      node = SourceOf(inputs[0]).node;
    } else if (node->hasAttrOfType<mlir::StringAttr>("shared_name")) {
      const mlir::StringAttr name = SharedNameOf(node);
      if (!name) break;
      return mlir::ArrayAttr::get(graph.context(),
                                  {node->getName().getIdentifier(), name});
    } else {
      const auto callees = Callees(node);
      node = SourceOfResult(graph.function(
          callees.empty() ? tfg::TensorFlowOpName(node->getName())
                          : callees[0].str()));
    }
  }
  return nullptr;
}

}  // namespace

absl::StatusOr<mlir::Value> Captures::Find(int id) {
  const auto& objects = nodes_.graph().meta_graph().object_graph_def().nodes();
  if (id < 0 || id >= objects.size())
    return Invalid("it captures an object that the model lacks");
  const proto::SavedObject& object = objects[id];
  std::string name = object.constant().operation();
  if (object.has_variable()) {
    if (!keys_) RETURN_IF_ERROR(ReadKeys());
    if (id < keys_->nodes_size() && keys_->nodes(id).attributes_size() == 1)
      name = by_key_.lookup(keys_->nodes(id).attributes(0).checkpoint_key());
  }
  mlir::Operation* node = object.has_asset()      ? FindAsset(object.asset())
                          : object.has_resource() ? FindResource(object)
                          : name.empty()          ? nullptr
                                                  : nodes_.Find(name);
  if (node != nullptr && !tfg::DataResults(node).empty())
    return node->getResult(0);
  return Invalid("it captures object ", id,
                 ", which is no saved variable, constant, asset or named "
                 "resource of the graph; use the option `signature`");
}

// The checkpoint numbers the objects as the model does, and gives their keys.
absl::Status Captures::ReadKeys() {
  ASSIGN_OR_RETURN(const Checkpoint checkpoint, stored_.checkpoint());
  ASSIGN_OR_RETURN(const CheckpointTensor objects,
                   checkpoint.Read(kObjectGraphKey));
  proto::TrackableObjectGraph keys;
  for (const std::string& bytes : objects.values.strings)
    RETURN_IF_ERROR(MergeWire(bytes, /*depth=*/0, keys));
  ASSIGN_OR_RETURN(const GraphVariables traced, FindVariables(nodes_.graph()));
  for (const VariableNode& variable : traced.variables) {
    if (variable.sources.size() == 1 && variable.sources[0].slice.empty())
      by_key_.try_emplace(variable.sources[0].key, variable.name);
  }
  keys_ = std::move(keys);
  return absl::OkStatus();
}

// Only the init op is fed the path, and keeps it in a variable.
mlir::Operation* Captures::FindAsset(const proto::SavedAsset& asset) {
  const auto& files = nodes_.graph().meta_graph().asset_file_def();
  const int index = asset.asset_file_def_index();
  if (index < 0 || index >= files.size()) return nullptr;
  mlir::Operation* path =
      nodes_.Find(nodes_.body().NodeIn(files[index].tensor_info().name()));
  if (path == nullptr) return nullptr;
  for (mlir::OpOperand* use : UsesOf(path)) {
    mlir::Operation* setter = use->getOwner();
    if (use->getOperandNumber() != 1 || !IsOp(setter, {"AssignVariableOp"}) ||
        !setter->hasAttr("dtype")) {
      continue;
    }
    NodeSpec read = {.op = "ReadVariableOp", .inputs = {setter->getOperand(0)}};
    read.attrs.set("dtype", setter->getAttr("dtype"));
    return nodes_.Add(std::move(read));
  }
  return nullptr;
}

// The graph has the op that the resource's own function would make it with.
mlir::Operation* Captures::FindResource(const proto::SavedObject& resource) {
  const GraphEdit& graph = nodes_.graph();
  if (!resources_) {
    resources_.emplace();
    for (mlir::Operation* node : nodes_.body().Nodes()) {
      if (const mlir::Attribute identity = ResourceOf(node, graph))
        resources_->try_emplace(identity, node);
    }
  }
  const auto& objects = nodes_.graph().meta_graph().object_graph_def().nodes();
  for (const auto& child : resource.children()) {
    if (child.local_name() != "_create_resource" || child.node_id() < 0 ||
        child.node_id() >= objects.size()) {
      continue;
    }
    for (const std::string& trace : TracesOf(objects[child.node_id()])) {
      if (const mlir::Attribute identity =
              ResourceOf(SourceOfResult(graph.function(trace)), graph))
        return resources_->lookup(identity);
    }
  }
  return nullptr;
}

}  // namespace graphlift::passes
