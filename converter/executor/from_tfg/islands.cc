#include "converter/executor/from_tfg/islands.h"

#include <string>
#include <vector>

#include "converter/executor/derived_attrs.h"
#include "converter/executor/from_tfg/note_losses.h"
#include "converter/executor/names.h"
#include "llvm/ADT/SetVector.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir_bridge/dialect/tf_executor.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/lift_value.h"
#include "mlir_bridge/values/locations.h"
#include "proto/base/status.h"

namespace graphlift::executor {
namespace {

using Values = llvm::SmallVector<mlir::Value>;

// The ops of `tf_executor` that are named like the nodes that they stand for.
bool IsControlFlow(llvm::StringRef op) {
  return HasRefForm(op) || op == "ControlTrigger" || op == "LoopCond" ||
         op == "_SwitchN";
}

bool IsUnsetFunction(mlir::Attribute value) {
  const auto func = llvm::dyn_cast<tf_type::FuncAttr>(value);
  return func && func.getFunction().getValue().empty() &&
         func.getAttrs().empty();
}

// Spells a func as a symbol, with its attributes beside it as `name.key`.
void AddValue(mlir::StringAttr name, mlir::Attribute value,
              mlir::NamedAttrList& attrs) {
  const auto func = llvm::dyn_cast<tf_type::FuncAttr>(value);
  const auto has_dot = [](mlir::NamedAttribute attr) {
    return attr.getName().strref().contains('.');
  };
  if (!func || func.getFunction().getValue().empty() ||
      has_dot({name, value}) || llvm::any_of(func.getAttrs(), has_dot)) {
    attrs.set(name, value);
    return;
  }
  attrs.set(name, func.getFunction());
  for (const mlir::NamedAttribute attr : func.getAttrs())
    attrs.set(name.str() + "." + attr.getName().str(), attr.getValue());
}

class GraphBuilder {
 public:
  GraphBuilder(const FlatGraph& graph, mlir::func::FuncOp function,
               Library& library, Losses& losses)
      : graph_(graph),
        function_(function),
        library_(library),
        losses_(losses),
        builder_(function.getContext()),
        control_(builder_.getType<tf_executor::ControlType>()),
        ops_(graph.nodes.size()),
        arguments_(graph.nodes.size()) {}

  absl::Status Build() {
    ASSIGN_OR_RETURN(const std::vector<int> order, SortNodes(graph_));
    AddArguments();
    // The graph is made last, when its result types are final.
    mlir::Region body;
    builder_.setInsertionPointToEnd(&body.emplaceBlock());
    for (const int index : order)
      RETURN_IF_ERROR(Within(AddNode(index), "node", graph_.nodes[index].name));
    AddResults(body);
    return absl::OkStatus();
  }

 private:
  void AddArguments() {
    mlir::Block& entry = function_.getBody().emplaceBlock();
    for (const int index : graph_.arguments) {
      const FlatNode& node = graph_.nodes[index];
      arguments_[index] = entry.addArgument(
          node.results[0],
          mlir::NameLoc::get(builder_.getStringAttr(node.name)));
    }
  }

  void AddResults(mlir::Region& body) {
    const mlir::Location nowhere = builder_.getUnknownLoc();
    Values fetches = ValuesOf(graph_.results);
    const llvm::SmallVector<mlir::Type> types(
        mlir::ValueRange(fetches).getTypes());
    llvm::append_range(fetches, ControlsOf(graph_.control_results));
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
  mlir::Operation* Producer(int index) {
    if (ops_[index] == nullptr) {
      const FlatNode& node = graph_.nodes[index];
      const mlir::Type type = node.results.empty() ? nullptr : node.results[0];
      ops_[index] = tf_executor::SourceOp::create(
          builder_, LocationOf(node),
          // An unknown type is reported when the sink is made.
          type ? type : mlir::UnrankedTensorType::get(builder_.getF32Type()),
          builder_.getType<tf_executor::TokenType>(), control_);
    }
    return ops_[index];
  }

  Values ValuesOf(llvm::ArrayRef<Port> ports) {
    Values values;
    for (const Port port : ports) {
      const mlir::Value argument = arguments_[port.node];
      values.push_back(argument ? argument
                                : Producer(port.node)->getResult(port.index));
    }
    return values;
  }

  Values ControlsOf(llvm::ArrayRef<int> nodes) {
    llvm::SetVector<mlir::Value, Values> controls;
    for (const int node : nodes)
      controls.insert(Producer(node)->getResults().back());
    return controls.takeVector();
  }

  // TensorFlow's form: the op's type, and then "node" or "node@function".
  mlir::Location LocationOf(const FlatNode& node) {
    std::string name = node.name;
    if (function_.getSymName() != kMain)
      absl::StrAppend(&name, "@", function_.getSymName().str());
    return JoinLocation({.names = {builder_.getStringAttr(node.op + ":"),
                                   builder_.getStringAttr(name)},
                         .place = SplitLocation(node.source->getLoc()).place},
                        builder_.getContext());
  }

  // The node's AttrValues and the defaults of those that it lacks.
  mlir::NamedAttrList AttrValuesOf(const FlatNode& node) {
    mlir::NamedAttrList values;
    for (const mlir::NamedAttribute attr : node.attrs) {
      const llvm::StringRef name = attr.getName();
      if (name == kDeviceAttr || name == "name" || name != tfg::AttrKey(name)) {
        losses_.Note("attributes whose names it reserves", tfg::AttrKey(name));
      } else if (name != kOutputShapesAttr && !tfg::IsNodeField(name)) {
        values.append(attr);
      }
    }
    if (node.definition == nullptr) return values;
    for (const proto::OpDef::AttrDef& declared : node.definition->attr()) {
      if (!declared.has_default_value() || values.get(declared.name()))
        continue;
      const mlir::Attribute value = DefaultOf(declared);
      if (!IsUnsetFunction(value)) values.append(declared.name(), value);
    }
    return values;
  }

  mlir::Attribute DefaultOf(const proto::OpDef::AttrDef& declared) {
    return ValueLifter(builder_.getContext())
        .Lift(declared.default_value())
        .attr;
  }

  absl::StatusOr<mlir::NamedAttrList> AttrsOf(const FlatNode& node) {
    mlir::NamedAttrList values = AttrValuesOf(node);
    mlir::NamedAttrList attrs;
    attrs.set(kDeviceAttr,
              builder_.getStringAttr(tfg::NodeDevice(node.source)));
    if (node.is_call) {
      ASSIGN_OR_RETURN(const mlir::Attribute callee,
                       library_.Use(builder_.getStringAttr(node.op), values));
      if (values.erase(kCalleeAttr))
        losses_.Note("attributes whose names it reserves", kCalleeAttr);
      attrs.set(kCalleeAttr, callee);
      attrs.set(kNoCallInferenceAttr, builder_.getBoolAttr(false));
    }
    for (const mlir::NamedAttribute attr : values) {
      // Its function is optional in the dialect, and required in a GraphDef.
      if (node.op == "XlaHostCompute" && IsUnsetFunction(attr.getValue()))
        continue;
      ASSIGN_OR_RETURN(const mlir::Attribute value,
                       library_.UseAll(attr.getValue()));
      AddValue(attr.getName(), value, attrs);
    }
    return attrs;
  }

  absl::Status AddNode(int index) {
    const FlatNode& node = graph_.nodes[index];
    if (const auto* unknown = llvm::find(node.results, mlir::Type());
        unknown != node.results.end()) {
      return Invalid("the type of output ", unknown - node.results.begin(),
                     " is not known; ",
                     node.definition ? "an attribute is missing from "
                                     : "use --ops to define the op ",
                     Quoted(node.op));
    }
    NoteNodeLosses(node.source, losses_);
    ASSIGN_OR_RETURN(mlir::NamedAttrList attrs, AttrsOf(node));
    const llvm::StringRef op = DialectOpName(node);
    const Values inputs = ValuesOf(node.inputs);
    const Values controls = ControlsOf(node.controls);
    if (IsControlFlow(op))
      return AddControlFlow(index, inputs, controls, attrs);
    if (HasStatelessForm(op)) {
      attrs.set(kStatelessAttr, builder_.getBoolAttr(op != node.op));
      if (op == "While" && Hint(attrs.get("output_shapes")).Item(0))
        attrs.set(kShapeInvariantAttr, builder_.getUnitAttr());
    }
    if (!node.is_call && node.definition != nullptr) {
      RemoveDerivedAttrs({op, *node.definition, mlir::ValueRange(inputs),
                          node.results, builder_.getContext()},
                         attrs);
    }
    const mlir::Location location = LocationOf(node);
    auto island = tf_executor::IslandOp::create(
        builder_, location, node.results, control_, controls);
    const mlir::OpBuilder::InsertionGuard guard(builder_);
    builder_.setInsertionPointToEnd(&island.getBody().emplaceBlock());
    mlir::Operation* wrapped =
        builder_.create(location, builder_.getStringAttr(kOpPrefix + op),
                        inputs, node.results, attrs);
    tf_executor::YieldOp::create(builder_, location, wrapped->getResults());
    ops_[index] = island;
    return absl::OkStatus();
  }

  absl::Status AddControlFlow(int index, Values operands,
                              const Values& controls,
                              const mlir::NamedAttrList& attrs) {
    const FlatNode& node = graph_.nodes[index];
    const llvm::StringRef op = DialectOpName(node);
    // The verifier checks the other counts.
    if (operands.empty() && op != "ControlTrigger")
      return Invalid(Quoted(node.op), " needs an input");
    auto types = node.results;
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
      auto source = llvm::cast<tf_executor::SourceOp>(Producer(index));
      source->getResult(0).setType(operands[0].getType());
      source->setAttrs(attrs);
      operands.insert(operands.begin(), source.getToken());
      tf_executor::SinkOp::create(builder_, source.getLoc(), mlir::TypeRange(),
                                  operands, attrs);
      return absl::OkStatus();
    }
    types.push_back(control_);
    ops_[index] = builder_.create(LocationOf(node),
                                  builder_.getStringAttr("tf_executor." + op),
                                  operands, types, attrs);
    return absl::OkStatus();
  }

  const FlatGraph& graph_;
  mlir::func::FuncOp function_;
  Library& library_;
  Losses& losses_;
  mlir::OpBuilder builder_;
  mlir::Type control_;
  // By node: the op that has its results, or else the argument that it is.
  std::vector<mlir::Operation*> ops_;
  std::vector<mlir::Value> arguments_;
};

}  // namespace

absl::StatusOr<mlir::func::FuncOp> BuildFunction(llvm::StringRef name,
                                                 const FlatGraph& graph,
                                                 mlir::ModuleOp module,
                                                 Library& library,
                                                 Losses& losses) {
  auto builder = mlir::OpBuilder::atBlockEnd(module.getBody());
  auto function = mlir::func::FuncOp::create(
      builder, builder.getUnknownLoc(), name, builder.getFunctionType({}, {}));
  RETURN_IF_ERROR(GraphBuilder(graph, function, library, losses).Build());
  return function;
}

}  // namespace graphlift::executor
