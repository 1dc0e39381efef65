#include "converter/executor/from_tfg/entry.h"

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_join.h"
#include "converter/executor/names.h"
#include "converter/executor/types.h"
#include "graphlift/proto/model.pb.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir_bridge/values/describe.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/module_layout.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/nearest_names.h"
#include "proto/base/status.h"
#include "proto/ops/tensor_name.h"

namespace graphlift::executor {
namespace {

// Lists the dense tensors that a signature's input or output consists of.
void AddTensors(const proto::TensorInfo& info,
                std::vector<proto::TensorInfo>& tensors) {
  if (info.has_coo_sparse()) {
    const auto add = [&](std::string_view name, proto::DataType dtype) {
      tensors.emplace_back().set_name(name);
      tensors.back().set_dtype(dtype);
    };
    add(info.coo_sparse().indices_tensor_name(), proto::DT_INT64);
    add(info.coo_sparse().values_tensor_name(), info.dtype());
    add(info.coo_sparse().dense_shape_tensor_name(), proto::DT_INT64);
  } else if (info.has_composite_tensor()) {
    for (const proto::TensorInfo& part : info.composite_tensor().components())
      AddTensors(part, tensors);
  } else {
    tensors.push_back(info);
  }
}

std::vector<proto::TensorInfo> TensorsByKey(
    const google::protobuf::Map<std::string, proto::TensorInfo>& infos) {
  std::vector<proto::TensorInfo> tensors;
  for (const auto& [key, info] :
       std::map<std::string, proto::TensorInfo>(infos.begin(), infos.end())) {
    AddTensors(info, tensors);
  }
  return tensors;
}

absl::StatusOr<EntryOptions> FromSignature(const EntryOptions& options,
                                           mlir::ModuleOp module) {
  if (!options.inputs.empty() || !options.outputs.empty()) {
    return Invalid("give either a signature or inputs and outputs, not both");
  }
  const auto signatures = Hint(module->getAttr(kMetaGraphAttr))["signature_def"]
                              .As<mlir::DictionaryAttr>();
  if (!signatures) {
    return Invalid("the model has no signatures; use --inputs and --outputs");
  }
  const mlir::Attribute chosen = signatures.get(options.signature);
  if (!chosen) {
    NearestNames nearest(options.signature);
    for (const mlir::NamedAttribute entry : signatures)
      nearest.Consider(entry.getName());
    return Invalid("the model has no signature ", Quoted(options.signature),
                   nearest.Suggestion());
  }
  proto::SignatureDef signature;
  RETURN_IF_ERROR(LowerMessage(chosen, /*depth=*/0, signature));
  EntryOptions entry = {.control_outputs = options.control_outputs,
                        .prune = true};
  // Two keys may stand for one tensor.
  absl::flat_hash_set<std::string> fed;
  for (const proto::TensorInfo& input : TensorsByKey(signature.inputs())) {
    if (!fed.insert(input.name()).second) continue;
    entry.inputs.push_back({input.name()});
    if (input.has_tensor_shape())
      entry.inputs.back().shape = input.tensor_shape();
  }
  for (const proto::TensorInfo& output : TensorsByKey(signature.outputs())) {
    // A signature that only initialises names an op, with no port and no type.
    const bool is_op = output.dtype() == proto::DT_INVALID &&
                       SplitGraphInput(output.name()).port.empty();
    (is_op ? entry.control_outputs : entry.outputs).push_back(output.name());
  }
  return entry;
}

class Cutter {
 public:
  Cutter(FlatGraph& graph, mlir::MLIRContext* context)
      : graph_(graph), context_(context) {
    for (const auto [index, node] : llvm::enumerate(graph.nodes))
      indices_.emplace(node.name, index);
  }

  absl::Status Feed(const EntryInput& input) {
    ASSIGN_OR_RETURN(const Port port, FindTensor(input.name));
    ASSIGN_OR_RETURN(const mlir::Type type, TypeOf(input, port));
    const int argument = static_cast<int>(graph_.nodes.size());
    if (!feeds_.try_emplace({port.node, port.index}, argument).second)
      return Invalid("it is named twice");
    graph_.arguments.push_back(argument);
    graph_.nodes.push_back({.kind = FlatNode::Kind::kArgument,
                            .name = graph_.nodes[port.node].name,
                            .attrs = mlir::DictionaryAttr::get(context_),
                            .results = {type}});
    FlatNode& fed = graph_.nodes[port.node];
    if (fed.results.size() == 1 || fed.kind == FlatNode::Kind::kMissing) {
      fed.is_optional = true;
      replaced_.insert(port.node);
    }
    return absl::OkStatus();
  }

  absl::Status Fetch(std::string_view name) {
    ASSIGN_OR_RETURN(graph_.results.emplace_back(), FindTensor(name));
    return absl::OkStatus();
  }

  // Call it after `Feed`.
  absl::Status Target(std::string_view name) {
    ASSIGN_OR_RETURN(const int node, FindNode(name));
    if (replaced_.contains(node))
      return Invalid("it is also an input, and so does not run");
    graph_.control_results.push_back(node);
    return absl::OkStatus();
  }

  // Makes everything that read a fed tensor read its argument.
  void Rewire() {
    const auto rewire = [&](Port& port) {
      const auto feed = feeds_.find(std::pair(port.node, port.index));
      if (feed != feeds_.end()) port = {feed->second};
    };
    const auto is_replaced = [&](int node) { return replaced_.contains(node); };
    for (FlatNode& node : graph_.nodes) {
      llvm::for_each(node.inputs, rewire);
      llvm::erase_if(node.controls, is_replaced);
    }
    llvm::for_each(graph_.results, rewire);
  }

 private:
  absl::StatusOr<int> FindNode(std::string_view name) const {
    if (name.find(',') != std::string_view::npos)
      return Invalid("'tf.entry_function' cannot hold a name with a comma");
    const auto found = indices_.find(name);
    if (found != indices_.end()) return found->second;
    NearestNames nearest(name);
    for (const FlatNode& node : graph_.nodes) nearest.Consider(node.name);
    return Invalid("the graph has no node ", Quoted(name),
                   nearest.Suggestion());
  }

  absl::StatusOr<Port> FindTensor(std::string_view name) {
    const TensorName parts = SplitGraphInput(name);
    ASSIGN_OR_RETURN(const int index,
                     FindNode(parts.is_control ? name : parts.node));
    FlatNode& node = graph_.nodes[index];
    const int result = PortNumber(parts.port).value_or(kMostOutputs);
    if (ClaimOutput(node, result)) return Port{index, result};
    return Invalid("the node has ", node.results.size(), " outputs",
                   node.results.empty() ? "; use --control-outputs" : "");
  }

  absl::StatusOr<mlir::Type> TypeOf(const EntryInput& input, Port port) const {
    mlir::Type known = graph_.nodes[port.node].results[port.index];
    const mlir::Type stated =
        input.dtype ? LiftDataType(*input.dtype, context_) : nullptr;
    if (!known && !stated)
      return Invalid("its type is not known; give it with --input-types");
    if (!known) known = mlir::UnrankedTensorType::get(stated);
    if (stated && PlainElement(stated) != PlainElement(known)) {
      return Invalid("the graph gives it the type ",
                     Describe(PlainElement(known)), ", not ", Describe(stated));
    }
    const mlir::Type element =
        IsRef(known) ? PlainElement(known) : mlir::getElementTypeOrSelf(known);
    return WithShape(element, input.shape ? LiftShape(*input.shape, context_)
                                          : ShapeOf(known));
  }

  FlatGraph& graph_;
  mlir::MLIRContext* context_;
  absl::flat_hash_map<std::string, int> indices_;
  absl::flat_hash_map<std::pair<int, int>, int> feeds_;
  absl::flat_hash_set<int> replaced_;  // Nodes whose one output is fed.
};

absl::Status Cut(const EntryOptions& entry, mlir::MLIRContext* context,
                 FlatGraph& graph) {
  Cutter cutter(graph, context);
  for (const std::string& name : entry.outputs)
    RETURN_IF_ERROR(Within(cutter.Fetch(name), "output", name));
  for (const EntryInput& input : entry.inputs)
    RETURN_IF_ERROR(Within(cutter.Feed(input), "input", input.name));
  for (const std::string& name : entry.control_outputs)
    RETURN_IF_ERROR(Within(cutter.Target(name), "control output", name));
  cutter.Rewire();
  for (FlatNode& node : graph.nodes) node.is_optional |= entry.prune;
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<mlir::DictionaryAttr> ApplyEntry(const EntryOptions& options,
                                                mlir::ModuleOp module,
                                                FlatGraph& graph) {
  EntryOptions entry = options;
  if (!options.signature.empty()) {
    ASSIGN_OR_RETURN(entry, FromSignature(options, module));
  }
  if (entry.outputs.empty() && entry.control_outputs.empty()) {
    if (entry.prune) return Invalid("pruning needs at least one output");
    if (entry.inputs.empty()) return nullptr;
  }
  RETURN_IF_ERROR(Cut(entry, module.getContext(), graph));
  std::vector<std::string> inputs;
  for (const EntryInput& input : entry.inputs) inputs.push_back(input.name);
  mlir::Builder builder(module.getContext());
  const auto list = [&](llvm::StringRef key,
                        const std::vector<std::string>& names) {
    return builder.getNamedAttr(
        key, builder.getStringAttr(absl::StrJoin(names, ",")));
  };
  return builder.getDictionaryAttr(
      {list("control_outputs", entry.control_outputs), list("inputs", inputs),
       list("outputs", entry.outputs)});
}

}  // namespace graphlift::executor
