#include "converter/executor/from_tfg/op_attrs.h"

#include <cstdint>
#include <string>

#include "converter/executor/names.h"
#include "llvm/ADT/MapVector.h"
#include "mlir/IR/Builders.h"
#include "mlir_bridge/graph/defaults.h"
#include "proto/base/status.h"
#include "proto/ops/conventions.h"

namespace graphlift::executor {
namespace {

bool IsUnsetFunction(mlir::Attribute value) {
  const auto func = llvm::dyn_cast<tf_type::FuncAttr>(value);
  return func && func.getFunction().getValue().empty() &&
         func.getAttrs().empty();
}

// Unlike in a `NamedAttrList`, setting an entry takes constant time.
using Entries = llvm::SmallMapVector<mlir::StringAttr, mlir::Attribute, 8>;

// Spells a func as a symbol, with its attributes beside it as `name.key`.
void AddValue(mlir::StringAttr name, mlir::Attribute value, Entries& attrs) {
  const auto func = llvm::dyn_cast<tf_type::FuncAttr>(value);
  const auto has_dot = [](mlir::NamedAttribute attr) {
    return attr.getName().strref().contains('.');
  };
  if (!func || func.getFunction().getValue().empty() ||
      has_dot({name, value}) || llvm::any_of(func.getAttrs(), has_dot)) {
    attrs[name] = value;
    return;
  }
  attrs[name] = func.getFunction();
  for (const mlir::NamedAttribute attr : func.getAttrs()) {
    attrs[mlir::StringAttr::get(
        name.getContext(), name.strref() + "." + attr.getName().strref())] =
        attr.getValue();
  }
}

// The node's AttrValues and the defaults of those that it lacks.
absl::StatusOr<mlir::NamedAttrList> AttrValuesOf(mlir::Operation* node,
                                                 const OpInfo* op,
                                                 Growth& growth,
                                                 Losses& losses) {
  mlir::NamedAttrList values;
  const mlir::DictionaryAttr stated = node->getRawDictionaryAttrs();
  const auto is_reserved = [](llvm::StringRef name) {
    return name == kDeviceAttr || name == kNameAttr ||
           name != tfg::AttrKey(name);
  };
  for (const mlir::NamedAttribute attr : stated) {
    const llvm::StringRef name = attr.getName();
    if (is_reserved(name)) {
      losses.Note("attributes whose names it reserves", tfg::AttrKey(name));
    } else if (name != kOutputShapesKey && !tfg::IsNodeField(name)) {
      values.append(attr);
    }
  }
  // A function's defaults are among its bindings.
  if (op == nullptr || op->is_function()) return values;
  int64_t items = 0;
  for (const int position : op->defaulted_attrs()) {
    const proto::OpDef::AttrDef& declared = op->definition().attr(position);
    const std::string& key = declared.name();
    if (stated.contains(key) || is_reserved(key) ||
        op->FindAttr(key) != &declared)
      continue;
    const mlir::Attribute value = DefaultOf(*op, key, node->getContext()).attr;
    items += CountItems(value);
    if (!IsUnsetFunction(value)) values.append(key, value);
  }
  RETURN_IF_ERROR(growth.Add(items, "defaults"));
  return values;
}

}  // namespace

absl::StatusOr<mlir::NamedAttrList> OpAttrsOf(mlir::Operation* node,
                                              Library& library,
                                              Losses& losses) {
  mlir::Builder builder(node->getContext());
  const OpInfo* op = library.graph().op(node);
  ASSIGN_OR_RETURN(mlir::NamedAttrList values,
                   AttrValuesOf(node, op, library.growth(), losses));
  Entries attrs;
  attrs[builder.getStringAttr(kDeviceAttr)] =
      builder.getStringAttr(tfg::NodeDevice(node));
  if (op != nullptr && op->is_function()) {
    ASSIGN_OR_RETURN(const mlir::Attribute callee,
                     library.Use(builder.getStringAttr(op->name()), values));
    if (values.erase(kCalleeAttr))
      losses.Note("attributes whose names it reserves", kCalleeAttr);
    attrs[builder.getStringAttr(kCalleeAttr)] = callee;
    attrs[builder.getStringAttr(kNoCallInferenceAttr)] =
        builder.getBoolAttr(false);
  }
  for (const mlir::NamedAttribute attr : values) {
    // Its function is optional in the dialect, and required in a GraphDef.
    if (IsUnsetFunction(attr.getValue()) && IsOp(node, {"XlaHostCompute"}))
      continue;
    ASSIGN_OR_RETURN(const mlir::Attribute value,
                     library.UseAll(attr.getValue()));
    if (const auto func = llvm::dyn_cast<tf_type::FuncAttr>(value)) {
      // Each attribute of the func repeats its name.
      RETURN_IF_ERROR(library.growth().AddAll(
          (CountItems(attr.getName()) - 1) *
              static_cast<int64_t>(func.getAttrs().size()),
          "the attributes of funcs"));
    }
    AddValue(attr.getName(), value, attrs);
  }
  llvm::SmallVector<mlir::NamedAttribute> sorted;
  for (const auto& [name, value] : attrs) sorted.emplace_back(name, value);
  llvm::sort(sorted);
  return mlir::NamedAttrList(sorted);
}

}  // namespace graphlift::executor
