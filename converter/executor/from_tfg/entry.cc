#include "converter/executor/from_tfg/entry.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_join.h"
#include "converter/executor/names.h"
#include "converter/executor/types.h"
#include "llvm/ADT/SetVector.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir_bridge/graph/create_node.h"
#include "mlir_bridge/values/describe.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/module_layout.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/nearest_names.h"
#include "proto/base/status.h"
#include "proto/ops/tensor_name.h"
#include "proto/saved_model/signatures.h"

namespace graphlift::executor {
namespace {

std::vector<TensorPart> TensorsByKey(
    const google::protobuf::Map<std::string, proto::TensorInfo>& infos) {
  std::vector<TensorPart> tensors;
  for (const std::string& key : SortedKeys(infos))
    llvm::append_range(tensors, PartsOf(infos.at(key)));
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
    return Invalid(
        "the model has no signatures; use the option `inputs` and "
        "the option `outputs`");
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
  for (const TensorPart& input : TensorsByKey(signature.inputs())) {
    if (!fed.insert(std::string(input.name)).second) continue;
    entry.inputs.push_back({std::string(input.name)});
    if (input.shape != nullptr) entry.inputs.back().shape = *input.shape;
  }
  for (const TensorPart& output : TensorsByKey(signature.outputs())) {
    // A signature that only initialises names an op, with no port and no type.
    const bool is_op = output.dtype == proto::DT_INVALID &&
                       SplitGraphInput(output.name).port.empty();
    (is_op ? entry.control_outputs : entry.outputs).emplace_back(output.name);
  }
  return entry;
}

// A function with the nodes of the main graph, and no argument or result yet.
mlir::OwningOpRef<tfg::FuncOp> TakeMainGraph(const Graph& graph) {
  mlir::OpBuilder builder(graph.context());
  mlir::OperationState state(builder.getUnknownLoc(),
                             tfg::FuncOp::getOperationName());
  mlir::Block& block = state.addRegion()->emplaceBlock();
  auto function = llvm::cast<tfg::FuncOp>(builder.create(state));
  function.setSymName(kMain);
  function.setFunctionType(builder.getFunctionType({}, {}));
  if (graph.main())
    block.getOperations().splice(block.end(),
                                 graph.main()->block().getOperations());
  builder.setInsertionPointToEnd(&block);
  tfg::ReturnOp::create(builder, builder.getUnknownLoc(), mlir::ValueRange(),
                        builder.getArrayAttr({}));
  return function;
}

// Call the members in their order.
class Cutter {
 public:
  Cutter(const Graph& graph, tfg::FuncOp main)
      : graph_(graph),
        main_(main),
        builder_(graph.context()),
        nodes_(Body(main).NodesByName()) {}

  absl::Status Fetch(std::string_view name) {
    ASSIGN_OR_RETURN(const mlir::OpResult tensor, FindTensor(name));
    Return(tensor);
    return absl::OkStatus();
  }

  absl::Status Feed(const EntryInput& input) {
    ASSIGN_OR_RETURN(mlir::OpResult tensor, FindTensor(input.name));
    ASSIGN_OR_RETURN(const mlir::Type type, TypeOf(input, tensor.getType()));
    mlir::Operation* node = tensor.getOwner();
    const llvm::StringRef name = tfg::NodeName(node);
    if (!fed_.insert({name, tensor.getResultNumber()}).second)
      return Invalid("it is named twice");

    mlir::Block& block = main_.getBlock();
    tensor.replaceAllUsesWith(block.addArgument(type, main_.getLoc()));
    mlir::Value control = tfg::ControlResult(node);
    const mlir::Value ready =
        block.addArgument(control.getType(), main_.getLoc());
    argument_attrs_.append(
        {SparseDictionary(graph_.context())
             .Set(tfg::kArgNameAttr, builder_.getStringAttr(name))
             .Build(),
         builder_.getDictionaryAttr({})});
    if (tfg::DataResults(node).size() == 1 || tfg::IsExternal(node)) {
      control.replaceAllUsesWith(ready);
      replaced_.insert(name);
    }
    return absl::OkStatus();
  }

  absl::Status Target(std::string_view name) {
    ASSIGN_OR_RETURN(mlir::Operation * node, FindNode(name));
    if (replaced_.contains(name))
      return Invalid("it is also an input, and so does not run");
    Return(tfg::ControlResult(node));
    return absl::OkStatus();
  }

  void Finish() {
    for (const llvm::StringRef name : replaced_) {
      if (nodes_[name]->use_empty()) nodes_[name]->erase();
    }
    mlir::Block& block = main_.getBlock();
    main_.setArgAttrsAttr(builder_.getArrayAttr(argument_attrs_));
    main_.setFunctionType(builder_.getFunctionType(
        block.getArgumentTypes(), tfg::DataOperands(&block.back()).getTypes()));
  }

 private:
  void Return(mlir::Value value) {
    mlir::Operation& end = main_.getBlock().back();
    end.insertOperands(end.getNumOperands(), value);
  }

  absl::StatusOr<mlir::Operation*> FindNode(std::string_view name) const {
    if (name.find(',') != std::string_view::npos)
      return Invalid("'tf.entry_function' cannot hold a name with a comma");
    if (mlir::Operation* node = nodes_.lookup(name)) return node;
    NearestNames nearest(name);
    for (mlir::Operation& op : Body(main_).block()) {
      if (tfg::IsNode(&op)) nearest.Consider(tfg::NodeName(&op));
    }
    return Invalid("the graph has no node ", Quoted(name),
                   nearest.Suggestion());
  }

  absl::StatusOr<mlir::OpResult> FindTensor(std::string_view name) {
    const TensorName parts = SplitGraphInput(name);
    ASSIGN_OR_RETURN(mlir::Operation * node,
                     FindNode(parts.is_control ? name : parts.node));
    const int64_t port = PortNumber(parts.port).value_or(kMostTensors);
    const int64_t count = tfg::DataResults(node).size();
    if (port < count) return node->getResult(port);
    if (graph_.op(node) != nullptr || port >= kMostTensors) {
      return Invalid("the node has ", count, " outputs",
                     count == 0 ? "; use the option `control_outputs`" : "");
    }
    // Nothing but its uses tells how many outputs an unknown op has.
    auto types = llvm::to_vector(tfg::DataResults(node).getTypes());
    types.resize(port + 1, builder_.getType<tf_type::OpaqueTensorType>());
    node = ChangeResults(node, types);
    nodes_[tfg::NodeName(node)] = node;
    return node->getResult(port);
  }

  absl::StatusOr<mlir::Type> TypeOf(const EntryInput& input,
                                    mlir::Type known) const {
    const mlir::Type stated =
        input.dtype ? LiftDataType(*input.dtype, graph_.context()) : nullptr;
    if (!KnownElementType(known)) {
      if (!stated)
        return Invalid(
            "its type is not known; give it with the option `dtype`");
      known = mlir::UnrankedTensorType::get(stated);
    }
    if (stated && PlainElement(stated) != PlainElement(known)) {
      return Invalid("the graph gives it the type ",
                     Describe(PlainElement(known)), ", not ", Describe(stated));
    }
    const mlir::Type element =
        IsRef(known) ? PlainElement(known) : mlir::getElementTypeOrSelf(known);
    return WithShape(element, input.shape
                                  ? LiftShape(*input.shape, graph_.context())
                                  : ShapeOf(known));
  }

  const Graph& graph_;
  tfg::FuncOp main_;
  mlir::Builder builder_;
  llvm::DenseMap<llvm::StringRef, mlir::Operation*> nodes_;
  llvm::SmallVector<mlir::Attribute> argument_attrs_;
  llvm::DenseSet<std::pair<llvm::StringRef, unsigned>> fed_;
  llvm::SetVector<llvm::StringRef> replaced_;  // Nodes whose one output is fed.
};

absl::Status Cut(const Graph& graph, const EntryOptions& entry,
                 tfg::FuncOp main) {
  Cutter cutter(graph, main);
  for (const std::string& name : entry.outputs)
    RETURN_IF_ERROR(Within(cutter.Fetch(name), "output", name));
  for (const EntryInput& input : entry.inputs)
    RETURN_IF_ERROR(Within(cutter.Feed(input), "input", input.name));
  for (const std::string& name : entry.control_outputs)
    RETURN_IF_ERROR(Within(cutter.Target(name), "control output", name));
  cutter.Finish();
  return absl::OkStatus();
}

mlir::DictionaryAttr NamesOf(const EntryOptions& entry, mlir::Builder builder) {
  std::vector<std::string> inputs;
  for (const EntryInput& input : entry.inputs) inputs.push_back(input.name);
  const auto list = [&](llvm::StringRef key,
                        const std::vector<std::string>& names) {
    return builder.getNamedAttr(
        key, builder.getStringAttr(absl::StrJoin(names, ",")));
  };
  return builder.getDictionaryAttr(
      {list("control_outputs", entry.control_outputs), list("inputs", inputs),
       list("outputs", entry.outputs)});
}

}  // namespace

absl::StatusOr<Entry> CutEntry(const Graph& graph,
                               const EntryOptions& options) {
  EntryOptions chosen = options;
  if (!options.signature.empty()) {
    ASSIGN_OR_RETURN(chosen, FromSignature(options, graph.module()));
  }
  Entry entry = {.function = TakeMainGraph(graph), .is_pruned = chosen.prune};
  if (chosen.outputs.empty() && chosen.control_outputs.empty()) {
    if (chosen.prune) return Invalid("pruning needs at least one output");
    if (chosen.inputs.empty()) return entry;
  }
  RETURN_IF_ERROR(Cut(graph, chosen, *entry.function));
  entry.names = NamesOf(chosen, mlir::Builder(graph.context()));
  return entry;
}

}  // namespace graphlift::executor
