#include "mlir_bridge/values/message_attr.h"

#include <bit>
#include <limits>
#include <vector>

#include "absl/strings/numbers.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/unknown_field_set.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallString.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir_bridge/dialect/nodes.h"
#include "mlir_bridge/values/describe.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"

namespace graphlift {
namespace {

using ::google::protobuf::Message;
using ::google::protobuf::Reflection;
using Field = ::google::protobuf::FieldDescriptor;

// The value of a singular field, or the item at `index` of a repeated one.
mlir::Attribute LiftValue(const Message& message, const Field* field, int index,
                          mlir::Builder& builder) {
  const Reflection& reflection = *message.GetReflection();
#define GET(Kind)                                                             \
  (field->is_repeated() ? reflection.GetRepeated##Kind(message, field, index) \
                        : reflection.Get##Kind(message, field))
  switch (field->cpp_type()) {
    case Field::CPPTYPE_INT32:
      return builder.getI64IntegerAttr(GET(Int32));
    case Field::CPPTYPE_INT64:
      return builder.getI64IntegerAttr(GET(Int64));
    case Field::CPPTYPE_UINT32:
      return builder.getI64IntegerAttr(GET(UInt32));
    case Field::CPPTYPE_UINT64:
      return builder.getIntegerAttr(
          builder.getIntegerType(64, /*isSigned=*/false),
          llvm::APInt(64, GET(UInt64)));
    case Field::CPPTYPE_FLOAT:
      return LiftFloat(GET(Float), builder.getContext());
    case Field::CPPTYPE_DOUBLE:
      return builder.getFloatAttr(builder.getF64Type(),
                                  llvm::APFloat(GET(Double)));
    case Field::CPPTYPE_BOOL:
      return builder.getBoolAttr(GET(Bool));
    case Field::CPPTYPE_STRING:
      return builder.getStringAttr(GET(String));
    case Field::CPPTYPE_MESSAGE:
      return LiftMessage(GET(Message), builder.getContext());
    case Field::CPPTYPE_ENUM: {
      const int number = GET(EnumValue);
      const auto* known = field->enum_type()->FindValueByNumber(number);
      if (known == nullptr) return builder.getI64IntegerAttr(number);
      return builder.getStringAttr(known->name());
    }
  }
#undef GET
  return {};
}

mlir::NamedAttribute LiftMapEntry(const Message& entry,
                                  mlir::Builder& builder) {
  const auto* type = entry.GetDescriptor();
  const mlir::Attribute key = LiftValue(entry, type->map_key(), 0, builder);
  llvm::SmallString<32> name;
  if (const auto text = llvm::dyn_cast<mlir::StringAttr>(key)) {
    name = tfg::MlirAttrName(text);
  } else {
    llvm::cast<mlir::IntegerAttr>(key).getValue().toStringUnsigned(name);
  }
  return builder.getNamedAttr(name,
                              LiftValue(entry, type->map_value(), 0, builder));
}

mlir::Attribute LiftField(const Message& message, const Field* field,
                          mlir::Builder& builder) {
  if (!field->is_repeated()) return LiftValue(message, field, 0, builder);
  const Reflection& reflection = *message.GetReflection();
  const int size = reflection.FieldSize(message, field);
  if (field->is_map()) {
    llvm::SmallVector<mlir::NamedAttribute> entries;
    for (int i = 0; i < size; ++i) {
      entries.push_back(LiftMapEntry(
          reflection.GetRepeatedMessage(message, field, i), builder));
    }
    return builder.getDictionaryAttr(entries);
  }
  llvm::SmallVector<mlir::Attribute> items;
  for (int i = 0; i < size; ++i)
    items.push_back(LiftValue(message, field, i, builder));
  return builder.getArrayAttr(items);
}

void AppendUnknownFields(const Message& message, mlir::Builder& builder,
                         llvm::SmallVectorImpl<mlir::NamedAttribute>& fields) {
  const auto& unknown = message.GetReflection()->GetUnknownFields(message);
  if (std::string bytes;
      !unknown.empty() && unknown.SerializeToString(&bytes)) {
    fields.push_back(
        builder.getNamedAttr(kUnknownFieldsKey, builder.getStringAttr(bytes)));
  }
}

absl::StatusOr<llvm::APFloat> LowerReal(mlir::Attribute attr,
                                        const llvm::fltSemantics& semantics) {
  const auto real = llvm::dyn_cast_if_present<mlir::FloatAttr>(attr);
  if (!real) return Expected("a float", attr);
  llvm::APFloat value = real.getValue();
  // Even a conversion to the same type would quiet a signalling NaN.
  if (&value.getSemantics() == &semantics) return value;
  bool is_rounded = false;
  if (value.convert(semantics, llvm::APFloat::rmNearestTiesToEven,
                    &is_rounded) &
      llvm::APFloat::opOverflow) {
    return Invalid(Describe(attr), " is out of range");
  }
  return value;
}

absl::StatusOr<double> LowerDouble(mlir::Attribute attr) {
  ASSIGN_OR_RETURN(const llvm::APFloat value,
                   LowerReal(attr, llvm::APFloat::IEEEdouble()));
  return std::bit_cast<double>(value.bitcastToAPInt().getZExtValue());
}

absl::StatusOr<bool> LowerBool(mlir::Attribute attr) {
  const auto value = llvm::dyn_cast<mlir::BoolAttr>(attr);
  if (!value) return Expected("true or false", attr);
  return value.getValue();
}

absl::StatusOr<int> LowerEnum(mlir::Attribute attr, const Field* field) {
  const auto name = llvm::dyn_cast<mlir::StringAttr>(attr);
  if (!name) return LowerInteger<int32_t>(attr);
  const auto* known = field->enum_type()->FindValueByName(name.getValue());
  if (known == nullptr) {
    return Invalid(Describe(attr), " is no ", field->enum_type()->name());
  }
  return known->number();
}

absl::StatusOr<std::string> LowerString(mlir::Attribute attr,
                                        const Field* field) {
  const auto value = llvm::dyn_cast<mlir::StringAttr>(attr);
  if (!value) return Expected("a string", attr);
  if (field->requires_utf8_validation())
    RETURN_IF_ERROR(CheckText(value.getValue()));
  return value.str();
}

// Sets a singular field, or adds an item to a repeated one.
absl::Status LowerValue(mlir::Attribute attr, const Field* field, int depth,
                        Message& message) {
  const Reflection& reflection = *message.GetReflection();
#define PUT(Kind, lowered)                                               \
  {                                                                      \
    ASSIGN_OR_RETURN(auto value, lowered);                               \
    field->is_repeated() ? reflection.Add##Kind(&message, field, value)  \
                         : reflection.Set##Kind(&message, field, value); \
    return absl::OkStatus();                                             \
  }
  switch (field->cpp_type()) {
    case Field::CPPTYPE_INT32:
      PUT(Int32, LowerInteger<int32_t>(attr));
    case Field::CPPTYPE_INT64:
      PUT(Int64, LowerInteger<int64_t>(attr));
    case Field::CPPTYPE_UINT32:
      PUT(UInt32, LowerInteger<uint32_t>(attr));
    case Field::CPPTYPE_UINT64:
      PUT(UInt64, LowerInteger<uint64_t>(attr));
    case Field::CPPTYPE_FLOAT:
      PUT(Float, LowerFloat(attr));
    case Field::CPPTYPE_DOUBLE:
      PUT(Double, LowerDouble(attr));
    case Field::CPPTYPE_BOOL:
      PUT(Bool, LowerBool(attr));
    case Field::CPPTYPE_ENUM:
      PUT(EnumValue, LowerEnum(attr, field));
    case Field::CPPTYPE_STRING:
      PUT(String, LowerString(attr, field));
    case Field::CPPTYPE_MESSAGE:
      break;
  }
#undef PUT
  return LowerMessage(attr, depth + 1,
                      field->is_repeated()
                          ? *reflection.AddMessage(&message, field)
                          : *reflection.MutableMessage(&message, field));
}

// `keys` has those of the map's earlier entries.
absl::Status LowerMapEntry(mlir::NamedAttribute attr, int depth,
                           llvm::DenseSet<mlir::Attribute>& keys,
                           Message& entry) {
  if (depth > kMessageDepthLimit) return TooDeep();
  const auto* type = entry.GetDescriptor();
  mlir::Builder builder(attr.getName().getContext());
  const llvm::StringRef text = tfg::AttrKey(attr.getName());
  mlir::Attribute key = builder.getStringAttr(text);
  if (uint64_t number = 0;
      type->map_key()->cpp_type() != Field::CPPTYPE_STRING &&
      absl::SimpleAtoi(attr.getName().getValue(), &number)) {
    key = builder.getIntegerAttr(builder.getIntegerType(64, /*isSigned=*/false),
                                 llvm::APInt(64, number));
  }
  if (!keys.insert(key).second) return RepeatedKey(text);
  RETURN_IF_ERROR(LowerValue(key, type->map_key(), depth, entry));
  return LowerValue(attr.getValue(), type->map_value(), depth, entry);
}

absl::Status LowerField(mlir::NamedAttribute attr, int depth,
                        Message& message) {
  const mlir::Attribute value = attr.getValue();
  if (attr.getName() == kUnknownFieldsKey) {
    const auto bytes = llvm::dyn_cast<mlir::StringAttr>(value);
    return bytes ? MergeWire(bytes.getValue(), depth, message)
                 : Expected("a string", value);
  }
  const Field* field =
      message.GetDescriptor()->FindFieldByName(attr.getName().getValue());
  if (field == nullptr)
    return Invalid(message.GetDescriptor()->name(), " has no such field");
  if (field->real_containing_oneof() != nullptr) {
    const Field* rival = message.GetReflection()->GetOneofFieldDescriptor(
        message, field->real_containing_oneof());
    if (rival != nullptr && rival != field) {
      return Invalid("cannot be set together with ", Quoted(rival->name()));
    }
  }
  if (!field->is_repeated()) return LowerValue(value, field, depth, message);
  if (field->is_map()) {
    const auto entries = llvm::dyn_cast<mlir::DictionaryAttr>(value);
    if (!entries) return Expected("a dictionary", value);
    llvm::DenseSet<mlir::Attribute> keys;
    for (const mlir::NamedAttribute entry : entries) {
      Message& lowered = *message.GetReflection()->AddMessage(&message, field);
      RETURN_IF_ERROR(Within(LowerMapEntry(entry, depth + 1, keys, lowered),
                             "key", entry.getName().getValue()));
    }
    return absl::OkStatus();
  }
  const auto items = llvm::dyn_cast<mlir::ArrayAttr>(value);
  if (!items) return Expected("a list", value);
  for (const mlir::Attribute item : items)
    RETURN_IF_ERROR(LowerValue(item, field, depth, message));
  return absl::OkStatus();
}

}  // namespace

mlir::DictionaryAttr LiftMessage(const Message& message,
                                 mlir::MLIRContext* context) {
  mlir::Builder builder(context);
  std::vector<const Field*> present;
  message.GetReflection()->ListFields(message, &present);
  llvm::SmallVector<mlir::NamedAttribute> fields;
  for (const Field* field : present) {
    fields.push_back(builder.getNamedAttr(field->name(),
                                          LiftField(message, field, builder)));
  }
  AppendUnknownFields(message, builder, fields);
  return builder.getDictionaryAttr(fields);
}

mlir::DictionaryAttr LiftUnlessEmpty(const Message& message,
                                     mlir::MLIRContext* context) {
  return message.ByteSizeLong() == 0 ? nullptr : LiftMessage(message, context);
}

mlir::DictionaryAttr LiftUnknownFields(const Message& message,
                                       mlir::MLIRContext* context) {
  mlir::Builder builder(context);
  llvm::SmallVector<mlir::NamedAttribute, 1> fields;
  AppendUnknownFields(message, builder, fields);
  return fields.empty() ? nullptr : builder.getDictionaryAttr(fields);
}

absl::Status LowerMessage(mlir::Attribute attr, int depth, Message& message) {
  if (!attr) return absl::OkStatus();
  if (depth > kMessageDepthLimit) return TooDeep();
  const auto fields = llvm::dyn_cast<mlir::DictionaryAttr>(attr);
  if (!fields) return Expected("a dictionary of fields", attr);
  for (const mlir::NamedAttribute field : fields) {
    RETURN_IF_ERROR(Within(LowerField(field, depth, message), "field",
                           field.getName().getValue()));
  }
  return absl::OkStatus();
}

mlir::FloatAttr LiftFloat(float value, mlir::MLIRContext* context) {
  return mlir::FloatAttr::get(mlir::Float32Type::get(context),
                              llvm::APFloat(value));
}

absl::StatusOr<float> LowerFloat(mlir::Attribute attr) {
  ASSIGN_OR_RETURN(const llvm::APFloat value,
                   LowerReal(attr, llvm::APFloat::IEEEsingle()));
  return std::bit_cast<float>(
      static_cast<uint32_t>(value.bitcastToAPInt().getZExtValue()));
}

absl::StatusOr<std::string_view> LowerText(mlir::Attribute attr) {
  const auto text = llvm::dyn_cast_if_present<mlir::StringAttr>(attr);
  if (!text) return Expected("a string", attr);
  RETURN_IF_ERROR(CheckText(text.getValue()));
  return std::string_view(text.getValue());
}

template <typename Integer>
absl::StatusOr<Integer> LowerInteger(mlir::Attribute attr) {
  const auto integer = llvm::dyn_cast_if_present<mlir::IntegerAttr>(attr);
  if (!integer) return Expected("an integer", attr);
  const llvm::APSInt value(integer.getValue(),
                           integer.getType().isUnsignedInteger());
  using Limits = std::numeric_limits<Integer>;
  if (llvm::APSInt::compareValues(value, llvm::APSInt::get(Limits::min())) <
          0 ||
      llvm::APSInt::compareValues(
          value, llvm::APSInt::getUnsigned(Limits::max())) > 0) {
    return Invalid(Describe(attr), " is out of range");
  }
  return static_cast<Integer>(value.extOrTrunc(64).getZExtValue());
}

template absl::StatusOr<int32_t> LowerInteger(mlir::Attribute);
template absl::StatusOr<int64_t> LowerInteger(mlir::Attribute);
template absl::StatusOr<uint32_t> LowerInteger(mlir::Attribute);
template absl::StatusOr<uint64_t> LowerInteger(mlir::Attribute);

absl::Status CheckText(std::string_view text) {
  if (IsUtf8(text)) return absl::OkStatus();
  return Invalid("a name must be UTF-8, which ", Quoted(text), " is not");
}

absl::Status RepeatedKey(std::string_view key) {
  return Invalid("the key ", Quoted(key), " is given twice, in two spellings");
}

}  // namespace graphlift
