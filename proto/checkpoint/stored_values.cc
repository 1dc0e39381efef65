#include "proto/checkpoint/stored_values.h"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/checkpoint/coding.h"
#include "proto/tensor/dtype.h"

namespace graphlift {
namespace {

constexpr size_t kChecksumSize = sizeof(uint32_t);

absl::Status WrongChecksum() {
  return Invalid("the data is damaged: it fails its checksum");
}

absl::Status WrongSize(const StoredValues& stored) {
  return Invalid("the data is damaged: its ", stored.bytes.size(),
                 " bytes are not ", stored.count, " elements of ",
                 DataTypeName(stored.dtype));
}

// How the length of a string enters the checksum.
std::string SummedLength(uint64_t length, std::endian byte_order) {
  return length > std::numeric_limits<uint32_t>::max()
             ? Fixed64(length, byte_order)
             : Fixed32(static_cast<uint32_t>(length), byte_order);
}

absl::StatusOr<absl::Cord> DecodeNumbers(const StoredValues& stored,
                                         const NumericType& type) {
  const std::string_view bytes = *stored.bytes.TryFlat();
  if (bytes.size() % type.bytes != 0 ||
      std::cmp_not_equal(bytes.size() / type.bytes, stored.count)) {
    return WrongSize(stored);
  }
  if (Checksum().Add(bytes).Masked() != stored.checksum) return WrongChecksum();
  if (type.kind == ElementKind::kBool &&
      std::ranges::any_of(bytes, [](uint8_t byte) { return byte > 1; })) {
    return Invalid("a bool is neither 0 nor 1");
  }
  if (stored.byte_order == std::endian::little) return stored.bytes;
  const int width = type.bytes / (type.kind == ElementKind::kComplex ? 2 : 1);
  std::string swapped(bytes);
  for (auto number = swapped.begin(); number != swapped.end();
       number += width) {
    std::reverse(number, number + width);
  }
  return MoveToCord(std::move(swapped));
}

absl::StatusOr<std::vector<std::string>> DecodeStrings(
    const StoredValues& stored) {
  std::string_view rest = *stored.bytes.TryFlat();
  Checksum checksum;
  std::vector<uint64_t> lengths;
  for (int64_t i = 0; i < stored.count; ++i) {
    const std::optional<uint64_t> length = TakeVarint(rest);
    if (!length) return WrongSize(stored);
    checksum.Add(SummedLength(*length, stored.byte_order));
    lengths.push_back(*length);
  }
  const std::optional<std::string_view> inner = TakeBytes(rest, kChecksumSize);
  if (!inner) return WrongSize(stored);
  if (*inner != Fixed32(checksum.Masked(), stored.byte_order) ||
      checksum.Add(*inner).Add(rest).Masked() != stored.checksum) {
    return WrongChecksum();
  }
  std::vector<std::string> strings;
  strings.reserve(lengths.size());
  for (const uint64_t length : lengths) {
    const std::optional<std::string_view> element = TakeBytes(rest, length);
    if (!element) return WrongSize(stored);
    strings.emplace_back(*element);
  }
  if (!rest.empty()) return WrongSize(stored);
  return strings;
}

absl::StatusOr<std::vector<std::string>> DecodeVariants(
    const StoredValues& stored) {
  if (stored.byte_order != std::endian::little) {
    return Invalid("a big-endian variant cannot be converted");
  }
  std::string_view rest = *stored.bytes.TryFlat();
  Checksum checksum;
  std::vector<std::string> messages;
  for (int64_t i = 0; i < stored.count; ++i) {
    const std::optional<uint64_t> size = TakeVarint(rest);
    if (!size) return WrongSize(stored);
    const std::optional<std::string_view> message = TakeBytes(rest, *size);
    const std::optional<std::string_view> inner =
        TakeBytes(rest, kChecksumSize);
    if (!message || !inner) return WrongSize(stored);
    if (*inner != Fixed32(checksum.Add(Fixed64(*size)).Add(*message).Masked()))
      return WrongChecksum();
    checksum.Add(*inner);
    messages.emplace_back(*message);
  }
  if (!rest.empty()) return WrongSize(stored);
  if (checksum.Masked() != stored.checksum) return WrongChecksum();
  return messages;
}

class Encoder {
 public:
  Encoder(const TensorValues& values, ShardSink write)
      : values_(values), write_(write) {}

  absl::StatusOr<uint32_t> Run() {
    if (values_.dtype == proto::DT_STRING) {
      RETURN_IF_ERROR(WriteStrings());
    } else if (values_.dtype == proto::DT_VARIANT) {
      RETURN_IF_ERROR(WriteVariants());
    } else {
      RETURN_IF_ERROR(WriteSummed(values_.view()));
      RETURN_IF_ERROR(WriteRepeatsOfLast());
    }
    return checksum_.Masked();
  }

 private:
  absl::Status WriteSummed(std::string_view bytes) {
    checksum_.Add(bytes);
    return write_(bytes);
  }

  absl::Status WriteRepeatsOfLast() {
    constexpr size_t kChunkSize = 256 << 10;
    int64_t left = values_.count - values_.CountStored();
    if (left == 0) return absl::OkStatus();
    const std::string_view last = values_.At(values_.count - 1);
    if (last.empty()) return absl::OkStatus();
    const int64_t in_chunk =
        std::min(left, static_cast<int64_t>(kChunkSize / last.size() + 1));
    std::string chunk;
    for (int64_t i = 0; i < in_chunk; ++i) chunk += last;
    for (; left > 0; left -= in_chunk) {
      RETURN_IF_ERROR(
          WriteSummed({chunk.data(), std::min(left, in_chunk) * last.size()}));
    }
    return absl::OkStatus();
  }

  absl::Status WriteStrings() {
    for (int64_t i = 0; i < values_.count; ++i) {
      const size_t length = values_.At(i).size();
      checksum_.Add(SummedLength(length, std::endian::little));
      RETURN_IF_ERROR(write_(Varint(length)));
    }
    RETURN_IF_ERROR(WriteSummed(Fixed32(checksum_.Masked())));
    for (const std::string& element : values_.strings) {
      RETURN_IF_ERROR(WriteSummed(element));
    }
    return WriteRepeatsOfLast();
  }

  absl::Status WriteVariants() {
    for (int64_t i = 0; i < values_.count; ++i) {
      const std::string_view message = values_.At(i);
      checksum_.Add(Fixed64(message.size()));
      RETURN_IF_ERROR(write_(Varint(message.size())));
      RETURN_IF_ERROR(WriteSummed(message));
      RETURN_IF_ERROR(WriteSummed(Fixed32(checksum_.Masked())));
    }
    return absl::OkStatus();
  }

  const TensorValues& values_;
  const ShardSink write_;
  Checksum checksum_;
};

}  // namespace

absl::Status CheckStorable(proto::DataType dtype) {
  if (FindNumericType(dtype) != nullptr || dtype == proto::DT_STRING ||
      dtype == proto::DT_VARIANT) {
    return absl::OkStatus();
  }
  return Invalid("a checkpoint cannot hold the type ", DataTypeName(dtype));
}

absl::StatusOr<TensorValues> DecodeStoredValues(const StoredValues& stored) {
  RETURN_IF_ERROR(CheckStorable(stored.dtype));
  TensorValues values = {.dtype = stored.dtype, .count = stored.count};
  if (const NumericType* type = FindNumericType(stored.dtype)) {
    ASSIGN_OR_RETURN(values.bytes, DecodeNumbers(stored, *type));
  } else if (stored.dtype == proto::DT_STRING) {
    ASSIGN_OR_RETURN(values.strings, DecodeStrings(stored));
  } else {
    ASSIGN_OR_RETURN(values.strings, DecodeVariants(stored));
  }
  return values;
}

std::optional<int64_t> StoredSize(const TensorValues& values) {
  size_t listed = values.bytes.size();
  size_t last = 0;
  if (const NumericType* type = FindNumericType(values.dtype)) {
    last = type->bytes;
  }
  for (const std::string& element : values.strings) {
    last = Varint(element.size()).size() + element.size() +
           (values.dtype == proto::DT_VARIANT ? kChecksumSize : 0);
    listed += last;
  }
  if (values.dtype == proto::DT_STRING) listed += kChecksumSize;
  int64_t size = 0;
  if (__builtin_mul_overflow(values.count - values.CountStored(), last,
                             &size) ||
      __builtin_add_overflow(size, listed, &size)) {
    return std::nullopt;
  }
  return size;
}

absl::StatusOr<uint32_t> EncodeStoredValues(const TensorValues& values,
                                            ShardSink write) {
  return Encoder(values, write).Run();
}

}  // namespace graphlift
