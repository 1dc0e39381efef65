#include "converter/executor/to_tfg/attribute_rules.h"

#include <string>

#include "converter/executor/names.h"
#include "llvm/ADT/MapVector.h"
#include "mlir_bridge/values/tensor_access.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"

namespace graphlift::executor {
namespace {

absl::StatusOr<mlir::Attribute> Demangle(mlir::StringAttr attr) {
  mlir::MLIRContext* context = attr.getContext();
  llvm::StringRef text = attr.getValue();
  if (text.consume_front(kMangledType)) {
    proto::DataType dtype = proto::DT_INVALID;
    if (!proto::DataType_Parse(text, &dtype))
      return Invalid(Quoted(attr.getValue()), " names no DataType");
    return mlir::TypeAttr::get(LiftDataType(dtype, context));
  }
  if (text.starts_with(kMangledShape)) {
    ASSIGN_OR_RETURN(const proto::TensorShapeProto shape, DemangleShape(text));
    if (ShapeHint(shape, context))
      return Invalid(Quoted(text), " has more than a rank and sizes");
    return LiftShape(shape, context);
  }
  if (!text.starts_with(kMangledTensor)) return attr;
  ASSIGN_OR_RETURN(const proto::TensorProto tensor, DemangleTensor(text));
  const auto type = llvm::cast<mlir::ShapedType>(
      LiftTensorType(tensor.dtype(), tensor.tensor_shape(), context));
  return tf_type::TensorProtoAttr::get(context, type, text);
}

// TensorFlow writes the string of a splat even if the tensor has no elements.
mlir::Attribute KeepEmptySplat(mlir::DenseStringElementsAttr strings) {
  if (!strings.empty() || strings.getRawStringData().size() != 1 ||
      LowerDataType(strings.getType()).value_or(proto::DT_INVALID) !=
          proto::DT_STRING) {
    return strings;
  }
  proto::TensorProto tensor;
  tensor.set_dtype(proto::DT_STRING);
  *tensor.mutable_tensor_shape() = LowerShape(strings.getType());
  tensor.add_string_val(strings.getRawStringData().front().str());
  return tf_type::TensorProtoAttr::get(strings.getContext(), strings.getType(),
                                       MangleTensor(tensor));
}

absl::StatusOr<mlir::NamedAttrList> ConvertAll(
    llvm::ArrayRef<mlir::NamedAttribute> attrs, int depth);

absl::StatusOr<mlir::Attribute> Convert(mlir::Attribute attr, int depth) {
  if (depth > kMessageDepthLimit) return TooDeep();
  mlir::MLIRContext* context = attr.getContext();
  if (const auto text = llvm::dyn_cast<mlir::StringAttr>(attr))
    return Demangle(text);
  if (const auto strings = llvm::dyn_cast<mlir::DenseStringElementsAttr>(attr))
    return KeepEmptySplat(strings);
  if (const auto shape = llvm::dyn_cast<tf_type::ShapeAttr>(attr))
    return tf_type::ShapeAttr::get(context, shape.getSizes(),
                                   shape.getUnranked());
  if (const auto symbol = llvm::dyn_cast<mlir::FlatSymbolRefAttr>(attr)) {
    return tf_type::FuncAttr::get(context, symbol,
                                  mlir::DictionaryAttr::get(context));
  }
  if (const auto func = llvm::dyn_cast<tf_type::FuncAttr>(attr)) {
    ASSIGN_OR_RETURN(const mlir::NamedAttrList attrs,
                     ConvertAll(func.getAttrs().getValue(), depth + 1));
    return tf_type::FuncAttr::get(context, func.getFunction(),
                                  attrs.getDictionary(context));
  }
  const auto items = llvm::dyn_cast<mlir::ArrayAttr>(attr);
  if (!items) return attr;
  llvm::SmallVector<mlir::Attribute> converted;
  for (const mlir::Attribute item : items) {
    ASSIGN_OR_RETURN(converted.emplace_back(), Convert(item, depth + 1));
  }
  return mlir::ArrayAttr::get(context, converted);
}

absl::StatusOr<mlir::NamedAttrList> ConvertAll(
    llvm::ArrayRef<mlir::NamedAttribute> attrs, int depth) {
  mlir::NamedAttrList values;
  for (const mlir::NamedAttribute attr : attrs) {
    llvm::StringRef key = attr.getName();
    if (key.size() > kOpPrefix.size()) key.consume_front(kOpPrefix);
    const absl::StatusOr<mlir::Attribute> value =
        Convert(attr.getValue(), depth);
    RETURN_IF_ERROR(Within(value.status(), "attribute", key));
    const mlir::Attribute other = values.set(key, *value);
    if (other && other != *value) {
      return Invalid("the attribute ", Quoted(key),
                     " has two values, one with the prefix 'tf.'");
    }
  }
  mlir::NamedAttrList own;
  llvm::SmallMapVector<llvm::StringRef, mlir::NamedAttrList, 2> of_funcs;
  for (const mlir::NamedAttribute value : values) {
    const auto [owner, key] = value.getName().strref().split('.');
    if (!key.empty() &&
        llvm::isa_and_present<tf_type::FuncAttr>(values.get(owner))) {
      of_funcs[owner].append(key, value.getValue());
    } else {
      own.append(value);
    }
  }
  for (auto& [owner, more] : of_funcs) {
    const auto func = llvm::cast<tf_type::FuncAttr>(own.get(owner));
    for (const mlir::NamedAttribute attr : func.getAttrs())
      more.set(attr.getName(), attr.getValue());
    own.set(owner,
            tf_type::FuncAttr::get(func.getContext(), func.getFunction(),
                                   more.getDictionary(func.getContext())));
  }
  return own;
}

}  // namespace

absl::StatusOr<mlir::NamedAttrList> ToAttrValues(
    llvm::ArrayRef<mlir::NamedAttribute> attrs) {
  return ConvertAll(attrs, /*depth=*/0);
}

}  // namespace graphlift::executor
