#include "converter/executor/from_tfg/entry.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "converter/executor/from_tfg/endpoints.h"
#include "converter/executor/from_tfg/signature.h"
#include "converter/executor/names.h"
#include "converter/executor/types.h"
#include "llvm/ADT/SetVector.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir_bridge/graph/create_node.h"
#include "mlir_bridge/values/describe.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/nearest_names.h"
#include "proto/base/status.h"
#include "proto/ops/tensor_name.h"

namespace graphlift::executor {
namespace {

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

absl::Status CheckListable(std::string_view name) {
  if (name.find(',') == std::string_view::npos) return absl::OkStatus();
  return Invalid("'tf.entry_function' cannot hold a name with a comma");
}

absl::StatusOr<mlir::Type> WithSubtypes(mlir::Type element,
                                        const EntryInput& input) {
  const proto::DataType dtype = DataTypeOf(element);
  if (dtype != proto::DT_RESOURCE && dtype != proto::DT_VARIANT)
    return Invalid("only a resource or a variant has subtypes, and it is of ",
                   Describe(element));
  llvm::SmallVector<mlir::Type> subtypes;
  for (const auto& held : input.subtypes)
    subtypes.push_back(
        LiftTensorType(held.dtype(), held.shape(), element.getContext()));
  return tf_type::DType::get(element.getContext(), dtype, subtypes);
}

// Call the members in their order.
class Cutter {
 public:
  Cutter(const Graph& graph, tfg::FuncOp main, Growth& growth, Losses& losses)
      : graph_(graph),
        main_(main),
        growth_(growth),
        losses_(losses),
        builder_(graph.context()),
        nodes_(Body(main).NodesByName()) {}

  absl::Status Fetch(std::string_view name) {
    ASSIGN_OR_RETURN(const mlir::OpResult tensor, FindTensor(name));
    Return(tensor);
    return absl::OkStatus();
  }

  // Takes the place of `Fetch` for `_Retval` nodes. What they wait for must
  // run.
  void ReturnInputsOf(llvm::ArrayRef<mlir::Operation*> nodes) {
    llvm::SmallVector<mlir::Attribute> attrs;
    for (mlir::Operation* node : nodes) {
      Return(node->getOperand(0));
      attrs.push_back(
          EndpointAttrs(node, losses_).getDictionary(graph_.context()));
    }
    main_.setResAttrsAttr(builder_.getArrayAttr(attrs));
    for (mlir::Operation* node : nodes) {
      for (const mlir::Value control : tfg::ControlOperands(node))
        Return(control);
      nodes_.erase(tfg::NodeName(node));
      node->erase();
    }
  }

  absl::Status Feed(const EntryInput& input) {
    ASSIGN_OR_RETURN(mlir::OpResult tensor, FindTensor(input.name));
    mlir::Operation* node = tensor.getOwner();
    ASSIGN_OR_RETURN(const mlir::Type type,
                     TypeOf(input, EndpointType(node, tensor.getType())));
    const llvm::StringRef name = tfg::NodeName(node);
    if (!fed_.insert({name, tensor.getResultNumber()}).second)
      return Invalid("it is named twice");

    mlir::Block& block = main_.getBlock();
    tensor.replaceAllUsesWith(block.addArgument(type, main_.getLoc()));
    mlir::Value control = tfg::ControlResult(node);
    const mlir::Value ready =
        block.addArgument(control.getType(), main_.getLoc());
    mlir::NamedAttrList attrs = EndpointAttrs(node, losses_);
    attrs.set(tfg::kArgNameAttr, builder_.getStringAttr(name));
    argument_attrs_.append({attrs.getDictionary(graph_.context()),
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
    RETURN_IF_ERROR(CheckListable(name));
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
    RETURN_IF_ERROR(growth_.Add(port, "outputs"));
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
    mlir::Type element =
        IsRef(known) ? PlainElement(known) : mlir::getElementTypeOrSelf(known);
    if (!input.subtypes.empty()) {
      ASSIGN_OR_RETURN(element, WithSubtypes(element, input));
    }
    return WithShape(element, input.shape
                                  ? LiftShape(*input.shape, graph_.context())
                                  : ShapeOf(known));
  }

  const Graph& graph_;
  tfg::FuncOp main_;
  Growth& growth_;
  Losses& losses_;
  mlir::Builder builder_;
  llvm::DenseMap<llvm::StringRef, mlir::Operation*> nodes_;
  llvm::SmallVector<mlir::Attribute> argument_attrs_;
  llvm::DenseSet<std::pair<llvm::StringRef, unsigned>> fed_;
  llvm::SetVector<llvm::StringRef> replaced_;  // Nodes whose one output is fed.
};

// Puts the names of the `_Arg` and `_Retval` nodes into `entry`.
absl::Status TakeEndpoints(Body body, Cutter& cutter, EntryOptions& entry) {
  ASSIGN_OR_RETURN(const Endpoints endpoints, FindEndpoints(body));
  for (mlir::Operation* node : endpoints.arguments)
    entry.inputs.push_back({tfg::NodeName(node).str()});
  for (mlir::Operation* node : endpoints.results) {
    entry.outputs.push_back(tfg::NodeName(node).str());
    RETURN_IF_ERROR(Within(CheckListable(entry.outputs.back()), "output",
                           entry.outputs.back()));
  }
  cutter.ReturnInputsOf(endpoints.results);
  return absl::OkStatus();
}

absl::Status Cut(Body body, Cutter& cutter, EntryOptions& entry) {
  for (const std::string& name : entry.outputs)
    RETURN_IF_ERROR(Within(cutter.Fetch(name), "output", name));
  if (entry.graph_as_function)
    RETURN_IF_ERROR(TakeEndpoints(body, cutter, entry));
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

absl::StatusOr<Entry> CutEntry(const Graph& graph, const EntryOptions& options,
                               Growth& growth, Losses& losses) {
  if (options.graph_as_function &&
      (!options.inputs.empty() || !options.outputs.empty() ||
       !options.signature.empty() || options.prune)) {
    return Invalid(
        "the option `graph_as_function` takes the inputs and outputs from the "
        "graph, so give no others, no signature, and do not prune");
  }
  EntryOptions chosen = options;
  if (!options.signature.empty()) {
    ASSIGN_OR_RETURN(chosen, FromSignature(options, graph.module()));
  }
  if (!options.signature.empty() || !options.function.empty())
    losses.ExpectSignature();
  if (llvm::any_of(chosen.inputs, [](const EntryInput& input) {
        return input.name.empty();
      })) {
    return Invalid(
        "types and shapes of inputs need the option `inputs` or the option "
        "`signature`");
  }
  Entry entry = {.function = TakeMainGraph(graph), .is_pruned = chosen.prune};
  if (chosen.outputs.empty() && chosen.control_outputs.empty()) {
    if (chosen.prune) return Invalid("pruning needs at least one output");
    if (chosen.inputs.empty() && !chosen.graph_as_function) return entry;
  }
  Cutter cutter(graph, *entry.function, growth, losses);
  RETURN_IF_ERROR(Cut(Body(*entry.function), cutter, chosen));
  entry.names = NamesOf(chosen, mlir::Builder(graph.context()));
  return entry;
}

}  // namespace graphlift::executor
