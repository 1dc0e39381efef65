#include "proto/tensor/tensor_values.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>
#include <utility>

#include "google/protobuf/io/coded_stream.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/tensor/dtype.h"

namespace graphlift {
namespace {

static_assert(std::endian::native == std::endian::little,
              "tensor_content is little-endian, and is used in place");

using ::google::protobuf::RepeatedField;
using Tensor = proto::TensorProto;

// A list whose items are wider than the elements: `int_val` or `half_val`.
bool IsWidened(const NumericType& type) {
  return type.bytes < 4 && (type.list_field == Tensor::kIntValFieldNumber ||
                            type.list_field == Tensor::kHalfValFieldNumber);
}

int32_t Widen(const char* element, const NumericType& type) {
  uint32_t bits = 0;
  std::memcpy(&bits, element, type.bytes);
  if (type.kind != ElementKind::kSigned) return static_cast<int32_t>(bits);
  const int unused = 32 - 8 * type.bytes;
  return static_cast<int32_t>(bits << unused) >> unused;
}

template <typename Item>
std::string_view BytesOf(const RepeatedField<Item>& list) {
  if (list.empty()) return {};
  return {reinterpret_cast<const char*>(list.data()),
          list.size() * sizeof(Item)};
}

// The memory of each typed list of numbers, by field number.
std::vector<std::pair<int, std::string_view>> NumberLists(
    const Tensor& tensor) {
  return {{Tensor::kFloatValFieldNumber, BytesOf(tensor.float_val())},
          {Tensor::kDoubleValFieldNumber, BytesOf(tensor.double_val())},
          {Tensor::kIntValFieldNumber, BytesOf(tensor.int_val())},
          {Tensor::kScomplexValFieldNumber, BytesOf(tensor.scomplex_val())},
          {Tensor::kInt64ValFieldNumber, BytesOf(tensor.int64_val())},
          {Tensor::kBoolValFieldNumber, BytesOf(tensor.bool_val())},
          {Tensor::kDcomplexValFieldNumber, BytesOf(tensor.dcomplex_val())},
          {Tensor::kHalfValFieldNumber, BytesOf(tensor.half_val())},
          {Tensor::kUint32ValFieldNumber, BytesOf(tensor.uint32_val())},
          {Tensor::kUint64ValFieldNumber, BytesOf(tensor.uint64_val())},
          {Tensor::kFloat8ValFieldNumber, tensor.float8_val()}};
}

template <typename Item>
void Assign(std::string_view bytes, RepeatedField<Item>* list) {
  list->Resize(static_cast<int>(bytes.size() / sizeof(Item)), Item{});
  if (!bytes.empty())
    std::memcpy(list->mutable_data(), bytes.data(), bytes.size());
}

void AssignNumberList(int field, std::string_view bytes, Tensor& tensor) {
  switch (field) {
    case Tensor::kFloatValFieldNumber:
      return Assign(bytes, tensor.mutable_float_val());
    case Tensor::kDoubleValFieldNumber:
      return Assign(bytes, tensor.mutable_double_val());
    case Tensor::kIntValFieldNumber:
      return Assign(bytes, tensor.mutable_int_val());
    case Tensor::kScomplexValFieldNumber:
      return Assign(bytes, tensor.mutable_scomplex_val());
    case Tensor::kInt64ValFieldNumber:
      return Assign(bytes, tensor.mutable_int64_val());
    case Tensor::kBoolValFieldNumber:
      for (const char byte : bytes) tensor.add_bool_val(byte != 0);
      return;
    case Tensor::kDcomplexValFieldNumber:
      return Assign(bytes, tensor.mutable_dcomplex_val());
    case Tensor::kHalfValFieldNumber:
      return Assign(bytes, tensor.mutable_half_val());
    case Tensor::kUint32ValFieldNumber:
      return Assign(bytes, tensor.mutable_uint32_val());
    case Tensor::kUint64ValFieldNumber:
      return Assign(bytes, tensor.mutable_uint64_val());
    default:
      return tensor.set_float8_val(bytes);
  }
}

// Gives nothing if an item does not fit its element.
std::optional<std::string> NarrowList(std::string_view list,
                                      const NumericType& type) {
  std::string elements;
  for (size_t at = 0; at < list.size(); at += sizeof(int32_t)) {
    const int32_t restored = Widen(&list[at], type);
    if (std::memcmp(&restored, &list[at], sizeof(restored)) != 0)
      return std::nullopt;
    elements.append(&list[at], type.bytes);
  }
  return elements;
}

std::string WidenList(std::string_view elements, const NumericType& type) {
  std::string list;
  for (size_t at = 0; at < elements.size(); at += type.bytes) {
    const int32_t item = Widen(&elements[at], type);
    list.append(reinterpret_cast<const char*>(&item), sizeof(item));
  }
  return list;
}

bool DecodeNumbers(std::string_view list, absl::Cord content,
                   const NumericType& type, TensorValues& values) {
  if (!content.empty()) {
    values.bytes = std::move(content);
  } else if (!IsWidened(type)) {
    values.bytes = MoveToCord(std::string(list));
  } else if (std::optional<std::string> narrowed = NarrowList(list, type)) {
    values.bytes = MoveToCord(*std::move(narrowed));
  } else {
    return false;
  }
  const auto is_bit = [](char byte) { return byte == 0 || byte == 1; };
  return values.bytes.size() % type.bytes == 0 &&
         (type.kind != ElementKind::kBool ||
          std::ranges::all_of(values.view(), is_bit));
}

// In `tensor_content`, all lengths come first as varints, and then all bytes.
std::string JoinStrings(const std::vector<std::string>& strings) {
  std::string content;
  for (const std::string& element : strings) {
    uint8_t varint[10];
    uint8_t* end =
        google::protobuf::io::CodedOutputStream::WriteVarint64ToArray(
            element.size(), varint);
    content.append(varint, end);
  }
  for (const std::string& element : strings) content += element;
  return content;
}

bool SplitStrings(std::string_view content, TensorValues& values) {
  if (std::cmp_greater(values.count, content.size())) return false;
  google::protobuf::io::CodedInputStream stream(
      reinterpret_cast<const uint8_t*>(content.data()),
      static_cast<int>(content.size()));
  std::vector<int> lengths(values.count);
  for (int& length : lengths) {
    if (!stream.ReadVarintSizeAsInt(&length)) return false;
  }
  for (const int length : lengths) {
    if (!stream.ReadString(&values.strings.emplace_back(), length))
      return false;
  }
  return JoinStrings(values.strings) == content;
}

// All elements of a tensor of numbers. The repetitions share one block, so that
// a large splat takes no memory.
absl::Cord SpellOut(TensorValues values) {
  constexpr int64_t kBlockElements = 1 << 18;
  const int64_t missing = values.count - values.CountStored();
  if (missing <= kBlockElements) {
    values.Resize(values.count);
    return std::move(values.bytes);
  }
  const std::string_view last = values.At(values.count - 1);
  TensorValues block = {values.dtype, kBlockElements, absl::Cord(last)};
  block.Resize(kBlockElements);
  absl::Cord bytes = values.bytes;
  for (int64_t left = missing; left > 0; left -= kBlockElements)
    bytes.Append(
        block.bytes.Subcord(0, std::min(left, kBlockElements) * last.size()));
  return bytes;
}

}  // namespace

int64_t TensorValues::CountStored() const {
  const NumericType* type = FindNumericType(dtype);
  return static_cast<int64_t>(type ? bytes.size() / type->bytes
                                   : strings.size());
}

std::string_view TensorValues::At(int64_t index) const {
  index = std::min(index, CountStored() - 1);
  const NumericType* type = FindNumericType(dtype);
  if (type == nullptr) return strings[index];
  return view().substr(index * type->bytes, type->bytes);
}

int64_t TensorValues::CountSignificant() const {
  int64_t significant = CountStored();
  if (significant == 0) return 0;
  const std::string_view last = At(significant - 1);
  if (!strings.empty()) {
    while (significant > 1 && strings[significant - 2] == last) --significant;
    return significant;
  }
  // Elements repeat for as long as each byte equals the one an element later.
  const std::string_view all = view();
  const auto differing =
      std::mismatch(all.rbegin() + last.size(), all.rend(), all.rbegin()).first;
  return significant -
         (differing - all.rbegin()) / static_cast<int64_t>(last.size()) + 1;
}

bool SameElements(const TensorValues& left, const TensorValues& right) {
  if (left.dtype != right.dtype || left.count != right.count) return false;
  if (left.CountStored() == right.CountStored())
    return left.view() == right.view() && left.strings == right.strings;
  const int64_t significant = left.CountSignificant();
  if (significant != right.CountSignificant()) return false;
  for (int64_t i = 0; i < significant; ++i) {
    if (left.At(i) != right.At(i)) return false;
  }
  return true;
}

void TensorValues::Resize(int64_t stored) {
  if (stored == CountStored()) return;
  const std::string last(At(stored));
  if (!strings.empty()) return strings.resize(stored, last);
  const size_t size = stored * last.size();
  std::string resized(view().substr(0, size));
  resized.reserve(size);
  while (resized.size() < size) resized += last;
  bytes = MoveToCord(std::move(resized));
}

std::optional<DecodedTensor> DecodeTensor(const Tensor& tensor,
                                          absl::Cord content) {
  const NumericType* type = FindNumericType(tensor.dtype());
  const std::optional<int64_t> count = CountElements(tensor.tensor_shape());
  const bool is_content = !content.empty();
  if (!count || (type == nullptr && tensor.dtype() != proto::DT_STRING) ||
      !tensor.variant_val().empty() || !tensor.resource_handle_val().empty() ||
      (!tensor.string_val().empty() && (type != nullptr || is_content))) {
    return std::nullopt;
  }
  std::string_view own_list;
  for (const auto& [field, list] : NumberLists(tensor)) {
    if (list.empty()) continue;
    if (type == nullptr || field != type->list_field || is_content)
      return std::nullopt;
    own_list = list;
  }

  TensorValues values = {.dtype = tensor.dtype(), .count = *count};
  if (type != nullptr) {
    if (!DecodeNumbers(own_list, std::move(content), *type, values))
      return std::nullopt;
  } else if (is_content) {
    if (!SplitStrings(content.Flatten(), values)) return std::nullopt;
  } else {
    values.strings.assign(tensor.string_val().begin(),
                          tensor.string_val().end());
  }
  const int64_t stored = values.CountStored();
  if (is_content ? stored != *count : stored > *count) return std::nullopt;
  if (stored == 0 && *count > 0) {  // No values at all stand for zeros.
    if (type != nullptr)
      values.bytes = MoveToCord(std::string(type->bytes, '\0'));
    if (type == nullptr) values.strings.emplace_back();
  }
  return DecodedTensor{
      std::move(values),
      {.is_content = is_content, .listed = is_content ? 0 : stored}};
}

absl::StatusOr<absl::Cord> EncodeTensor(TensorValues values,
                                        TensorEncoding encoding,
                                        Tensor& tensor) {
  const int64_t written = encoding.is_content ? values.count : encoding.listed;
  if (written == 0) return absl::Cord();
  const size_t element_size = std::max<size_t>(values.At(written).size(), 1);
  if (std::cmp_greater_equal(written, kMessageSizeLimit / element_size)) {
    return TooLarge("the tensor");
  }
  const NumericType* type = FindNumericType(values.dtype);
  if (encoding.is_content && type != nullptr)
    return SpellOut(std::move(values));
  // Every other form holds each repetition in memory.
  constexpr int64_t kMostRepeatedBytes = 1 << 28;
  const int64_t cost = type ? std::max(element_size, sizeof(int32_t))
                            : element_size + 2 * sizeof(std::string);
  if (written - values.CountStored() > kMostRepeatedBytes / cost) {
    return Invalid("its hint asks for a list that repeats one value ",
                   written - values.CountStored(),
                   " times, which is more than is supported; remove the hint");
  }
  values.Resize(written);
  if (encoding.is_content) return MoveToCord(JoinStrings(values.strings));
  if (type == nullptr) {
    for (std::string& element : values.strings)
      tensor.add_string_val(std::move(element));
  } else if (IsWidened(*type)) {
    AssignNumberList(type->list_field, WidenList(values.view(), *type), tensor);
  } else {
    AssignNumberList(type->list_field, values.view(), tensor);
  }
  return absl::Cord();
}

TensorEncoding DefaultEncoding(const TensorValues& values) {
  const int64_t stored = values.CountStored();
  if (stored <= 1) return {.listed = stored};
  switch (values.dtype) {
    case proto::DT_BOOL:
    case proto::DT_COMPLEX64:
    case proto::DT_COMPLEX128:
    case proto::DT_STRING:
    case proto::DT_UINT16:
      return {.listed = values.count};
    default:
      return {.is_content = true};
  }
}

}  // namespace graphlift
