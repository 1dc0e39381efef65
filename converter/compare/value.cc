#include "converter/compare/value.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>

#include "absl/functional/function_ref.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "graphlift/proto/model.pb.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/tensor/dtype.h"

namespace graphlift::compare {
namespace {

using ::google::protobuf::DynamicCastMessage;
using ::google::protobuf::UnknownField;

// A description takes no further item once it is this long.
constexpr size_t kWidth = 80;
// Nor does it go further into messages than this.
constexpr int kDepth = 4;

template <typename Number>
std::string_view Store(Number number, std::string& scratch) {
  scratch.assign(reinterpret_cast<const char*>(&number), sizeof(number));
  return scratch;
}

template <typename Number>
Number Load(std::string_view bytes) {
  Number number;
  std::memcpy(&number, bytes.data(), sizeof(number));
  return number;
}

// Values with different bits never read the same.
template <typename Float, typename Bits>
std::string DescribeFloat(std::string_view bytes) {
  const auto number = Load<Float>(bytes);
  if (std::isnan(number)) {
    return absl::StrCat("nan(0x", absl::Hex(Load<Bits>(bytes)), ")");
  }
  char text[32];
  return {text, std::to_chars(std::begin(text), std::end(text), number).ptr};
}

std::string DescribeScalar(const FieldDescriptor& field,
                           std::string_view bytes) {
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return absl::StrCat(Load<int32_t>(bytes));
    case FieldDescriptor::CPPTYPE_INT64:
      return absl::StrCat(Load<int64_t>(bytes));
    case FieldDescriptor::CPPTYPE_UINT32:
      return absl::StrCat(Load<uint32_t>(bytes));
    case FieldDescriptor::CPPTYPE_UINT64:
      return absl::StrCat(Load<uint64_t>(bytes));
    case FieldDescriptor::CPPTYPE_FLOAT:
      return DescribeFloat<float, uint32_t>(bytes);
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return DescribeFloat<double, uint64_t>(bytes);
    case FieldDescriptor::CPPTYPE_BOOL:
      return Load<bool>(bytes) ? "true" : "false";
    case FieldDescriptor::CPPTYPE_ENUM: {
      const int number = Load<int>(bytes);
      const auto* known = field.enum_type()->FindValueByNumber(number);
      return known ? std::string(known->name()) : absl::StrCat(number);
    }
    default:
      return DescribeString(bytes);
  }
}

std::string Join(size_t size, absl::FunctionRef<std::string(int)> describe) {
  std::string text;
  for (size_t i = 0; i < size; ++i) {
    if (i > 0) text += ", ";
    if (text.size() > kWidth) return absl::StrCat(text, size - i, " more");
    text += describe(static_cast<int>(i));
  }
  return text;
}

std::string DescribeShape(const proto::TensorShapeProto& shape) {
  std::string text = ShapeText(shape);
  if (text.size() <= kWidth) return text;
  return absl::StrCat(text.substr(0, kWidth), "...] of rank ",
                      shape.dim_size());
}

std::string DescribeNode(const proto::NodeDef& node) {
  const std::string op = Quoted(node.op());
  return absl::StrCat(
      op.substr(1, op.size() - 2), "(",
      Join(node.input_size(), [&](int i) { return Quoted(node.input(i)); }),
      ")");
}

std::string DescribeNodeCount(int count) {
  return absl::StrCat(count, count == 1 ? " node" : " nodes");
}

std::string DescribeMessage(const Message& message, int depth);

std::string DescribeValue(const Value& value, int depth) {
  return value.is_message() ? DescribeMessage(value.message(), depth + 1)
                            : value.Describe();
}

std::string DescribeField(const Message& owner, const FieldDescriptor& field,
                          int depth) {
  if (!field.is_repeated()) return DescribeValue(Value(owner, field), depth);
  if (!field.is_map()) {
    const auto element = [&](int i) {
      return DescribeValue(Value(owner, field, i), depth);
    };
    return absl::StrCat("[", Join(SizeOf(owner, field), element), "]");
  }
  const std::vector<MapEntry> entries = SortedEntries(owner, field);
  const auto entry = [&](int i) {
    return absl::StrCat(Quoted(entries[i].key), ": ",
                        DescribeValue(entries[i].value, depth));
  };
  return absl::StrCat("{", Join(entries.size(), entry), "}");
}

std::string DescribeMessage(const Message& message, int depth) {
  if (const auto* tensor = DynamicCastMessage<proto::TensorProto>(&message)) {
    return DataTypeName(tensor->dtype()) +
           DescribeShape(tensor->tensor_shape());
  }
  if (auto* shape = DynamicCastMessage<proto::TensorShapeProto>(&message)) {
    return DescribeShape(*shape);
  }
  if (const auto* node = DynamicCastMessage<proto::NodeDef>(&message)) {
    return DescribeNode(*node);
  }
  if (const auto* function = DynamicCastMessage<proto::FunctionDef>(&message)) {
    return DescribeNodeCount(function->node_def_size());
  }
  if (const auto* meta = DynamicCastMessage<proto::MetaGraphDef>(&message)) {
    return DescribeNodeCount(meta->graph_def().node_size());
  }
  if (depth == kDepth) return "{...}";
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  const auto field = [&](int i) {
    return absl::StrCat(fields[i]->name(), ": ",
                        DescribeField(message, *fields[i], depth));
  };
  return absl::StrCat("{", Join(fields.size(), field), "}");
}

template <typename Owner>
const AttrMap* AttrsOf(const Message& message) {
  const Owner* owner = DynamicCastMessage<Owner>(&message);
  return owner == nullptr ? nullptr : &owner->attr();
}

}  // namespace

const Message& Value::message() const {
  const auto& reflection = *owner_->GetReflection();
  return index_ < 0 ? reflection.GetMessage(*owner_, field_)
                    : reflection.GetRepeatedMessage(*owner_, field_, index_);
}

std::string_view Value::Bytes(std::string& scratch) const {
  const auto& reflection = *owner_->GetReflection();
#define GRAPHLIFT_READ(TYPE, Name)                                            \
  case FieldDescriptor::CPPTYPE_##TYPE:                                       \
    return Store(index_ < 0                                                   \
                     ? reflection.Get##Name(*owner_, field_)                  \
                     : reflection.GetRepeated##Name(*owner_, field_, index_), \
                 scratch)
  switch (field_->cpp_type()) {
    GRAPHLIFT_READ(INT32, Int32);
    GRAPHLIFT_READ(INT64, Int64);
    GRAPHLIFT_READ(UINT32, UInt32);
    GRAPHLIFT_READ(UINT64, UInt64);
    GRAPHLIFT_READ(FLOAT, Float);
    GRAPHLIFT_READ(DOUBLE, Double);
    GRAPHLIFT_READ(BOOL, Bool);
    GRAPHLIFT_READ(ENUM, EnumValue);
    case FieldDescriptor::CPPTYPE_STRING:
      return index_ < 0
                 ? reflection.GetStringReference(*owner_, field_, &scratch)
                 : reflection.GetRepeatedStringReference(*owner_, field_,
                                                         index_, &scratch);
    case FieldDescriptor::CPPTYPE_MESSAGE:
      break;
  }
#undef GRAPHLIFT_READ
  return scratch = SerializeDeterministically(message());
}

bool Value::SameBytes(const Value& other) const {
  std::string scratch;
  std::string other_scratch;
  return Bytes(scratch) == other.Bytes(other_scratch);
}

std::string Value::Describe() const {
  if (is_message()) return compare::Describe(message());
  std::string scratch;
  return DescribeScalar(*field_, Bytes(scratch));
}

int SizeOf(const Message& owner, const FieldDescriptor& field) {
  return owner.GetReflection()->FieldSize(owner, &field);
}

const AttrMap* FindAttrMap(const Message& owner, const FieldDescriptor& field) {
  if (field.name() != "attr") return nullptr;
  for (const auto find :
       {AttrsOf<proto::NodeDef>, AttrsOf<proto::NameAttrList>,
        AttrsOf<proto::FunctionDef>, AttrsOf<proto::FunctionDef::ArgAttrs>}) {
    if (const AttrMap* attrs = find(owner)) return attrs;
  }
  return nullptr;
}

std::vector<MapEntry> SortedEntries(const Message& owner,
                                    const FieldDescriptor& field) {
  std::vector<MapEntry> entries;
  std::string scratch;
  for (int i = 0, size = SizeOf(owner, field); i < size; ++i) {
    const Message& entry = Value(owner, field, i).message();
    const Value key(entry, *field.message_type()->map_key());
    entries.push_back(
        {key.is_string() ? std::string(key.Bytes(scratch)) : key.Describe(),
         Value(entry, *field.message_type()->map_value())});
  }
  std::ranges::sort(entries, {}, &MapEntry::key);
  return entries;
}

std::string Describe(const Message& message) {
  return DescribeMessage(message, /*depth=*/0);
}

std::string Describe(const UnknownField& field) {
  switch (field.type()) {
    case UnknownField::TYPE_VARINT:
      return absl::StrCat(field.varint());
    case UnknownField::TYPE_FIXED32:
      return absl::StrCat("0x", absl::Hex(field.fixed32(), absl::kZeroPad8));
    case UnknownField::TYPE_FIXED64:
      return absl::StrCat("0x", absl::Hex(field.fixed64(), absl::kZeroPad16));
    case UnknownField::TYPE_LENGTH_DELIMITED:
      return DescribeString(field.length_delimited());
    case UnknownField::TYPE_GROUP:
      break;
  }
  return "a group";
}

std::string DescribeString(std::string_view bytes) {
  constexpr size_t kLongestText = 200;
  constexpr size_t kLongestBinary = 24;
  const bool is_text = IsUtf8(bytes);
  const bool is_cut = bytes.size() > (is_text ? kLongestText : kLongestBinary);
  std::string text =
      is_text
          ? Quoted(bytes)
          : absl::StrCat("'", absl::CEscape(bytes.substr(0, kLongestBinary)),
                         is_cut ? "...'" : "'");
  if (is_cut) absl::StrAppend(&text, " (", bytes.size(), " bytes)");
  return text;
}

}  // namespace graphlift::compare
