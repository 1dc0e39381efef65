#include "converter/executor/from_tfg/result_types.h"

#include <optional>
#include <utility>
#include <vector>

#include "converter/executor/derived_attrs.h"
#include "converter/executor/names.h"
#include "converter/executor/types.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/types.h"
#include "proto/ops/conventions.h"

namespace graphlift::executor {
namespace {

bool IsTyped(mlir::Value value) {
  return llvm::isa<mlir::TensorType>(value.getType());
}

mlir::Type WithElement(mlir::Type tensor, mlir::Type element) {
  return llvm::cast<mlir::ShapedType>(tensor).clone(element);
}

mlir::Type AsRef(mlir::Type type) {
  const mlir::Type element = KnownElementType(type);
  return element ? WithElement(type, RefElement(element)) : type;
}

// Adds the shape or the subtypes that a function states for an argument.
mlir::Type RefineArgument(mlir::Type type, Hint attrs, Hint input_shape) {
  if (IsRef(type)) type = WithElement(type, PlainElement(type));
  if (attrs[tfg::kArgIsRefAttr]) type = AsRef(type);
  if (!IsResource(type)) {
    if (llvm::isa<mlir::RankedTensorType>(type)) return type;
    return WithShape(mlir::getElementTypeOrSelf(type),
                     input_shape ? input_shape.attr()
                                 : attrs[kArgShapesAttr].Item(0).attr());
  }
  const auto held = attrs[tfg::kArgHandleDataAttr].As<mlir::ArrayAttr>();
  if (!held || !Subtypes(type).empty()) return type;
  llvm::SmallVector<mlir::Type> subtypes;
  for (const auto item : held.getAsRange<mlir::TypeAttr>())
    subtypes.push_back(item.getValue());
  return WithElement(type, tf_type::DType::get(type.getContext(),
                                               proto::DT_RESOURCE, subtypes));
}

void RefineResults(const Graph& graph, mlir::Operation* node) {
  const OpInfo* op = graph.op(node);
  if (op == nullptr) return;
  auto types = llvm::to_vector(tfg::DataResults(node).getTypes());
  if (op->gives_ref()) {
    const ArgLayout outputs = *graph.outputs(node);
    for (auto [index, type] : llvm::enumerate(types)) {
      if (outputs.IsRef(index)) type = AsRef(type);
    }
  }
  RefineResultTypes(DialectOpName(graph, node), node->getRawDictionaryAttrs(),
                    types);
  for (auto [result, type] : llvm::zip(tfg::DataResults(node), types))
    result.setType(type);
}

// Gives values of unknown type that of the arguments that take them.
void TypeByUse(mlir::ValueRange values,
               const std::optional<ArgLayout>& expected) {
  if (!expected || std::cmp_not_equal(expected->size(), values.size())) return;
  for (auto [index, value] : llvm::enumerate(values)) {
    if (IsTyped(value)) continue;
    const mlir::Type type = expected->ValueType(index);
    value.setType(expected->IsRef(index) ? AsRef(type) : type);
  }
}

// A node's `_REF` outputs follow from its op, so that no type need say so.
// Control flow is the exception.
void HideRefs(const Graph& graph, mlir::ValueRange values) {
  for (mlir::Value value : values) {
    mlir::Operation* producer = value.getDefiningOp();
    const mlir::Type type = value.getType();
    if (IsRef(type) && producer != nullptr && !tfg::IsExternal(producer) &&
        !HasRefForm(DialectOpName(graph, producer))) {
      value.setType(WithElement(type, PlainElement(type)));
    }
  }
}

void StateNodeTypes(const Graph& graph, Body body) {
  const std::vector<mlir::Operation*> nodes = body.Nodes();
  for (mlir::Operation* node : nodes) RefineResults(graph, node);
  for (mlir::Operation* node : nodes) {
    const mlir::OperandRange inputs = tfg::DataOperands(node);
    if (!llvm::all_of(inputs, IsTyped)) TypeByUse(inputs, graph.inputs(node));
    if (llvm::any_of(inputs.getTypes(), IsRef) &&
        RefusesRefs(DialectOpName(graph, node))) {
      HideRefs(graph, inputs);
    }
  }
}

}  // namespace

llvm::StringRef DialectOpName(const Graph& graph, mlir::Operation* node) {
  const OpInfo* info = graph.op(node);
  if (info != nullptr && info->is_function()) return kLegacyCall;
  llvm::StringRef name = node->getName().stripDialect();
  if (!tfg::HasShortSpelling(name)) {
    name = mlir::StringAttr::get(node->getContext(),
                                 tfg::TensorFlowOpName(node->getName()));
  }
  if (llvm::StringRef op = name; op.consume_front("Ref") && HasRefForm(op))
    return op;
  if (llvm::StringRef op = name;
      op.consume_front("Stateless") && HasStatelessForm(op)) {
    return op;
  }
  return name;
}

void StateTypes(const Graph& graph, tfg::GraphOp main) {
  llvm::SmallVector<std::pair<mlir::Value, mlir::Type>> of_any_shape;
  if (main.getVersion().getProducer() <= kLastProducerWithoutScalars) {
    for (mlir::Operation* node : Body(main).Nodes()) {
      const auto shape = node->getAttrOfType<tf_type::ShapeAttr>("shape");
      if (shape && shape.getSizes().empty() && IsOp(node, {"Placeholder"}))
        of_any_shape.emplace_back(node->getResult(0),
                                  node->getResultTypes()[0]);
    }
  }
  StateNodeTypes(graph, Body(main));
  for (auto [value, type] : of_any_shape) {
    if (llvm::isa<mlir::TensorType>(type)) value.setType(type);
  }
}

void StateTypes(const Graph& graph, tfg::FuncOp function,
                mlir::DictionaryAttr bindings) {
  const Hint input_shapes(function->getAttr("tf._input_shapes"));
  const OpInfo& signature = *graph.ops().Find(function.getSymName());
  const std::optional<ArgLayout> inputs =
      ArgLayout::OfInputs(signature, bindings);
  // The tensors of a list share the shape that is stated for it.
  std::vector<size_t> declared;
  if (inputs) {
    for (const auto [index, arg] : llvm::enumerate(inputs->args()))
      declared.insert(declared.end(), arg.count, index);
  }
  for (unsigned i = 0; i < function.getNumDataArguments(); ++i) {
    mlir::BlockArgument argument = function.getDataArgument(i);
    argument.setType(RefineArgument(
        argument.getType(), Hint(function.getDataArgumentAttrs(i)),
        input_shapes.Item(i < declared.size() ? declared[i] : i)));
  }
  StateNodeTypes(graph, Body(function));
  TypeByUse(tfg::DataOperands(&function.getBlock().back()),
            ArgLayout::OfOutputs(signature, bindings));
}

}  // namespace graphlift::executor
