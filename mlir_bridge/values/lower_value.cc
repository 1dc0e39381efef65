#include "mlir_bridge/values/lower_value.h"

#include <utility>

#include "mlir_bridge/dialect/nodes.h"
#include "mlir_bridge/values/describe.h"
#include "mlir_bridge/values/lower_tensor.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/tensor_access.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"

namespace graphlift {
namespace {

using List = proto::AttrValue::ListValue;

// A hint may add unknown fields to a message, and never what the IR shows.
template <typename Message>
absl::Status AddUnknownFields(Hint rest, int depth, Message& message) {
  if (!rest) return absl::OkStatus();
  Message hinted;
  RETURN_IF_ERROR(LowerMessage(rest.attr(), depth, hinted));
  message.mutable_unknown_fields()->MergeFrom(hinted.unknown_fields());
  return absl::OkStatus();
}

absl::Status LowerFunc(mlir::Attribute attr, Hint hints, int depth,
                       proto::NameAttrList& func) {
  if (depth > kMessageDepthLimit) return TooDeep();
  const auto with_attrs = llvm::dyn_cast<tf_type::FuncAttr>(attr);
  const auto symbol = with_attrs ? with_attrs.getFunction()
                                 : llvm::cast<mlir::FlatSymbolRefAttr>(attr);
  ASSIGN_OR_RETURN(*func.mutable_name(), LowerText(symbol.getAttr()));
  if (with_attrs) {
    RETURN_IF_ERROR(LowerValues(with_attrs.getAttrs(), "", hints[hint::kAttrs],
                                depth + 2, *func.mutable_attr()));
  }
  return AddUnknownFields(hints[hint::kFuncRest], depth, func);
}

// Lowers a kind that a list can hold too. `depth` is that of `value`.
absl::Status LowerItem(mlir::Attribute attr, Hint hints, int depth,
                       proto::AttrValue& value) {
  if (const auto text = llvm::dyn_cast<mlir::StringAttr>(attr)) {
    value.set_s(text.getValue());
  } else if (const auto flag = llvm::dyn_cast<mlir::BoolAttr>(attr)) {
    value.set_b(flag.getValue());
  } else if (llvm::isa<mlir::IntegerAttr>(attr)) {
    ASSIGN_OR_RETURN(const int64_t number, LowerInteger<int64_t>(attr));
    value.set_i(number);
  } else if (llvm::isa<mlir::FloatAttr>(attr)) {
    ASSIGN_OR_RETURN(const float real, LowerFloat(attr));
    value.set_f(real);
  } else if (const auto type = llvm::dyn_cast<mlir::TypeAttr>(attr)) {
    ASSIGN_OR_RETURN(const proto::DataType dtype,
                     LowerDataType(type.getValue()));
    value.set_type(dtype);
  } else if (const auto shape = llvm::dyn_cast<tf_type::ShapeAttr>(attr)) {
    if (depth + 1 + !shape.getSizes().empty() > kMessageDepthLimit)
      return TooDeep();
    *value.mutable_shape() = LowerShape(shape);
    return ApplyShapeHint(hints[hint::kShape].attr(), *value.mutable_shape());
  } else if (IsTensorAttr(attr)) {
    ASSIGN_OR_RETURN(
        const absl::Cord content,
        LowerTensor(attr, hints, depth + 1, *value.mutable_tensor()));
    value.mutable_tensor()->set_tensor_content(std::string(content));
  } else if (llvm::isa<tf_type::FuncAttr, mlir::FlatSymbolRefAttr>(attr)) {
    return LowerFunc(attr, hints, depth + 1, *value.mutable_func());
  } else {
    return Invalid(Describe(attr), " has no protobuf form");
  }
  return absl::OkStatus();
}

void Append(proto::AttrValue item, List& list) {
  switch (item.value_case()) {
    case proto::AttrValue::kS:
      return list.add_s(std::move(*item.mutable_s()));
    case proto::AttrValue::kI:
      return list.add_i(item.i());
    case proto::AttrValue::kF:
      return list.add_f(item.f());
    case proto::AttrValue::kB:
      return list.add_b(item.b());
    case proto::AttrValue::kType:
      return list.add_type(item.type());
    case proto::AttrValue::kShape:
      return list.add_shape()->Swap(item.mutable_shape());
    case proto::AttrValue::kTensor:
      return list.add_tensor()->Swap(item.mutable_tensor());
    default:
      return list.add_func()->Swap(item.mutable_func());
  }
}

absl::Status LowerList(mlir::ArrayAttr items, Hint hints, int depth,
                       List& list) {
  if (depth > kMessageDepthLimit) return TooDeep();
  for (const auto [index, attr] : llvm::enumerate(items)) {
    proto::AttrValue item;
    if (absl::Status status =
            LowerItem(attr, hints[hint::kItems].Item(index), depth, item);
        !status.ok()) {
      return Within(status, "list item", absl::StrCat(index));
    }
    Append(std::move(item), list);
  }
  return AddUnknownFields(hints[hint::kListRest], depth, list);
}

}  // namespace

absl::Status LowerValue(mlir::Attribute attr, Hint hints, int depth,
                        proto::AttrValue& value) {
  if (depth > kMessageDepthLimit) return TooDeep();
  if (const auto items = llvm::dyn_cast<mlir::ArrayAttr>(attr)) {
    RETURN_IF_ERROR(LowerList(items, hints, depth + 1, *value.mutable_list()));
  } else if (const auto placeholder =
                 llvm::dyn_cast<tf_type::PlaceholderAttr>(attr)) {
    RETURN_IF_ERROR(CheckText(placeholder.getValue()));
    value.set_placeholder(placeholder.getValue());
  } else if (!llvm::isa<mlir::UnitAttr>(attr)) {
    RETURN_IF_ERROR(LowerItem(attr, hints, depth, value));
  }
  return AddUnknownFields(hints[hint::kValueRest], depth, value);
}

absl::StatusOr<absl::Cord> LowerSerializedValue(mlir::Attribute attr,
                                                Hint hints, int depth) {
  proto::AttrValue value;
  if (!IsTensorAttr(attr) || hints[hint::kValueRest]) {
    RETURN_IF_ERROR(LowerValue(attr, hints, depth, value));
    if (value.ByteSizeLong() >= kMessageSizeLimit) return TooLarge("the value");
    return MoveToCord(SerializeDeterministically(value));
  }
  proto::TensorProto& tensor = *value.mutable_tensor();
  ASSIGN_OR_RETURN(absl::Cord content,
                   LowerTensor(attr, hints, depth + 1, tensor));
  if (tensor.ByteSizeLong() >= kMessageSizeLimit) return TooLarge("the tensor");
  absl::Cord fields = MoveToCord(SerializeDeterministically(tensor));
  if (!content.empty()) {
    AppendField(proto::TensorProto::kTensorContentFieldNumber,
                std::move(content), fields);
  }
  absl::Cord serialized;
  AppendField(proto::AttrValue::kTensorFieldNumber, std::move(fields),
              serialized);
  return serialized;
}

absl::Status LowerValues(
    mlir::DictionaryAttr attrs, llvm::StringRef prefix, Hint hints, int depth,
    google::protobuf::Map<std::string, proto::AttrValue>& values) {
  for (const mlir::NamedAttribute attr : attrs) {
    llvm::StringRef key = attr.getName();
    if (!key.consume_front(prefix)) continue;
    if (prefix.empty()) key = tfg::AttrKey(key);
    RETURN_IF_ERROR(CheckText(key));
    const auto [entry, is_new] = values.try_emplace(key.str());
    if (!is_new) return RepeatedKey(key);
    RETURN_IF_ERROR(Within(LowerValue(attr.getValue(), hints[attr.getName()],
                                      depth, entry->second),
                           "attribute", key));
  }
  return absl::OkStatus();
}

}  // namespace graphlift
