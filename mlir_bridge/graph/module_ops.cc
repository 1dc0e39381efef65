#include "mlir_bridge/graph/module_ops.h"

#include <utility>

#include "llvm/ADT/DenseSet.h"
#include "mlir_bridge/graph/body.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/lower_value.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/module_layout.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

void DescribeArg(mlir::Type type, mlir::DictionaryAttr attrs,
                 proto::OpDef::ArgDef& arg) {
  const auto text = [&](llvm::StringRef name) {
    const auto value = attrs.getAs<mlir::StringAttr>(name);
    return value ? value.str() : "";
  };
  arg.set_name(text(tfg::kArgNameAttr));
  arg.set_type_attr(text(tfg::kArgTypeAttrAttr));
  arg.set_number_attr(text(tfg::kArgNumberAttrAttr));
  arg.set_type_list_attr(text(tfg::kArgTypeListAttrAttr));
  if (const auto stated = attrs.getAs<mlir::TypeAttr>(tfg::kArgTypeAttr))
    type = stated.getValue();
  if (!llvm::isa<tf_type::OpaqueTensorType>(type)) {
    arg.set_type(LowerDataType(type).value_or(proto::DT_INVALID));
  }
}

// Faults in the function are left for its export to report.
proto::OpDef DescribeFunction(tfg::FuncOp function) {
  proto::OpDef definition;
  definition.set_name(function.getSymName());
  definition.set_is_stateful(function.getIsStateful());
  for (unsigned i = 0; i < function.getNumDataArguments(); ++i) {
    DescribeArg(function.getDataArgument(i).getType(),
                function.getDataArgumentAttrs(i), *definition.add_input_arg());
  }
  for (const auto [i, type] :
       llvm::enumerate(function.getFunctionType().getResults())) {
    if (llvm::isa<tf_type::ControlType>(type)) break;
    DescribeArg(type, function.getResultAttrs(i), *definition.add_output_arg());
  }
  const auto declared =
      function->getAttrOfType<mlir::DictionaryAttr>(tfg::kAttrDefsAttr);
  if (!declared) return definition;
  for (const mlir::NamedAttribute entry : declared) {
    proto::OpDef::AttrDef& attr = *definition.add_attr();
    attr.set_name(tfg::AttrKey(entry.getName()));
    const Hint fields(entry.getValue());
    if (const auto type = fields[tfg::kAttrDefTypeKey].As<mlir::StringAttr>())
      attr.set_type(type.getValue());
    const mlir::Attribute value = fields[tfg::kAttrDefDefaultKey].attr();
    if (value &&
        !LowerValue(value, {}, /*depth=*/0, *attr.mutable_default_value())
             .ok()) {
      attr.clear_default_value();
    }
  }
  return definition;
}

absl::Status LowerCarriedOps(mlir::ModuleOp module, proto::OpList& ops) {
  return Within(LowerMessage(module->getAttr(kOpsAttr), /*depth=*/0, ops),
                "attribute", kOpsAttr);
}

absl::StatusOr<OpSources> SourcesOf(
    mlir::ModuleOp graph_module, const proto::OpList& given,
    llvm::function_ref<bool(llvm::StringRef)> is_wanted) {
  OpSources sources;
  if (graph_module) {
    for (tfg::FuncOp function : graph_module.getOps<tfg::FuncOp>()) {
      if (is_wanted(function.getSymName()))
        *sources.functions.add_op() = DescribeFunction(function);
    }
    RETURN_IF_ERROR(LowerCarriedOps(graph_module, sources.carried));
  }
  for (const proto::OpDef& op : given.op()) {
    if (is_wanted(op.name())) *sources.given.add_op() = op;
  }
  return sources;
}

// A node without an attribute means the default that its writer knew.
proto::OpDef WithDefaultsOf(const OpInfo& listed, const OpInfo& builtin) {
  proto::OpDef merged = builtin.definition();
  for (proto::OpDef::AttrDef& attr : *merged.mutable_attr()) {
    if (const proto::AttrValue* value = listed.FindDefault(attr.name()))
      *attr.mutable_default_value() = *value;
  }
  for (const proto::OpDef::AttrDef& attr : listed.definition().attr()) {
    if (attr.has_default_value() && !builtin.FindAttr(attr.name()) &&
        listed.FindAttr(attr.name()) == &attr) {
      *merged.add_attr() = attr;
    }
  }
  return merged;
}

// The IR carries the other ops of the list already, if it uses them.
absl::Status AddListedDefaults(mlir::ModuleOp graph_module,
                               OpSources& sources) {
  const Hint meta_graph(graph_module->getAttr(kMetaGraphAttr));
  proto::OpList listed;
  RETURN_IF_ERROR(Within(
      LowerMessage(meta_graph["meta_info_def"]["stripped_op_list"].attr(),
                   /*depth=*/0, listed),
      "attribute", kMetaGraphAttr));
  for (proto::OpDef& op : *listed.mutable_op()) {
    if (const OpInfo* builtin = FindBuiltinOp(op.name())) {
      *sources.listed.add_op() =
          WithDefaultsOf(OpInfo(std::move(op), OpOrigin::kListed), *builtin);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<OpTable> OpsOf(mlir::ModuleOp graph_module,
                              const proto::OpList& given) {
  ASSIGN_OR_RETURN(
      OpSources sources,
      SourcesOf(graph_module, given, [](llvm::StringRef) { return true; }));
  if (graph_module) RETURN_IF_ERROR(AddListedDefaults(graph_module, sources));
  return OpTable(std::move(sources));
}

absl::StatusOr<OpTable> OpsOf(
    mlir::ModuleOp graph_module, const proto::OpList& given,
    llvm::function_ref<bool(llvm::StringRef)> is_wanted) {
  ASSIGN_OR_RETURN(OpSources sources,
                   SourcesOf(graph_module, given, is_wanted));
  return OpTable(std::move(sources));
}

absl::btree_set<std::string> OpsInUse(mlir::ModuleOp graph_module) {
  llvm::DenseSet<mlir::OperationName> seen;
  absl::btree_set<std::string> ops;
  for (const Body body : BodiesOf(graph_module)) {
    for (mlir::Operation& op : body.block()) {
      if (seen.insert(op.getName()).second && tfg::IsNode(&op) &&
          !tfg::IsExternal(&op)) {
        ops.insert(tfg::TensorFlowOpName(op.getName()));
      }
    }
  }
  return ops;
}

absl::Status CarryUsedOps(mlir::ModuleOp graph_module,
                          const proto::OpList& ops) {
  if (ops.op().empty()) return absl::OkStatus();
  proto::OpList carried;
  RETURN_IF_ERROR(LowerCarriedOps(graph_module, carried));
  absl::btree_set<std::string> lacking = OpsInUse(graph_module);
  for (const proto::OpDef& op : carried.op()) lacking.erase(op.name());
  for (const proto::OpDef& op : ops.op()) {
    if (lacking.erase(op.name()) != 0) *carried.add_op() = op;
  }
  if (const mlir::Attribute attr =
          LiftUnlessEmpty(carried, graph_module.getContext())) {
    graph_module->setAttr(kOpsAttr, attr);
  }
  return absl::OkStatus();
}

}  // namespace graphlift
