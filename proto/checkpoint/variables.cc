#include "proto/checkpoint/variables.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/node_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/cord.h"
#include "proto/base/status.h"
#include "proto/checkpoint/checkpoint_store.h"
#include "proto/checkpoint/slice.h"
#include "proto/checkpoint/value_tracer.h"
#include "proto/ops/conventions.h"
#include "proto/tensor/dtype.h"
#include "proto/tensor/tensor_values.h"

namespace graphlift {
namespace {

using ::graphlift::proto::NodeDef;
using Frame = ValueTracer::Frame;
using Value = ValueTracer::Value;

bool IsVariable(const NodeDef& node) {
  return node.op() == "VarHandleOp" || node.op() == "VariableV2" ||
         node.op() == "Variable";
}

bool IsRestore(const NodeDef& node) {
  return node.op() == "RestoreV2" || node.op() == "RestoreSlice" ||
         node.op() == "Restore";
}

bool IsTableImport(const NodeDef& node) {
  return node.op() == "LookupTableImportV2" || node.op() == "LookupTableImport";
}

bool IsAssignment(const NodeDef& node) {
  return node.op() == "AssignVariableOp" || node.op() == "Assign" ||
         IsTableImport(node);
}

bool HasRestoreOp(const proto::GraphDef& graph) {
  return std::ranges::any_of(graph.node(), IsRestore) ||
         std::ranges::any_of(graph.library().function(),
                             [](const proto::FunctionDef& function) {
                               return std::ranges::any_of(function.node_def(),
                                                          IsRestore);
                             });
}

proto::TensorShapeProto DeclaredShape(const NodeDef& node) {
  const proto::AttrValue& attr = AttrOf(node, "shape");
  proto::TensorShapeProto shape = attr.shape();
  // The oldest op spells an unknown shape as it does a scalar.
  if (!attr.has_shape() || (node.op() == "Variable" && shape.dim().empty())) {
    shape.set_unknown_rank(true);
  }
  return shape;
}

class VariableFinder {
 public:
  explicit VariableFinder(const proto::GraphDef& graph)
      : graph_(graph), tracer_(graph) {}

  absl::StatusOr<GraphVariables> Run(const proto::SaverDef* saver) {
    ListVariables();
    std::vector<const NodeDef*> nodes;
    if (saver != nullptr)
      nodes = tracer_.NodesNeededBy(saver->restore_op_name());
    if (nodes.empty()) {
      found_.keys_are_names = true;
      for (const NodeDef& node : graph_.node()) nodes.push_back(&node);
    }
    if (HasRestoreOp(graph_)) {
      tracer_.VisitThroughCalls(
          nodes, IsAssignment, [&](const Frame& frame, const NodeDef& node) {
            IsTableImport(node) ? AddTable(frame, node) : AddKey(frame, node);
          });
    }
    for (VariableNode& variable : found_.variables) {
      VariableNode& first = found_.variables[variable.first_node];
      if (found_.keys_are_names && &variable == &first) {
        first.sources = {{.key = first.name}};
      }
      for (const RestoreSource& source : first.sources) {
        tracer_.Spend(source.key.size() + source.slice.size());
      }
      RETURN_IF_ERROR(tracer_.status());
      variable.sources = first.sources;
    }
    RETURN_IF_ERROR(tracer_.status());
    return std::move(found_);
  }

 private:
  void ListVariables() {
    for (const NodeDef& node : graph_.node()) {
      if (!IsVariable(node)) continue;
      const int position = static_cast<int>(found_.variables.size());
      found_.variables.push_back(
          {.name = node.name(),
           .dtype = RemoveRef(AttrOf(node, "dtype").type()),
           .shape = DeclaredShape(node),
           .first_node = first_nodes_.try_emplace(IdOfVariable(node), position)
                             .first->second});
    }
  }

  void AddKey(const Frame& frame, const NodeDef& assignment) {
    std::optional<RestoreSource> source = SourceOf(frame, assignment, 1);
    if (!source) return;
    const NodeDef* target = tracer_.Trace(frame, assignment, 0).node;
    if (target == nullptr || !IsVariable(*target)) return;
    const VariableId id = IdOfVariable(*target);
    if (!tracer_.Spend(std::get<1>(id).size() + std::get<2>(id).size())) return;
    const auto first = first_nodes_.find(id);
    if (first == first_nodes_.end()) return;
    // Two are enough to show that they disagree.
    std::vector<RestoreSource>& sources =
        found_.variables[first->second].sources;
    if (sources.empty() || (sources.size() == 1 && sources[0] != *source)) {
      sources.push_back(*std::move(source));
    }
  }

  void AddTable(const Frame& frame, const NodeDef& import) {
    std::optional<RestoreSource> keys = SourceOf(frame, import, 1);
    std::optional<RestoreSource> values = SourceOf(frame, import, 2);
    if (!keys || !values) return;
    const Value table = tracer_.Trace(frame, import, 0);
    if (table.node == nullptr) return;
    // In a model that was loaded and saved again, a call gives the handle.
    const NodeDef* handle = table.node;
    for (const Frame* inner = table.frame; inner->caller != nullptr;
         inner = inner->caller) {
      handle = inner->call;
    }
    if (handle != table.node && !handle->input().empty()) return;
    if (tracer_.Spend(handle->name().size()) &&
        tables_.emplace(handle, keys->key, values->key).second) {
      found_.tables.push_back(
          {handle->name(), *std::move(keys), *std::move(values)});
    }
  }

  std::optional<RestoreSource> SourceOf(const Frame& frame, const NodeDef& node,
                                        int input) {
    Value value = tracer_.Trace(frame, node, input);
    const bool is_reshaped = value.node && value.node->op() == "Reshape";
    if (is_reshaped) value = tracer_.Trace(*value.frame, *value.node, 0);
    if (value.node == nullptr || !IsRestore(*value.node)) return std::nullopt;
    found_.keys_are_names = false;
    const std::optional<std::string_view> key = StringFor(value, 1);
    const std::optional<std::string_view> slice =
        value.node->op() == "Restore" ? "" : StringFor(value, 2);
    if (!key || !slice || !tracer_.Spend(key->size() + slice->size())) {
      return std::nullopt;
    }
    return RestoreSource{std::string(*key), std::string(*slice), is_reshaped};
  }

  // The element of a restore op's constant input that goes with its output.
  std::optional<std::string_view> StringFor(const Value& restored, int input) {
    const NodeDef* constant =
        tracer_.Trace(*restored.frame, *restored.node, input).node;
    if (constant == nullptr || constant->op() != "Const") return std::nullopt;
    const auto [known, is_new] = constants_.try_emplace(constant);
    std::optional<DecodedTensor>& decoded = known->second;
    const proto::TensorProto& tensor = AttrOf(*constant, "value").tensor();
    if (is_new && tensor.dtype() == proto::DT_STRING) {
      decoded = DecodeTensor(tensor, absl::Cord(tensor.tensor_content()));
    }
    if (!decoded || restored.output >= decoded->values.count)
      return std::nullopt;
    return decoded->values.At(restored.output);
  }

  const proto::GraphDef& graph_;
  ValueTracer tracer_;
  GraphVariables found_;
  absl::flat_hash_map<VariableId, int> first_nodes_;
  absl::flat_hash_set<std::tuple<const NodeDef*, std::string, std::string>>
      tables_;
  absl::node_hash_map<const NodeDef*, std::optional<DecodedTensor>> constants_;
};

bool Allows(const proto::TensorShapeProto& declared,
            const proto::TensorShapeProto& actual) {
  using Dim = proto::TensorShapeProto::Dim;
  return declared.unknown_rank() ||
         std::ranges::equal(declared.dim(), actual.dim(),
                            [](const Dim& wanted, const Dim& dim) {
                              return wanted.size() == -1 ||
                                     wanted.size() == dim.size();
                            });
}

absl::StatusOr<CheckpointTensor> ReadChecked(const Checkpoint& checkpoint,
                                             const VariableNode& variable) {
  if (variable.sources.empty()) {
    return absl::NotFoundError(
        "the graph does not restore it from a checkpoint");
  }
  const RestoreSource& source = variable.sources.front();
  if (variable.sources.size() > 1) {
    return Invalid("the graph restores it both from ", Quoted(source.key),
                   " and from ", Quoted(variable.sources[1].key),
                   "; a MetaGraph's saver would tell which is meant");
  }
  ASSIGN_OR_RETURN(CheckpointTensor tensor,
                   checkpoint.Read(source.key, source.slice));
  ASSIGN_OR_RETURN(tensor.shape, RestoredShape(checkpoint, variable, source));
  return tensor;
}

absl::StatusOr<proto::TensorShapeProto> FittedShape(
    const CheckpointEntry* entry, const VariableNode& variable,
    const RestoreSource& source) {
  if (entry == nullptr) return NoSuchKey();
  ASSIGN_OR_RETURN(const Box box, ParseSlice(source.slice, entry->shape));
  proto::TensorShapeProto shape = ShapeOf(box);
  if (source.is_reshaped &&
      CountElements(variable.shape) == CountElements(shape))
    shape = variable.shape;
  if (entry->dtype == variable.dtype && Allows(variable.shape, shape))
    return shape;
  return Invalid("the checkpoint has ", DataTypeName(entry->dtype), " ",
                 ShapeText(shape), ", but the variable is ",
                 DataTypeName(variable.dtype), " ", ShapeText(variable.shape));
}

}  // namespace

VariableId IdOfVariable(const NodeDef& node) {
  const std::string_view shared = AttrOf(node, "shared_name").s();
  return {node.op() == "VarHandleOp", AttrOf(node, "container").s(),
          shared.empty() || shared == kAnonymousName ? node.name() : shared};
}

absl::StatusOr<proto::TensorShapeProto> RestoredShape(
    const Checkpoint& checkpoint, const VariableNode& variable,
    const RestoreSource& source) {
  auto shape = FittedShape(checkpoint.Find(source.key), variable, source);
  RETURN_IF_ERROR(Within(shape.status(), "key", source.key));
  return shape;
}

absl::StatusOr<GraphVariables> FindVariables(const proto::GraphDef& graph,
                                             const proto::SaverDef* saver) {
  return VariableFinder(graph).Run(saver);
}

absl::StatusOr<CheckpointTensor> ReadVariable(const Checkpoint& checkpoint,
                                              const VariableNode& variable) {
  absl::StatusOr<CheckpointTensor> tensor = ReadChecked(checkpoint, variable);
  if (tensor.ok()) return tensor;
  return AtPlace(Within(tensor.status(), "variable", variable.name),
                 checkpoint.place());
}

}  // namespace graphlift
