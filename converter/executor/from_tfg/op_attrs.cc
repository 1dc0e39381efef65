#include "converter/executor/from_tfg/op_attrs.h"

#include <string>

#include "converter/executor/names.h"
#include "mlir/IR/Builders.h"
#include "mlir_bridge/graph/defaults.h"
#include "proto/base/status.h"

namespace graphlift::executor {
namespace {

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

// The node's AttrValues and the defaults of those that it lacks.
mlir::NamedAttrList AttrValuesOf(mlir::Operation* node, const OpInfo* op,
                                 Losses& losses) {
  mlir::NamedAttrList values;
  const mlir::DictionaryAttr stated = node->getRawDictionaryAttrs();
  const auto is_reserved = [](llvm::StringRef name) {
    return name == kDeviceAttr || name == "name" || name != tfg::AttrKey(name);
  };
  for (const mlir::NamedAttribute attr : stated) {
    const llvm::StringRef name = attr.getName();
    if (is_reserved(name)) {
      losses.Note("attributes whose names it reserves", tfg::AttrKey(name));
    } else if (name != kOutputShapesAttr && !tfg::IsNodeField(name)) {
      values.append(attr);
    }
  }
  if (op == nullptr) return values;
  for (const proto::OpDef::AttrDef& declared : op->definition().attr()) {
    const std::string& key = declared.name();
    if (!declared.has_default_value() || values.get(key)) continue;
    const mlir::Attribute value = DefaultOf(*op, key, node->getContext()).attr;
    if (value && !IsUnsetFunction(value)) values.append(key, value);
  }
  return values;
}

}  // namespace

absl::StatusOr<mlir::NamedAttrList> OpAttrsOf(mlir::Operation* node,
                                              Library& library,
                                              Losses& losses) {
  mlir::Builder builder(node->getContext());
  const OpInfo* op = library.graph().op(node);
  mlir::NamedAttrList values = AttrValuesOf(node, op, losses);
  mlir::NamedAttrList attrs;
  attrs.set(kDeviceAttr, builder.getStringAttr(tfg::NodeDevice(node)));
  if (op != nullptr && op->is_function()) {
    ASSIGN_OR_RETURN(const mlir::Attribute callee,
                     library.Use(builder.getStringAttr(op->name()), values));
    if (values.erase(kCalleeAttr))
      losses.Note("attributes whose names it reserves", kCalleeAttr);
    attrs.set(kCalleeAttr, callee);
    attrs.set(kNoCallInferenceAttr, builder.getBoolAttr(false));
  }
  for (const mlir::NamedAttribute attr : values) {
    // Its function is optional in the dialect, and required in a GraphDef.
    if (IsUnsetFunction(attr.getValue()) && IsOp(node, {"XlaHostCompute"}))
      continue;
    ASSIGN_OR_RETURN(const mlir::Attribute value,
                     library.UseAll(attr.getValue()));
    AddValue(attr.getName(), value, attrs);
  }
  return attrs;
}

}  // namespace graphlift::executor
