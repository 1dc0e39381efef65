#include "converter/executor/from_tfg/islands.h"

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "converter/executor/derived_attrs.h"
#include "converter/executor/from_tfg/note_losses.h"
#include "converter/executor/from_tfg/op_attrs.h"
#include "converter/executor/from_tfg/result_types.h"
#include "converter/executor/names.h"
#include "converter/executor/types.h"
#include "converter/executor/variable_reads.h"
#include "llvm/ADT/SetVector.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir_bridge/dialect/tf_executor.h"
#include "mlir_bridge/graph/create_node.h"
#include "mlir_bridge/graph/initializers.h"
#include "mlir_bridge/graph/walk.h"
#include "mlir_bridge/values/diagnostics.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/locations.h"
#include "proto/base/status.h"

namespace graphlift::executor {
namespace {

// The nodes that are kept, each after its inputs and otherwise in their order.
// The output of a NextIteration may be read before it; other cycles fail.
absl::StatusOr<std::vector<mlir::Operation*>> SortNodes(const Graph& graph,
                                                        FunctionSource source) {
  std::vector<mlir::Operation*> roots;
  if (!source.is_pruned) roots = Body(source.function).Nodes();
  mlir::Operation* end = &source.function.getBlock().back();
  for (const mlir::Value value : llvm::concat<mlir::Value>(
           tfg::ControlOperands(end), tfg::DataOperands(end))) {
    if (value.getDefiningOp()) roots.push_back(value.getDefiningOp());
  }
  PostOrder order([&](const Source& input) {
    const bool closes_loop =
        DataflowOf(input.node) == Dataflow::kNextIteration &&
        DialectOpName(graph, input.node) != kLegacyCall;
    if (closes_loop) roots.push_back(input.node);
    return !closes_loop;
  });
  for (size_t i = 0; i < roots.size(); ++i) order.Add(roots[i]);

  if (const auto missing = llvm::find_if(order.nodes(), tfg::IsExternal);
      missing != order.nodes().end()) {
    const llvm::StringRef name = tfg::NodeName(*missing);
    if (name.empty()) return Invalid("one of its results has no value");
    return Invalid("the node ", Quoted(name), " is read but missing; in the ",
                   "main graph, the option `inputs` can stand in for it");
  }
  if (order.cycle() != nullptr) {
    return Invalid("node ", Quoted(tfg::NodeName(order.cycle())),
                   ": it is on a cycle with no NextIteration, which the "
                   "executor cannot run");
  }
  return order.nodes();
}

// For a NextIteration, `op` is its source.
absl::Status VerifyControlFlow(mlir::Operation* op) {
  RETURN_IF_ERROR(Verify(op));
  auto source = llvm::dyn_cast<tf_executor::SourceOp>(op);
  return source ? Verify(*source.getToken().user_begin()) : absl::OkStatus();
}

class GraphBuilder {
 public:
  GraphBuilder(FunctionSource source, mlir::func::FuncOp function,
               Library& library, Losses& losses)
      : graph_(library.graph()),
        source_(source),
        function_(function),
        library_(library),
        losses_(losses),
        reads_(graph_.ops()),
        builder_(function.getContext()),
        control_(builder_.getType<tf_executor::ControlType>()) {}

  absl::Status Build() {
    ASSIGN_OR_RETURN(const auto order, SortNodes(graph_, source_));
    ops_.reserve(order.size());
    // MLIR's tables of locations stay in the cache in a loop of their own.
    locations_.reserve(order.size());
    for (mlir::Operation* node : order) locations_[node] = MakeLocation(node);
    AddArguments();
    // The graph is made last, when its result types are final.
    mlir::Region body;
    builder_.setInsertionPointToEnd(&body.emplaceBlock());
    for (mlir::Operation* node : order)
      RETURN_IF_ERROR(Within(AddNode(node), "node", tfg::NodeName(node)));
    AddResults(body);
    // An island takes any inputs, so only the other ops can be malformed.
    for (mlir::Operation* node : order) {
      if (mlir::Operation* op = ops_[node];
          !llvm::isa<tf_executor::IslandOp>(op))
        RETURN_IF_ERROR(
            Within(VerifyControlFlow(op), "node", tfg::NodeName(node)));
    }
    if (source_.is_pruned) NoteLostInitializers();
    return absl::OkStatus();
  }

 private:
  void NoteLostInitializers() {
    const std::vector<Initializer> lost = FindLostInitializers(
        graph_, Body(source_.function),
        [&](mlir::Operation* node) { return ops_.contains(node); });
    for (const std::string& cause : DescribeLosses(lost)) {
      losses_.NoteCause(cause +
                        "; the option `control_outputs` keeps it, and a frozen "
                        "model has its variables as constants");
    }
  }

  void AddArguments() {
    mlir::Block& entry = function_.getBody().emplaceBlock();
    for (unsigned i = 0; i < source_.function.getNumDataArguments(); ++i) {
      const mlir::Value argument = source_.function.getDataArgument(i);
      if (IsRef(argument.getType())) reads_.AddReference(argument);
      entry.addArgument(argument.getType(),
                        mlir::NameLoc::get(
                            builder_.getStringAttr(SourceOf(argument).name())));
    }
  }

  void AddResults(mlir::Region& body) {
    const mlir::Location nowhere = builder_.getUnknownLoc();
    mlir::Operation* end = &source_.function.getBlock().back();
    Values fetches = InputsOf(end);
    const llvm::SmallVector<mlir::Type> types(
        mlir::ValueRange(fetches).getTypes());
    llvm::append_range(fetches, ControlsOf(end));
    tf_executor::FetchOp::create(builder_, nowhere, fetches);
    mlir::Block& entry = function_.getBody().front();
    builder_.setInsertionPointToEnd(&entry);
    auto graph = tf_executor::GraphOp::create(builder_, nowhere, types);
    graph.getBody().takeBody(body);
    mlir::func::ReturnOp::create(builder_, nowhere, graph.getResults());
    function_.setType(
        builder_.getFunctionType(entry.getArgumentTypes(), types));
  }

  // The source of a NextIteration is made when it is first needed.
  mlir::Operation* Producer(mlir::Operation* node) {
    mlir::Operation*& producer = ops_[node];
    if (producer == nullptr) {
      const mlir::Type type = node->getResult(0).getType();
      producer = tf_executor::SourceOp::create(
          builder_, locations_.at(node),
          // An unknown type is reported when the sink is made.
          llvm::isa<mlir::TensorType>(type)
              ? type
              : mlir::UnrankedTensorType::get(builder_.getF32Type()),
          builder_.getType<tf_executor::TokenType>(), control_);
    }
    return producer;
  }

  Values InputsOf(mlir::Operation* user) {
    Values inputs;
    for (const mlir::Value value : tfg::DataOperands(user)) {
      if (const auto result = llvm::dyn_cast<mlir::OpResult>(value)) {
        inputs.push_back(
            Producer(result.getOwner())->getResult(result.getResultNumber()));
      } else {
        inputs.push_back(function_.getArgument(
            llvm::cast<mlir::BlockArgument>(value).getArgNumber() / 2));
      }
    }
    return inputs;
  }

  Values ControlsOf(mlir::Operation* user) {
    llvm::SetVector<mlir::Value, Values> controls;
    for (const mlir::Value value : tfg::ControlOperands(user)) {
      // An argument is ready before any node runs.
      if (mlir::Operation* node = value.getDefiningOp())
        controls.insert(Producer(node)->getResults().back());
    }
    return controls.takeVector();
  }

  // TensorFlow's form: the op's type, and then "node" or "node@function".
  mlir::Location MakeLocation(mlir::Operation* node) {
    mlir::StringAttr& op = op_labels_[node->getName()];
    if (!op)
      op = builder_.getStringAttr(tfg::TensorFlowOpName(node->getName()) + ":");
    auto name = node->getAttrOfType<mlir::StringAttr>(tfg::kNameAttr);
    if (!name || source_.name != kMain) {
      name = builder_.getStringAttr(
          source_.name == kMain ? ""
                                : tfg::NodeName(node) + "@" + source_.name);
    }
    return JoinLocation(
        {.names = {op, name}, .place = SplitLocation(node->getLoc()).place},
        builder_.getContext());
  }

  absl::Status CheckTypesAreKnown(mlir::Operation* node) const {
    for (const mlir::OpResult result : tfg::DataResults(node)) {
      if (llvm::isa<mlir::TensorType>(result.getType())) continue;
      return Invalid("the type of output ", result.getResultNumber(),
                     " is not known; ",
                     graph_.op(node) ? "an attribute is missing from "
                                     : "use the option `ops` to define the op ",
                     Quoted(tfg::TensorFlowOpName(node->getName())));
    }
    return absl::OkStatus();
  }

  // Whether the node reads a variable as an earlier one does, but waits for
  // something first. TensorFlow's pipeline drops control edges, and then merges
  // ops that look alike, across any `Assign` between them.
  bool ReadsAgain(mlir::Operation* node) {
    bool is_repeated = false;
    for (const mlir::Value input : tfg::DataOperands(node)) {
      if (!reads_.MayChange(input)) continue;
      is_repeated |=
          readers_.try_emplace({node->getName(), input}, node).first->second !=
          node;
    }
    if (!is_repeated || tfg::ControlOperands(node).empty()) return false;
    const OpInfo* op = graph_.op(node);
    return op != nullptr && !op->takes_ref() && !op->definition().is_stateful();
  }

  absl::Status AddNode(mlir::Operation* node) {
    RETURN_IF_ERROR(CheckTypesAreKnown(node));
    NoteNodeLosses(node, losses_);
    ASSIGN_OR_RETURN(mlir::NamedAttrList attrs,
                     OpAttrsOf(node, library_, losses_));
    const llvm::StringRef op = DialectOpName(graph_, node);
    if (op.empty()) return Invalid("it has no op");
    if (op.contains('\0'))
      return Invalid("MLIR cannot name the op ", Quoted(op), ", for its NUL");
    const Values inputs = InputsOf(node);
    const Values controls = ControlsOf(node);
    reads_.AddNode(node, tfg::DataResults(node).getTypes());
    // These are the ops of `tf_executor`.
    if (DataflowOf(op) != Dataflow::kNone)
      return AddControlFlow(node, inputs, controls, attrs);

    if (HasStatelessForm(op)) {
      attrs.set(kStatelessAttr, builder_.getBoolAttr(!IsOp(node, {op})));
      if (op == "While" && Hint(attrs.get("output_shapes")).Item(0))
        attrs.set(kShapeInvariantAttr, builder_.getUnitAttr());
    }
    const auto types = llvm::to_vector(tfg::DataResults(node).getTypes());
    if (const OpInfo* info = graph_.op(node); info && !info->is_function()) {
      RemoveDerivedAttrs(
          {op, *info, mlir::ValueRange(inputs), types, builder_.getContext()},
          attrs);
    }
    // It tells the two apart, and no exporter makes an AttrValue of it.
    if (ReadsAgain(node))
      attrs.set(kNameAttr, builder_.getStringAttr(tfg::NodeName(node)));
    const mlir::Location location = locations_.at(node);
    auto island = tf_executor::IslandOp::create(builder_, location, types,
                                                control_, controls);
    const mlir::OpBuilder::InsertionGuard guard(builder_);
    builder_.setInsertionPointToEnd(&island.getBody().emplaceBlock());
    mlir::Operation* wrapped = builder_.create(
        location, builder_.getStringAttr(kOpPrefix + op), inputs, types, attrs);
    tf_executor::YieldOp::create(builder_, location, wrapped->getResults());
    ops_[node] = island;
    return absl::OkStatus();
  }

  absl::Status AddControlFlow(mlir::Operation* node, Values operands,
                              const Values& controls,
                              const mlir::NamedAttrList& attrs) {
    const llvm::StringRef op = DialectOpName(graph_, node);
    // The verifier checks the other counts.
    if (operands.empty() && op != "ControlTrigger")
      return Invalid(Quoted(node->getName().stripDialect()), " needs an input");
    auto types = llvm::to_vector(tfg::DataResults(node).getTypes());
    if (op == "Merge" && types.size() == 2)
      types[1] = mlir::RankedTensorType::get({}, builder_.getI32Type());
    // The short forms of these have one type for the operand and the results.
    for (mlir::Type& type : types) {
      if ((op == "Exit" || op == "_SwitchN") &&
          mlir::getElementTypeOrSelf(type) ==
              mlir::getElementTypeOrSelf(operands[0])) {
        type = operands[0].getType();
      }
    }
    llvm::append_range(operands, controls);
    if (op == "NextIteration") {
      auto source = llvm::cast<tf_executor::SourceOp>(Producer(node));
      source->getResult(0).setType(operands[0].getType());
      source->setAttrs(attrs);
      operands.insert(operands.begin(), source.getToken());
      tf_executor::SinkOp::create(builder_, source.getLoc(), mlir::TypeRange(),
                                  operands, attrs);
      return absl::OkStatus();
    }
    types.push_back(control_);
    ops_[node] = builder_.create(locations_.at(node),
                                 builder_.getStringAttr("tf_executor." + op),
                                 operands, types, attrs);
    return absl::OkStatus();
  }

  const Graph& graph_;
  FunctionSource source_;
  mlir::func::FuncOp function_;
  Library& library_;
  Losses& losses_;
  VariableReads reads_;
  // The first node of each op that reads each variable.
  llvm::DenseMap<std::pair<mlir::OperationName, mlir::Value>, mlir::Operation*>
      readers_;
  mlir::OpBuilder builder_;
  mlir::Type control_;
  llvm::DenseMap<mlir::OperationName, mlir::StringAttr> op_labels_;
  llvm::DenseMap<mlir::Operation*, mlir::LocationAttr> locations_;
  // For each node, the op that has its results.
  llvm::DenseMap<mlir::Operation*, mlir::Operation*> ops_;
};

}  // namespace

absl::StatusOr<mlir::func::FuncOp> BuildFunction(FunctionSource source,
                                                 mlir::ModuleOp module,
                                                 Library& library,
                                                 Losses& losses) {
  auto builder = mlir::OpBuilder::atBlockEnd(module.getBody());
  auto function =
      mlir::func::FuncOp::create(builder, builder.getUnknownLoc(), source.name,
                                 builder.getFunctionType({}, {}));
  RETURN_IF_ERROR(GraphBuilder(source, function, library, losses).Build());
  return function;
}

}  // namespace graphlift::executor
