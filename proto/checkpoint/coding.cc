#include "proto/checkpoint/coding.h"

#include <algorithm>
#include <cstddef>

#include "google/protobuf/io/coded_stream.h"

namespace graphlift {
namespace {

constexpr size_t kLongestVarint = 10;

template <typename Integer>
std::string Fixed(Integer value, std::endian byte_order) {
  std::string bytes(reinterpret_cast<const char*>(&value), sizeof(value));
  if (byte_order != std::endian::native) std::ranges::reverse(bytes);
  return bytes;
}

}  // namespace

std::string Fixed32(uint32_t value, std::endian byte_order) {
  return Fixed(value, byte_order);
}

std::string Fixed64(uint64_t value, std::endian byte_order) {
  return Fixed(value, byte_order);
}

std::string Varint(uint64_t value) {
  uint8_t bytes[kLongestVarint];
  return {bytes, google::protobuf::io::CodedOutputStream::WriteVarint64ToArray(
                     value, bytes)};
}

std::optional<uint64_t> TakeVarint(std::string_view& bytes) {
  google::protobuf::io::CodedInputStream stream(
      reinterpret_cast<const uint8_t*>(bytes.data()),
      static_cast<int>(std::min(bytes.size(), kLongestVarint)));
  uint64_t value = 0;
  if (!stream.ReadVarint64(&value)) return std::nullopt;
  bytes.remove_prefix(stream.CurrentPosition());
  return value;
}

std::optional<std::string_view> TakeBytes(std::string_view& bytes,
                                          uint64_t count) {
  if (count > bytes.size()) return std::nullopt;
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

}  // namespace graphlift
