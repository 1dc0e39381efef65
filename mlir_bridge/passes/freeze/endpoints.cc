#include "mlir_bridge/passes/freeze/endpoints.h"

#include <utility>

#include "mlir_bridge/passes/freeze/stored_values.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/nearest_names.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"

namespace graphlift::passes {
namespace {

std::vector<Endpoint> EndpointsOf(
    google::protobuf::Map<std::string, proto::TensorInfo>& infos) {
  std::vector<Endpoint> endpoints;
  for (const std::string& key : SortedKeys(infos)) {
    const std::vector<TensorPart> parts = PartsOf(infos.at(key));
    const std::vector<std::string*> mentions = NamesIn(infos.at(key));
    for (const auto [i, part] : llvm::enumerate(parts)) {
      Endpoint& endpoint = endpoints.emplace_back(
          parts.size() == 1 ? key : absl::StrCat(key, "/", i),
          std::string(part.name), part.dtype);
      if (part.shape != nullptr) endpoint.shape = *part.shape;
      if (parts.size() == mentions.size()) endpoint.mention = mentions[i];
    }
  }
  return endpoints;
}

// Finds the node of the main graph for an object that a function captures.
class Captures {
 public:
  Captures(const std::string& checkpoint, BodyEdit& nodes)
      : nodes_(nodes), stored_(nodes.graph(), checkpoint) {}

  absl::StatusOr<mlir::Value> Find(int id) {
    const auto& objects =
        nodes_.graph().meta_graph().object_graph_def().nodes();
    if (id < 0 || id >= objects.size())
      return Invalid("it captures an object that the model lacks");
    std::string name = objects[id].constant().operation();
    if (objects[id].has_variable()) {
      if (!keys_) RETURN_IF_ERROR(ReadKeys());
      if (id < keys_->nodes_size() && keys_->nodes(id).attributes_size() == 1)
        name = by_key_.lookup(keys_->nodes(id).attributes(0).checkpoint_key());
    }
    mlir::Operation* node = name.empty() ? nullptr : nodes_.Find(name);
    if (node != nullptr && !tfg::DataResults(node).empty())
      return node->getResult(0);
    return Invalid(
        "it captures something other than a saved variable or a "
        "constant, such as a table; use the option `signature`");
  }

 private:
  // The checkpoint numbers the objects as the model does, and gives their keys.
  absl::Status ReadKeys() {
    ASSIGN_OR_RETURN(const Checkpoint checkpoint, stored_.checkpoint());
    ASSIGN_OR_RETURN(const CheckpointTensor objects,
                     checkpoint.Read("_CHECKPOINTABLE_OBJECT_GRAPH"));
    keys_.emplace();
    for (const std::string& bytes : objects.values.strings)
      RETURN_IF_ERROR(MergeWire(bytes, /*depth=*/0, *keys_));
    ASSIGN_OR_RETURN(const GraphVariables traced,
                     FindVariables(nodes_.graph()));
    for (const VariableNode& variable : traced.variables) {
      if (variable.sources.size() == 1 && variable.sources[0].slice.empty())
        by_key_.try_emplace(variable.sources[0].key, variable.name);
    }
    return absl::OkStatus();
  }

  BodyEdit& nodes_;
  StoredValues stored_;
  std::optional<proto::TrackableObjectGraph> keys_;
  llvm::StringMap<std::string> by_key_;
};

NodeSpec PlaceholderFor(tfg::FuncOp function, unsigned index,
                        mlir::Type element) {
  NodeSpec spec = {.op = "Placeholder"};
  spec.attrs.set("dtype", mlir::TypeAttr::get(element));
  for (const Hint shape :
       {Hint(function.getDataArgumentAttrs(index))["tf._output_shapes"].Item(0),
        Hint(function->getAttr("tf._input_shapes")).Item(index)}) {
    if (shape.As<tf_type::ShapeAttr>()) spec.attrs.set("shape", shape.attr());
  }
  return spec;
}

absl::StatusOr<Endpoints> AddCall(tfg::FuncOp function,
                                  const std::string& checkpoint,
                                  BodyEdit& nodes) {
  GraphEdit& edit = nodes.graph();
  const OpInfo& op = *edit.ops().Find(function.getSymName());
  const auto no_attrs = mlir::DictionaryAttr::get(edit.context());
  const std::optional<ArgLayout> inputs = ArgLayout::OfInputs(op, no_attrs);
  const std::optional<ArgLayout> outputs = ArgLayout::OfOutputs(op, no_attrs);
  const auto is_plain = [](const std::optional<ArgLayout>& layout) {
    return layout &&
           llvm::all_of(layout->args(), [&](const ArgLayout::Arg& arg) {
             return arg.count == 1 && layout->ElementType(arg.first);
           });
  };
  if (!is_plain(inputs) || !is_plain(outputs))
    return Invalid(
        "the types of its arguments or results depend on its caller");
  if (outputs->size() == 0) return Invalid("it has no results");

  const auto& concrete =
      edit.meta_graph().object_graph_def().concrete_functions();
  std::vector<int> captured;
  if (const auto found = concrete.find(op.name()); found != concrete.end())
    captured.assign(found->second.bound_inputs().begin(),
                    found->second.bound_inputs().end());

  Endpoints endpoints;
  NodeSpec call = {.op = op.name(), .name = "call"};
  for (int i = 0; i < inputs->size() - std::ssize(captured); ++i) {
    const std::string& name = op.definition().input_arg(i).name();
    if (DataTypeOf(inputs->ElementType(i)) == proto::DT_RESOURCE)
      return Invalid("nothing says which resource its argument ", Quoted(name),
                     " is");
    mlir::Operation* input =
        nodes.Add(PlaceholderFor(function, i, inputs->ElementType(i)));
    endpoints.inputs.push_back({name, tfg::NodeName(input).str()});
    call.inputs.push_back(input->getResult(0));
  }
  Captures captures(checkpoint, nodes);
  for (const int id : captured) {
    ASSIGN_OR_RETURN(call.inputs.emplace_back(), captures.Find(id));
  }
  const std::string name = tfg::NodeName(nodes.Add(std::move(call))).str();
  for (const auto [i, output] : llvm::enumerate(op.definition().output_arg()))
    endpoints.outputs.push_back({output.name(), absl::StrCat(name, ":", i)});
  return endpoints;
}

}  // namespace

Endpoints EndpointsOf(proto::SignatureDef& signature) {
  return {EndpointsOf(*signature.mutable_inputs()),
          EndpointsOf(*signature.mutable_outputs())};
}

absl::StatusOr<Endpoints> AddCall(const std::string& function,
                                  const std::string& checkpoint,
                                  BodyEdit& nodes) {
  if (const tfg::FuncOp callee = nodes.graph().function(function)) {
    absl::StatusOr<Endpoints> endpoints = AddCall(callee, checkpoint, nodes);
    RETURN_IF_ERROR(Within(endpoints.status(), "function", function));
    return endpoints;
  }
  NearestNames nearest(function);
  for (tfg::FuncOp other : nodes.graph().module().getOps<tfg::FuncOp>())
    nearest.Consider(other.getSymName());
  return Invalid("there is no function ", Quoted(function),
                 nearest.Suggestion());
}

}  // namespace graphlift::passes
