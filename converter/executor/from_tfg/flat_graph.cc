#include "converter/executor/from_tfg/flat_graph.h"

#include <cstdint>
#include <optional>
#include <utility>

#include "converter/executor/derived_attrs.h"
#include "converter/executor/names.h"
#include "converter/executor/types.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir_bridge/graph/output_layout.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"

namespace graphlift::executor {
namespace {

using Ports = llvm::SmallVector<Port, 2>;

// Up to this version, a Placeholder's empty shape stands for any shape.
constexpr int kLastProducerWithoutScalars = 21;

// Replaces the placeholders in `attr`.
mlir::Attribute Bind(mlir::Attribute attr, mlir::DictionaryAttr bindings) {
  mlir::MLIRContext* context = attr.getContext();
  if (const auto open = llvm::dyn_cast<tf_type::PlaceholderAttr>(attr)) {
    const mlir::Attribute value = bindings.get(open.getValue());
    return value ? value : attr;
  }
  if (const auto func = llvm::dyn_cast<tf_type::FuncAttr>(attr)) {
    return tf_type::FuncAttr::get(
        context, func.getFunction(),
        llvm::cast<mlir::DictionaryAttr>(Bind(func.getAttrs(), bindings)));
  }
  if (const auto items = llvm::dyn_cast<mlir::ArrayAttr>(attr)) {
    const auto bind = [&](mlir::Attribute item) {
      return Bind(item, bindings);
    };
    return mlir::ArrayAttr::get(context, llvm::map_to_vector(items, bind));
  }
  const auto entries = llvm::dyn_cast<mlir::DictionaryAttr>(attr);
  if (!entries) return attr;
  mlir::NamedAttrList bound;
  for (const mlir::NamedAttribute entry : entries)
    bound.append(entry.getName(), Bind(entry.getValue(), bindings));
  return bound.getDictionary(context);
}

// The outputs of `outputs`, with types; null for a type that is not known.
absl::StatusOr<llvm::SmallVector<mlir::Type, 1>> TensorTypes(
    const OutputLayout& outputs) {
  if (outputs.size() > kMostOutputs) {
    return Invalid("more than ", kMostOutputs, " tensors are not supported");
  }
  llvm::SmallVector<mlir::Type, 1> types;
  for (int64_t i = 0; i < outputs.size(); ++i) {
    mlir::Type element = outputs.ElementType(i);
    if (element && outputs.OutputAt(i).definition->is_ref())
      element = RefElement(element);
    types.push_back(element ? mlir::UnrankedTensorType::get(element) : nullptr);
  }
  return types;
}

// The types that `args` have for a node with `attrs`.
absl::StatusOr<llvm::SmallVector<mlir::Type, 1>> TypesOf(
    const google::protobuf::RepeatedPtrField<proto::OpDef::ArgDef>& args,
    proto::OpDef definition, mlir::DictionaryAttr attrs) {
  *definition.mutable_output_arg() = args;
  const std::optional<OutputLayout> layout =
      OutputLayout::Resolve(definition, attrs);
  if (!layout) return Invalid("an attribute that counts tensors has no value");
  return TensorTypes(*layout);
}

// Adds the shape or the subtypes that a function states for an argument.
mlir::Type RefineArgument(mlir::Type type, Hint attrs, Hint input_shape) {
  const mlir::Type element = mlir::getElementTypeOrSelf(type);
  if (!IsResource(element)) {
    return WithShape(element, input_shape
                                  ? input_shape.attr()
                                  : attrs[kArgShapesAttr].Item(0).attr());
  }
  const auto held = attrs[tfg::kArgHandleDataAttr].As<mlir::ArrayAttr>();
  if (!held) return type;
  llvm::SmallVector<mlir::Type> subtypes;
  for (const auto item : held.getAsRange<mlir::TypeAttr>())
    subtypes.push_back(item.getValue());
  return mlir::UnrankedTensorType::get(
      tf_type::DType::get(type.getContext(), proto::DT_RESOURCE, subtypes));
}

class Flattener {
 public:
  Flattener(const Library& library, mlir::DictionaryAttr bindings)
      : library_(library), bindings_(bindings) {}

  absl::Status AddArguments(tfg::FuncOp function) {
    const proto::OpDef& signature = *library_.ops().Find(function.getSymName());
    const Hint input_shapes(function->getAttr("tf._input_shapes"));
    for (unsigned i = 0; i < function.getNumDataArguments(); ++i) {
      RETURN_IF_ERROR(
          Within(AddArgument(function, i, signature, input_shapes.Item(i)),
                 "argument", signature.input_arg(i).name()));
    }
    return absl::OkStatus();
  }

  absl::Status AddBody(mlir::Block& body) {
    for (mlir::Operation& op : body) {
      if (!tfg::IsNode(&op)) continue;
      RETURN_IF_ERROR(Within(AddNode(&op), "node", tfg::NodeName(&op)));
    }
    for (FlatNode& node : graph_.nodes) {
      if (node.source == nullptr) continue;
      RETURN_IF_ERROR(Within(Connect(node.source, node.inputs, node.controls),
                             "node", node.name));
    }
    for (const FlatNode& node : graph_.nodes) {
      if (node.definition == nullptr) continue;
      TypeInputs(node.inputs, node.definition->input_arg(), *node.definition,
                 node.attrs);
      if (RefusesRefs(DialectOpName(node))) HideRefs(node.inputs);
    }
    return absl::OkStatus();
  }

  absl::Status AddResults(tfg::FuncOp function) {
    RETURN_IF_ERROR(Connect(&function.getBlock().back(), graph_.results,
                            graph_.control_results));
    const proto::OpDef& signature = *library_.ops().Find(function.getSymName());
    TypeInputs(graph_.results, signature.output_arg(), signature, bindings_);
    return absl::OkStatus();
  }

  FlatGraph Finish() && { return std::move(graph_); }

 private:
  absl::Status AddArgument(tfg::FuncOp function, unsigned index,
                           const proto::OpDef& signature, Hint input_shape) {
    const mlir::DictionaryAttr attrs = function.getDataArgumentAttrs(index);
    google::protobuf::RepeatedPtrField<proto::OpDef::ArgDef> arg;
    *arg.Add() = signature.input_arg(index);
    arg[0].set_is_ref(attrs.contains(tfg::kArgIsRefAttr));
    ASSIGN_OR_RETURN(const auto types, TypesOf(arg, {}, bindings_));
    const mlir::DictionaryAttr own = OwnAttrs(attrs);
    mlir::NamedAttrList described = own;
    if (const mlir::Attribute held = attrs.get(tfg::kArgHandleDataAttr))
      described.set(tfg::kArgHandleDataAttr, held);
    const Hint facts(described.getDictionary(function.getContext()));
    Ports& ports = arguments_.emplace_back();
    for (const mlir::Type type : types) {
      if (!type) return Invalid("its type is not known");
      ports.push_back({static_cast<int>(graph_.nodes.size())});
      graph_.arguments.push_back(ports.back().node);
      graph_.nodes.push_back(
          {.kind = FlatNode::Kind::kArgument,
           .name = arg[0].name(),
           .attrs = own,
           .results = {RefineArgument(type, facts, input_shape)}});
    }
    return absl::OkStatus();
  }

  // An argument's AttrValues, which a generic function keeps apart.
  static mlir::DictionaryAttr OwnAttrs(mlir::DictionaryAttr attrs) {
    mlir::NamedAttrList own;
    for (const mlir::NamedAttribute attr : attrs) {
      if (attr.getName().strref().starts_with(tfg::kTfAttrPrefix))
        own.append(attr);
    }
    if (const auto apart =
            attrs.getAs<mlir::DictionaryAttr>(tfg::kGenericArgAttrsAttr)) {
      for (const mlir::NamedAttribute attr : apart) {
        own.set((tfg::kTfAttrPrefix + attr.getName().strref()).str(),
                attr.getValue());
      }
    }
    return own.getDictionary(attrs.getContext());
  }

  absl::Status AddNode(mlir::Operation* op) {
    indices_[op] = static_cast<int>(graph_.nodes.size());
    FlatNode& node = graph_.nodes.emplace_back();
    node.source = op;
    node.name = tfg::NodeName(op);
    node.attrs = op->getAttrDictionary();
    if (tfg::IsExternal(op)) {
      node.kind = FlatNode::Kind::kMissing;
      node.is_optional = true;
      return absl::OkStatus();
    }
    if (!bindings_.empty())
      node.attrs =
          llvm::cast<mlir::DictionaryAttr>(Bind(node.attrs, bindings_));
    node.op = tfg::TensorFlowOpName(op->getName());
    node.is_call = library_.Has(node.op);
    node.definition = library_.ops().Find(node.op);
    if (node.definition == nullptr) return absl::OkStatus();
    const std::optional<OutputLayout> layout =
        OutputLayout::Resolve(*node.definition, node.attrs);
    if (!layout)
      return Invalid("an attribute that counts its outputs is missing");
    ASSIGN_OR_RETURN(node.results, TensorTypes(*layout));
    RefineResultTypes(DialectOpName(node), node.attrs, node.results);
    return absl::OkStatus();
  }

  template <typename Inputs, typename Controls>
  absl::Status Connect(mlir::Operation* op, Inputs& inputs,
                       Controls& controls) {
    for (const mlir::Value value : tfg::DataOperands(op)) {
      ASSIGN_OR_RETURN(const Ports ports, Resolve(value));
      llvm::append_range(inputs, ports);
    }
    for (const mlir::Value value : tfg::ControlOperands(op)) {
      // An argument is ready before any node runs.
      if (value.getDefiningOp() != nullptr)
        controls.push_back(indices_.at(value.getDefiningOp()));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Ports> Resolve(mlir::Value value) {
    auto selection = value.getDefiningOp<tfg::GetResultOp>();
    if (selection) value = selection.getValue();
    if (const auto argument = llvm::dyn_cast<mlir::BlockArgument>(value)) {
      const Ports& ports = arguments_[argument.getArgNumber() / 2];
      if (!selection || selection.getWhole()) return ports;
      if (selection.getNumber() < ports.size())
        return Ports{ports[selection.getNumber()]};
      return Invalid("an input reads past the end of an argument");
    }
    const int node = indices_.at(value.getDefiningOp());
    if (!selection) {
      return Select(node, llvm::cast<mlir::OpResult>(value).getResultNumber());
    }
    if (selection.getName().empty()) return Select(node, selection.getNumber());
    return SelectByName(node, selection);
  }

  absl::StatusOr<Ports> Select(int index, int64_t result) {
    FlatNode& node = graph_.nodes[index];
    if (!ClaimOutput(node, result))
      return Invalid("node ", Quoted(node.name), " has no output ", result);
    return Ports{{index, static_cast<int>(result)}};
  }

  absl::StatusOr<Ports> SelectByName(int index, tfg::GetResultOp selection) {
    const FlatNode& node = graph_.nodes[index];
    if (node.kind == FlatNode::Kind::kMissing) return Select(index, 0);
    if (node.definition == nullptr) {
      return Invalid("the op ", Quoted(node.op), " is unknown, and so is the ",
                     "position of its output ", Quoted(selection.getName()),
                     "; define it with --ops");
    }
    auto known = layouts_.find(index);
    if (known == layouts_.end()) {
      known = layouts_
                  .try_emplace(index, *OutputLayout::Resolve(*node.definition,
                                                             node.attrs))
                  .first;
    }
    const OutputLayout& layout = known->second;
    const std::string output = ":" + selection.getName().str();
    const auto find = [&](int64_t item) {
      return layout.FindResult(absl::StrCat(output, ":", item));
    };
    if (!selection.getWhole()) {
      if (const auto result = find(selection.getNumber()))
        return Select(index, *result);
      return Invalid("node ", Quoted(node.name), " has no output ",
                     Quoted(selection.getName()), " ", selection.getNumber());
    }
    Ports ports;
    while (const auto result = find(std::ssize(ports)))
      ports.push_back({index, static_cast<int>(*result)});
    return ports;
  }

  // Gives outputs of unknown type that of the `args` that read them.
  void TypeInputs(
      llvm::ArrayRef<Port> inputs,
      const google::protobuf::RepeatedPtrField<proto::OpDef::ArgDef>& args,
      const proto::OpDef& definition, mlir::DictionaryAttr attrs) {
    const auto type_of = [&](Port port) -> mlir::Type& {
      return graph_.nodes[port.node].results[port.index];
    };
    if (llvm::all_of(inputs, [&](Port port) { return !!type_of(port); }))
      return;
    const auto expected = TypesOf(args, definition, attrs);
    if (!expected.ok() || expected->size() != inputs.size()) return;
    for (const auto [port, type] : llvm::zip_equal(inputs, *expected)) {
      if (!type_of(port)) type_of(port) = type;
    }
  }

  // A node's `_REF` outputs follow from its op, so that no type need say so.
  // Control flow is the exception.
  void HideRefs(llvm::ArrayRef<Port> inputs) {
    for (const Port port : inputs) {
      FlatNode& producer = graph_.nodes[port.node];
      mlir::Type& type = producer.results[port.index];
      if (type && IsRef(type) && producer.kind == FlatNode::Kind::kOp &&
          !HasRefForm(DialectOpName(producer))) {
        type = WithShape(PlainElement(type), ShapeOf(type));
      }
    }
  }

  const Library& library_;
  mlir::DictionaryAttr bindings_;
  FlatGraph graph_;
  llvm::DenseMap<mlir::Operation*, int> indices_;
  std::vector<Ports> arguments_;
  // Of the nodes whose outputs are read by name, as each takes linear time.
  llvm::DenseMap<int, OutputLayout> layouts_;
};

}  // namespace

absl::StatusOr<FlatGraph> Flatten(tfg::GraphOp graph, const Library& library) {
  Flattener flattener(library, mlir::DictionaryAttr::get(graph.getContext()));
  RETURN_IF_ERROR(flattener.AddBody(graph.getBlock()));
  FlatGraph flat = std::move(flattener).Finish();
  if (graph.getVersion().getProducer() > kLastProducerWithoutScalars)
    return flat;
  for (FlatNode& node : flat.nodes) {
    if (DialectOpName(node) != "Placeholder" || node.results.size() != 1)
      continue;
    const auto type =
        llvm::dyn_cast_if_present<mlir::RankedTensorType>(node.results[0]);
    if (type && type.getRank() == 0)
      node.results[0] = mlir::UnrankedTensorType::get(type.getElementType());
  }
  return flat;
}

absl::StatusOr<FlatGraph> Flatten(tfg::FuncOp function,
                                  mlir::DictionaryAttr bindings,
                                  const Library& library) {
  Flattener flattener(library, bindings);
  RETURN_IF_ERROR(flattener.AddArguments(function));
  RETURN_IF_ERROR(flattener.AddBody(function.getBlock()));
  RETURN_IF_ERROR(flattener.AddResults(function));
  return std::move(flattener).Finish();
}

bool ClaimOutput(FlatNode& node, int64_t result) {
  if (node.definition == nullptr && result < kMostOutputs &&
      result >= std::ssize(node.results)) {
    node.results.resize(result + 1);
  }
  return result < std::ssize(node.results);
}

llvm::StringRef DialectOpName(const FlatNode& node) {
  if (node.is_call) return kLegacyCall;
  llvm::StringRef op = node.op;
  if (op.consume_front("Ref") && HasRefForm(op)) return op;
  op = node.op;
  if (op.consume_front("Stateless") && HasStatelessForm(op)) return op;
  return node.op;
}

}  // namespace graphlift::executor
