// The integers and checksums in a checkpoint's files.

#ifndef GRAPHLIFT_PROTO_CHECKPOINT_CODING_H_
#define GRAPHLIFT_PROTO_CHECKPOINT_CODING_H_

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/crc/crc32c.h"

namespace graphlift {

// A running CRC-32C.
class Checksum {
 public:
  Checksum& Add(std::string_view bytes) {
    crc_ = absl::ExtendCrc32c(crc_, bytes);
    return *this;
  }

  // The form in which it is stored.
  uint32_t Masked() const {
    return std::rotr(static_cast<uint32_t>(crc_), 15) + 0xa282ead8;
  }

 private:
  absl::crc32c_t crc_{0};
};

std::string Fixed32(uint32_t value,
                    std::endian byte_order = std::endian::little);
std::string Fixed64(uint64_t value,
                    std::endian byte_order = std::endian::little);
std::string Varint(uint64_t value);

// These take from the front of `bytes`, and give nothing if it ends too soon.
std::optional<uint64_t> TakeVarint(std::string_view& bytes);
std::optional<std::string_view> TakeBytes(std::string_view& bytes,
                                          uint64_t count);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_CHECKPOINT_CODING_H_
