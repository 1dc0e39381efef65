#include "converter/compare/elements.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "converter/compare/value.h"
#include "google/protobuf/io/coded_stream.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APInt.h"
#include "llvm/Support/MathExtras.h"
#include "proto/tensor/dtype.h"

namespace graphlift::compare {
namespace {

using Tensor = proto::TensorProto;

static_assert(std::endian::native == std::endian::little,
              "tensor_content is read as it lies in memory");

std::vector<const FieldDescriptor*> StorageInUse(const Tensor& tensor) {
  std::vector<const FieldDescriptor*> fields;
  Tensor::GetReflection()->ListFields(tensor, &fields);
  std::erase_if(fields, [](auto* field) { return !IsStorageField(*field); });
  return fields;
}

// The bits of an element that count. The rest of its byte is padding.
int BitWidth(proto::DataType dtype, const NumericType& type) {
  if (dtype == proto::DT_INT4 || dtype == proto::DT_UINT4) return 4;
  if (dtype == proto::DT_INT2 || dtype == proto::DT_UINT2) return 2;
  return type.bytes * 8;
}

// The elements that a tensor stores. The last stands for all that follow it,
// and if there are none, every element is zero or the empty string.
class Elements {
 public:
  Elements() = default;
  explicit Elements(const TensorValues& values);
  Elements(const Elements&) = delete;
  Elements& operator=(const Elements&) = delete;

  // False if what `tensor` stores does not fit `count` elements of its type.
  bool Read(const Tensor& tensor, int64_t count);

  int64_t stored() const {
    return static_cast<int64_t>(width_ == 0 ? strings_.size()
                                            : numbers_.size() / width_);
  }

  std::string_view operator[](int64_t index) const {
    static constexpr char kZero[16] = {};
    if (numbers_.empty() && strings_.empty()) return {kZero, width_};
    index = std::min(index, stored() - 1);
    return width_ == 0 ? strings_[index]
                       : numbers_.substr(index * width_, width_);
  }

 private:
  bool ReadStringContent(std::string_view content, int64_t count);
  void ReadNumbers(const Tensor& tensor, const FieldDescriptor& field,
                   const NumericType& type);
  void ClearPadding(proto::DataType dtype, const NumericType& type);

  size_t width_ = 0;  // Zero for strings.
  std::vector<std::string_view> strings_;
  std::string_view numbers_;
  std::string buffer_;
};

Elements::Elements(const TensorValues& values)
    : strings_(values.strings.begin(), values.strings.end()),
      numbers_(values.view()) {
  if (const NumericType* type = FindNumericType(values.dtype)) {
    width_ = type->bytes;
    ClearPadding(values.dtype, *type);
  }
}

bool Elements::Read(const Tensor& tensor, int64_t count) {
  const NumericType* type = FindNumericType(tensor.dtype());
  if (type == nullptr && tensor.dtype() != proto::DT_STRING) return false;
  width_ = type == nullptr ? 0 : type->bytes;
  const std::vector<const FieldDescriptor*> fields = StorageInUse(tensor);
  if (fields.size() != 1) return fields.empty();

  const bool is_content = !tensor.tensor_content().empty();
  const int list = type ? type->list_field : Tensor::kStringValFieldNumber;
  if (!is_content && fields.front()->number() != list) return false;
  if (type != nullptr) {
    ReadNumbers(tensor, *fields.front(), *type);
    if (numbers_.size() % width_ != 0) return false;
  } else if (is_content) {
    return ReadStringContent(tensor.tensor_content(), count);
  } else {
    strings_.assign(tensor.string_val().begin(), tensor.string_val().end());
  }
  // TensorFlow writes the fill value of an empty tensor too.
  return is_content ? stored() == count
                    : stored() <= std::max<int64_t>(count, 1);
}

// All the lengths come first, and then all the bytes.
bool Elements::ReadStringContent(std::string_view content, int64_t count) {
  google::protobuf::io::CodedInputStream stream(
      reinterpret_cast<const uint8_t*>(content.data()),
      static_cast<int>(content.size()));
  std::vector<uint64_t> lengths;
  for (int64_t i = 0; i < count; ++i) {
    if (!stream.ReadVarint64(&lengths.emplace_back())) return false;
  }
  content.remove_prefix(stream.CurrentPosition());
  for (const uint64_t length : lengths) {
    if (length > content.size()) return false;
    strings_.push_back(content.substr(0, length));
    content.remove_prefix(length);
  }
  return content.empty();
}

void Elements::ReadNumbers(const Tensor& tensor, const FieldDescriptor& field,
                           const NumericType& type) {
  if (field.is_repeated()) {
    // A list holds narrow elements in the low bytes of wider numbers, and a
    // complex element as two.
    std::string scratch;
    for (int i = 0, size = SizeOf(tensor, field); i < size; ++i) {
      buffer_ += Value(tensor, field, i).Bytes(scratch).substr(0, width_);
    }
    numbers_ = buffer_;
  } else {
    numbers_ = Value(tensor, field).Bytes(buffer_);
  }
  ClearPadding(tensor.dtype(), type);
}

void Elements::ClearPadding(proto::DataType dtype, const NumericType& type) {
  if (const int bits = BitWidth(dtype, type); bits < 8) {
    buffer_ = std::string(numbers_);
    for (char& byte : buffer_) byte &= static_cast<char>((1 << bits) - 1);
    numbers_ = buffer_;
  }
}

uint64_t LoadBits(std::string_view bytes) {
  uint64_t bits = 0;
  std::memcpy(&bits, bytes.data(), bytes.size());
  return bits;
}

const llvm::fltSemantics& NarrowFormat(proto::DataType dtype) {
  switch (dtype) {
    case proto::DT_BFLOAT16:
      return llvm::APFloat::BFloat();
    case proto::DT_FLOAT8_E5M2:
      return llvm::APFloat::Float8E5M2();
    case proto::DT_FLOAT8_E4M3FN:
      return llvm::APFloat::Float8E4M3FN();
    case proto::DT_FLOAT8_E4M3FNUZ:
      return llvm::APFloat::Float8E4M3FNUZ();
    case proto::DT_FLOAT8_E4M3B11FNUZ:
      return llvm::APFloat::Float8E4M3B11FNUZ();
    case proto::DT_FLOAT8_E5M2FNUZ:
      return llvm::APFloat::Float8E5M2FNUZ();
    default:
      return llvm::APFloat::IEEEhalf();
  }
}

double LoadFloat(proto::DataType dtype, std::string_view bytes) {
  const uint64_t bits = LoadBits(bytes);
  if (bytes.size() == sizeof(double)) return std::bit_cast<double>(bits);
  if (bytes.size() == sizeof(float)) {
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  }
  return llvm::APFloat(NarrowFormat(dtype), llvm::APInt(bytes.size() * 8, bits))
      .convertToDouble();
}

double FloatError(proto::DataType dtype, std::string_view left,
                  std::string_view right) {
  // Half of a complex number may be the same infinity on both sides.
  if (left == right) return 0;
  return std::abs(LoadFloat(dtype, left) - LoadFloat(dtype, right));
}

double Error(proto::DataType dtype, const NumericType& type,
             std::string_view left, std::string_view right) {
  if (type.kind == ElementKind::kFloat) return FloatError(dtype, left, right);
  if (type.kind == ElementKind::kComplex) {
    const size_t half = left.size() / 2;
    return std::hypot(
        FloatError(dtype, left.substr(0, half), right.substr(0, half)),
        FloatError(dtype, left.substr(half), right.substr(half)));
  }
  // Flipping the sign bit keeps distances and makes the order unsigned.
  const uint64_t flip = type.kind == ElementKind::kSigned
                            ? uint64_t{1} << (BitWidth(dtype, type) - 1)
                            : 0;
  return static_cast<double>(
      llvm::AbsoluteDifference(LoadBits(left) ^ flip, LoadBits(right) ^ flip));
}

std::vector<int64_t> Coordinates(const proto::TensorShapeProto& shape,
                                 int64_t index) {
  std::vector<int64_t> coordinates(shape.dim_size());
  for (int axis = shape.dim_size() - 1; axis >= 0; --axis) {
    coordinates[axis] = index % shape.dim(axis).size();
    index /= shape.dim(axis).size();
  }
  return coordinates;
}

TensorDifference Compare(proto::DataType dtype,
                         const proto::TensorShapeProto& shape,
                         const Elements& ours, const Elements& theirs) {
  const int64_t count = *CountElements(shape);
  const NumericType* type = FindNumericType(dtype);
  TensorDifference result{.elements = count};
  // From `last` on, both sides only repeat themselves.
  const int64_t last =
      std::min(std::max(ours.stored(), theirs.stored()), count - 1);
  for (int64_t i = 0; i <= last; ++i) {
    if (ours[i] == theirs[i]) continue;
    if (result.differing == 0) {
      result.first_index = Coordinates(shape, i);
    }
    result.differing += i == last ? count - last : 1;
    if (type == nullptr) continue;
    const double error = Error(dtype, *type, ours[i], theirs[i]);
    if (!result.largest_error || std::isnan(error) ||
        error > *result.largest_error) {
      result.largest_error = error;
    }
  }
  return result;
}

}  // namespace

bool IsStorageField(const FieldDescriptor& field) {
  return field.containing_type() == Tensor::descriptor() &&
         field.message_type() == nullptr &&
         (field.is_repeated() || field.type() == FieldDescriptor::TYPE_BYTES);
}

bool SameStorage(const Tensor& left, const Tensor& right) {
  const std::vector<const FieldDescriptor*> fields = StorageInUse(left);
  if (fields != StorageInUse(right)) return false;
  const auto same = [&](const FieldDescriptor& field, int index) {
    return Value(left, field, index).SameBytes(Value(right, field, index));
  };
  return std::ranges::all_of(fields, [&](const FieldDescriptor* field) {
    if (!field->is_repeated()) return same(*field, -1);
    const int size = SizeOf(left, *field);
    if (size != SizeOf(right, *field)) return false;
    for (int i = 0; i < size; ++i) {
      if (!same(*field, i)) return false;
    }
    return true;
  });
}

std::string DescribeStorage(const Tensor& tensor) {
  const auto append = [&](std::string* out, const FieldDescriptor* field) {
    std::string scratch;
    const size_t size = field->is_repeated()
                            ? SizeOf(tensor, *field)
                            : Value(tensor, *field).Bytes(scratch).size();
    absl::StrAppend(out, size, field->is_repeated() ? " value" : " byte",
                    size == 1 ? "" : "s", " in ", field->name());
  };
  const std::vector<const FieldDescriptor*> fields = StorageInUse(tensor);
  return fields.empty() ? "no values" : absl::StrJoin(fields, " and ", append);
}

std::optional<TensorDifference> CompareElements(const Tensor& left,
                                                const Tensor& right) {
  const std::optional<int64_t> count = CountElements(left.tensor_shape());
  Elements ours;
  Elements theirs;
  if (left.dtype() != right.dtype() || !count ||
      count != CountElements(right.tensor_shape()) ||
      !ours.Read(left, *count) || !theirs.Read(right, *count)) {
    return std::nullopt;
  }
  return Compare(left.dtype(), left.tensor_shape(), ours, theirs);
}

TensorDifference CompareElements(const TensorValues& left,
                                 const TensorValues& right,
                                 const proto::TensorShapeProto& shape) {
  if (SameElements(left, right)) return {.elements = left.count};
  return Compare(left.dtype, shape, Elements(left), Elements(right));
}

}  // namespace graphlift::compare
