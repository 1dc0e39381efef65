#include "mlir_bridge/values/module_layout.h"

#include "mlir_bridge/dialect/tfg.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/lower_value.h"
#include "mlir_bridge/values/message_attr.h"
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

}  // namespace

llvm::SmallVector<mlir::ModuleOp> GraphModules(mlir::ModuleOp module) {
  if (!module->hasAttr(kSavedModelAttr) || module->hasAttr(kMetaGraphAttr))
    return {module};
  return llvm::to_vector(module.getOps<mlir::ModuleOp>());
}

absl::Status CheckFormatVersion(mlir::ModuleOp module) {
  const mlir::Attribute attr = module->getAttr(kFormatAttr);
  if (!attr) return absl::OkStatus();
  const absl::StatusOr<int64_t> version = LowerInteger<int64_t>(attr);
  RETURN_IF_ERROR(Within(version.status(), "attribute", kFormatAttr));
  return CheckFormatVersion(*version);
}

absl::Status CheckFormatVersion(int64_t version) {
  if (version >= 1 && version <= kFormatVersion) return absl::OkStatus();
  return Invalid("the IR has format version ", version,
                 ", but this graphlift reads up to version ", kFormatVersion,
                 version < 1 ? "" : "; use a newer graphlift");
}

absl::StatusOr<OpTable> OpsOf(mlir::ModuleOp graph_module) {
  return OpsOf(graph_module, [](llvm::StringRef) { return true; });
}

absl::StatusOr<OpTable> OpsOf(
    mlir::ModuleOp graph_module,
    llvm::function_ref<bool(llvm::StringRef)> is_function_wanted) {
  OpTable ops;
  for (tfg::FuncOp function : graph_module.getOps<tfg::FuncOp>()) {
    if (is_function_wanted(function.getSymName()))
      ops.Add(DescribeFunction(function));
  }
  if (const mlir::Attribute attr = graph_module->getAttr(kOpsAttr)) {
    proto::OpList carried;
    RETURN_IF_ERROR(Within(LowerMessage(attr, /*depth=*/0, carried),
                           "attribute", kOpsAttr));
    ops.Add(carried);
  }
  return ops;
}

}  // namespace graphlift
