// Whether a node's attributes are those that its op declares.

#include "mlir_bridge/graph/attributes.h"

#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/str_join.h"
#include "converter/check/findings.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir_bridge/values/describe.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/tensor_access.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/ops/conventions.h"
#include "proto/tensor/dtype.h"

namespace graphlift::check {
namespace {

using AttrDef = proto::OpDef::AttrDef;

// As an op's definition names it.
std::string_view KindOf(mlir::Attribute value) {
  if (IsTensorAttr(value)) return "tensor";
  return llvm::TypeSwitch<mlir::Attribute, std::string_view>(value)
      .Case([](mlir::BoolAttr) { return "bool"; })
      .Case([](mlir::IntegerAttr) { return "int"; })
      .Case([](mlir::FloatAttr) { return "float"; })
      .Case([](mlir::StringAttr) { return "string"; })
      .Case([](mlir::TypeAttr) { return "type"; })
      .Case([](tf_type::ShapeAttr) { return "shape"; })
      .Case<tf_type::FuncAttr, mlir::FlatSymbolRefAttr>(
          [](auto) { return "func"; })
      .Default([](mlir::Attribute) { return ""; });
}

// Says what is wrong with a value that is no list, or nothing.
std::string FaultOfItem(mlir::Attribute value, const AttrDef& declared) {
  const proto::AttrValue::ListValue& allowed = declared.allowed_values().list();
  if (const auto type = llvm::dyn_cast<mlir::TypeAttr>(value)) {
    const proto::DataType dtype =
        LowerDataType(type.getValue()).value_or(proto::DT_INVALID);
    if (dtype == proto::DT_INVALID || IsRefType(dtype) ||
        !proto::DataType_IsValid(dtype)) {
      return absl::StrCat("cannot be ", DataTypeName(dtype));
    }
    if (allowed.type().empty() || llvm::is_contained(allowed.type(), dtype))
      return "";
    const auto spell = [](std::string* out, int each) {
      *out += DataTypeName(static_cast<proto::DataType>(each));
    };
    return absl::StrCat("is ", DataTypeName(dtype), ", and the op allows ",
                        absl::StrJoin(allowed.type(), ", ", spell));
  }
  if (const auto text = llvm::dyn_cast<mlir::StringAttr>(value)) {
    if (allowed.s().empty() || llvm::is_contained(allowed.s(), text.getValue()))
      return "";
    const auto spell = [](std::string* out, const auto& each) {
      *out += Quoted(each);
    };
    return absl::StrCat("is ", Quoted(text.getValue()), ", and the op allows ",
                        absl::StrJoin(allowed.s(), ", ", spell));
  }
  if (const auto shape = llvm::dyn_cast<tf_type::ShapeAttr>(value);
      shape &&
      llvm::any_of(shape.getSizes(), [](int64_t size) { return size < -1; })) {
    return "has a size below -1";
  }
  return "";
}

std::string FaultOf(mlir::Attribute value, const AttrDef& declared) {
  llvm::StringRef kind = declared.type();
  const bool is_list = kind.consume_front("list(") && kind.consume_back(")");
  const auto list = llvm::dyn_cast<mlir::ArrayAttr>(value);
  // Old graphs wrote an empty list as no value.
  const llvm::ArrayRef<mlir::Attribute> items =
      list ? list.getValue()
      : is_list && llvm::isa<mlir::UnitAttr>(value)
          ? llvm::ArrayRef<mlir::Attribute>()
          : llvm::ArrayRef(value);
  if ((list ? !is_list : is_list && !items.empty()) ||
      llvm::any_of(items, [&](mlir::Attribute item) {
        return kind != llvm::StringRef(KindOf(item));
      })) {
    return absl::StrCat("must be of the kind ", declared.type(), ", and is ",
                        Describe(value));
  }
  if (declared.has_minimum() && (is_list || kind == "int")) {
    const int64_t count =
        is_list ? std::ssize(items) : LowerInteger<int64_t>(value).value_or(0);
    if (count < declared.minimum()) {
      return absl::StrCat(is_list ? "has the length " : "is ", count,
                          ", and the op needs at least ", declared.minimum());
    }
  }
  for (const mlir::Attribute item : items) {
    if (std::string fault = FaultOfItem(item, declared); !fault.empty())
      return fault;
  }
  return "";
}

void CheckPlaceholder(mlir::Operation* node, llvm::StringRef key,
                      tf_type::PlaceholderAttr value, Findings& findings) {
  if (Hint(node->getParentOp()->getDiscardableAttr(
          tfg::kAttrDefsAttr))[value.getValue()])
    return;
  findings.Error(node, "the attribute ", Quoted(key), " stands for ",
                 Quoted(value.getValue()),
                 ", which no function around it declares");
}

void CheckConstant(mlir::Operation* node, Findings& findings) {
  const auto dtype = node->getAttrOfType<mlir::TypeAttr>("dtype");
  const auto value = node->getAttrOfType<mlir::TypedAttr>("value");
  if (!dtype || !value || !IsTensorAttr(value)) return;
  const proto::DataType held = DataTypeOf(value.getType());
  if (held != DataTypeOf(dtype.getValue())) {
    findings.Error(node, "its 'dtype' is ",
                   DataTypeName(DataTypeOf(dtype.getValue())),
                   ", and its value is of ", DataTypeName(held));
  }
  // Any other form of a tensor is well made.
  const auto mangled = llvm::dyn_cast<tf_type::TensorProtoAttr>(value);
  if (!mangled) return;
  const absl::StatusOr<proto::TensorProto> tensor =
      DemangleTensor(mangled.getValue());
  if (!tensor.ok()) return;
  const std::optional<int64_t> count = CountElements(tensor->tensor_shape());
  const NumericType* type = FindNumericType(tensor->dtype());
  const int64_t bytes = std::ssize(tensor->tensor_content());
  if (!count) {
    findings.Error(node, "its value has an unknown or an impossible size");
  } else if (type != nullptr && bytes > 0 && *count > 0 &&
             (bytes % type->bytes != 0 || bytes / type->bytes != *count)) {
    findings.Warn(node, "it fails if it runs: its value has ", bytes,
                  " bytes for ", *count, " elements");
  }
}

void CheckAnnotation(mlir::Operation* node, Findings& findings) {
  const mlir::Attribute stated = node->getDiscardableAttr(kOutputShapesKey);
  const ArgLayout* outputs = stated ? findings.OutputsOf(node) : nullptr;
  if (outputs == nullptr) return;
  const auto list = llvm::dyn_cast<mlir::ArrayAttr>(stated);
  if (!list || !llvm::all_of(list, llvm::IsaPred<tf_type::ShapeAttr>)) {
    findings.Warn(node,
                  "'_output_shapes' is no list of shapes, and is ignored");
  } else if (std::ssize(list) < outputs->size()) {
    findings.Error(node, "'_output_shapes' has ", list.size(), " shapes for ",
                   outputs->size(), " outputs");
  }
}

}  // namespace

void CheckAttributes(mlir::Operation* node, const OpInfo& op,
                     Findings& findings) {
  // With many declared attributes, a few suffice to show the fault.
  constexpr int kMostMissing = 8;
  int required = 0;
  for (const llvm::StringRef key : AttrKeysOf(node)) {
    const AttrDef* declared = op.FindAttr(key);
    if (declared == nullptr) {
      if (!key.starts_with("_")) {
        findings.Warn(node, "the op ", Quoted(op.name()), " has no attribute ",
                      Quoted(key));
      }
      continue;
    }
    required += declared->has_default_value() ? 0 : 1;
    const mlir::Attribute value = FindAttr(node, key);
    if (const auto open = llvm::dyn_cast<tf_type::PlaceholderAttr>(value)) {
      CheckPlaceholder(node, key, open, findings);
    } else if (const std::string fault = FaultOf(value, *declared);
               !fault.empty()) {
      findings.Error(node, "the attribute ", Quoted(key), " ", fault);
    }
  }
  int missing = std::min<int>(
      op.definition().attr_size() - std::ssize(op.defaulted_attrs()) - required,
      kMostMissing);
  for (const AttrDef& declared : op.definition().attr()) {
    if (missing <= 0) break;
    if (declared.has_default_value() || FindAttr(node, declared.name()))
      continue;
    findings.Error(node, "the attribute ", Quoted(declared.name()),
                   " is missing");
    --missing;
  }
  if (IsOp(node, {"Const"})) CheckConstant(node, findings);
  CheckAnnotation(node, findings);
}

}  // namespace graphlift::check
