#include "converter/executor/to_tfg/describe_node.h"

#include <string>
#include <utility>

#include "converter/executor/derived_attrs.h"
#include "converter/executor/names.h"
#include "converter/executor/to_tfg/attribute_rules.h"
#include "converter/executor/types.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir_bridge/dialect/nodes.h"
#include "mlir_bridge/dialect/tf_executor.h"
#include "mlir_bridge/dialect/tf_type.h"
#include "mlir_bridge/graph/calls.h"
#include "mlir_bridge/values/describe.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/ops/conventions.h"
#include "proto/ops/dataflow.h"

namespace graphlift::executor {
namespace {

bool IsConstant(mlir::Operation* op) {
  return op->getName().getStringRef() == "arith.constant";
}

absl::Status CheckHasNodeForm(mlir::Operation* op, const OpTable& ops) {
  const llvm::StringRef dialect = op->getName().getDialectNamespace();
  const llvm::StringRef name = op->getName().stripDialect();
  const bool is_node =
      dialect == "tf_executor" || llvm::isa<mlir::func::CallOp>(op) ||
      IsConstant(op) ||
      (dialect == "tf" &&
       (name == kLegacyCall || ops.Find(name) || !IsDialectOnly(name)));
  if (is_node && op->getNumRegions() == 0 && op->getNumSuccessors() == 0)
    return absl::OkStatus();
  return Invalid("the op ", Quoted(op->getName().getStringRef()),
                 " has no GraphDef form");
}

absl::Status DescribeCall(llvm::StringRef callee_attr, NodeSpec& node,
                          const ModuleState& module) {
  const auto callee = llvm::dyn_cast_if_present<tf_type::FuncAttr>(
      node.attrs.erase(callee_attr));
  if (!callee) {
    return Invalid("a call needs a function as its attribute ",
                   Quoted(callee_attr));
  }
  const mlir::StringAttr function = callee.getFunction().getAttr();
  node.op = module.renamed.lookup_or(function, function).getValue();
  for (const mlir::NamedAttribute attr : callee.getAttrs())
    node.attrs.set(attr.getName(), attr.getValue());
  for (const llvm::StringRef name : {"arg_attrs", "res_attrs", "no_inline"}) {
    if (node.attrs.erase(name))
      module.losses.Note("MLIR's own attributes of calls", name);
  }
  if (node.attrs.get(kNoCallInferenceAttr) ==
      mlir::BoolAttr::get(callee.getContext(), false)) {
    node.attrs.erase(kNoCallInferenceAttr);
  }
  return absl::OkStatus();
}

// TensorFlow still reads the names that MLIR used to give these attributes.
void RespellSegmentSizes(mlir::NamedAttrList& attrs) {
  for (const auto& [old_name, name] :
       {std::pair("operand_segment_sizes", "operandSegmentSizes"),
        std::pair("result_segment_sizes", "resultSegmentSizes")}) {
    if (llvm::isa_and_present<mlir::DenseI32ArrayAttr>(attrs.get(old_name)))
      attrs.set(name, attrs.erase(old_name));
  }
}

// Undoes the ways in which the dialect's op differs from TensorFlow's node.
void RestoreSpelling(mlir::Operation* op, NodeSpec& node) {
  mlir::MLIRContext* context = op->getContext();
  if (HasStatelessForm(node.op)) {
    node.attrs.erase(kShapeInvariantAttr);
    if (node.attrs.erase(kStatelessAttr) == mlir::BoolAttr::get(context, true))
      node.op = "Stateless" + node.op;
  } else if (HasRefForm(node.op)) {
    if (!node.results.empty() && IsRef(node.results[0]))
      node.op = "Ref" + node.op;
  } else if (node.op == "Cast") {
    // Shape inference adds these between variants, for which no kernel exists.
    const mlir::Attribute type = node.attrs.get("SrcT");
    if (type != node.attrs.get("DstT")) return;
    node.op = "Identity";
    for (const llvm::StringRef name : {"SrcT", "DstT", "Truncate"})
      node.attrs.erase(name);
    node.attrs.set("T", type);
  } else if (node.op == "XlaHostCompute") {
    if (node.attrs.get("shape_inference_graph")) return;
    node.attrs.set("shape_inference_graph",
                   tf_type::FuncAttr::get(
                       context, mlir::FlatSymbolRefAttr::get(context, ""),
                       mlir::DictionaryAttr::get(context)));
  } else if (node.op == "StringFormat") {
    const mlir::Attribute text = node.attrs.erase("strtemplate");
    if (text && !node.attrs.get("template")) node.attrs.set("template", text);
  }
}

// Keeps the shapes of results that no other attribute states.
void AddOutputShapes(mlir::MLIRContext* context, NodeSpec& node) {
  if (node.op == "Const" || node.attrs.get("shape") ||
      node.attrs.get("output_shapes") || HasRefForm(node.op) ||
      llvm::none_of(node.results, llvm::IsaPred<mlir::RankedTensorType>)) {
    return;
  }
  node.attrs.set(kOutputShapesKey,
                 mlir::ArrayAttr::get(
                     context, llvm::map_to_vector(node.results, ShapeOf)));
}

// Moves the device, and the name if the location has none, to their fields.
absl::Status TakeFields(mlir::NamedAttrList& attrs, NodeSpec& node,
                        Losses& losses) {
  if (const mlir::Attribute device = attrs.erase(kDeviceAttr)) {
    if (!llvm::isa<mlir::StringAttr>(device))
      return Invalid("the attribute 'device' must be a string");
    node.device = llvm::cast<mlir::StringAttr>(device).getValue();
  }
  if (const mlir::Attribute stated = attrs.erase(kNameAttr)) {
    const auto name = llvm::dyn_cast<mlir::StringAttr>(stated);
    if (name && node.name.empty()) node.name = name;
    if (!name || name.getValue() != node.name)
      losses.Note("a 'name' attribute that is not the node's name", node.name);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<NodeSpec> DescribeNode(mlir::Operation* op,
                                      const ModuleState& module) {
  RETURN_IF_ERROR(CheckHasNodeForm(op, module.ops));
  if (llvm::is_contained(Callees(op), module.entry)) {
    module.losses.Note("the entry function from its library, though it is used",
                       module.entry.strref());
  }
  NodeSpec node = {
      .op = IsConstant(op) ? "Const" : op->getName().stripDialect().str(),
      .name = NameIn(op->getLoc()),
      .location = op->getLoc()};
  mlir::ValueRange operands = op->getOperands();
  mlir::ValueRange results = op->getResults();
  if (auto sink = llvm::dyn_cast<tf_executor::SinkOp>(op)) {
    node.op = "NextIteration";
    operands = results = operands.slice(1, 1);
  } else if (op->getName().getDialectNamespace() == "tf_executor") {
    operands = tf_executor::DataOperands(op);
    results = results.drop_back();
  }
  llvm::append_range(node.results, results.getTypes());
  for (const mlir::Value value : llvm::concat<mlir::Value>(operands, results))
    RETURN_IF_ERROR(CheckTensorType(value.getType()));

  if (const mlir::Attribute properties = op->getPropertiesAsAttribute();
      properties && !llvm::isa<mlir::DictionaryAttr>(properties)) {
    return Invalid("its properties must be a dictionary");
  }
  mlir::NamedAttrList attrs = tfg::AttrsWithProperties(op);
  RETURN_IF_ERROR(TakeFields(attrs, node, module.losses));
  RespellSegmentSizes(attrs);
  ASSIGN_OR_RETURN(node.attrs, ToAttrValues(attrs));
  if (llvm::isa<mlir::func::CallOp>(op)) {
    RETURN_IF_ERROR(DescribeCall("callee", node, module));
  } else if (node.op == kLegacyCall) {
    RETURN_IF_ERROR(DescribeCall(kCalleeAttr, node, module));
  } else if (const OpInfo* info = module.ops.Find(node.op)) {
    RETURN_IF_ERROR(RestoreDerivedAttrs(
        {node.op, *info, operands, results, op->getContext()}, node.attrs));
    RestoreSpelling(op, node);
  }
  AddOutputShapes(op->getContext(), node);
  return node;
}

absl::Status CheckTensorType(mlir::Type type) {
  if (!llvm::isa<mlir::TensorType>(type))
    return Invalid("a value has the type ", Describe(type),
                   ", which is no tensor");
  return LowerDataType(type).status();
}

}  // namespace graphlift::executor
