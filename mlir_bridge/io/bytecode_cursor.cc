#include "mlir_bridge/io/bytecode_cursor.h"

#include <bit>

#include "llvm/Support/MathExtras.h"
#include "mlir/Bytecode/Encoding.h"

namespace graphlift {
namespace {

constexpr uint8_t kIsAligned = 0x80;  // In a section's id.

uint64_t LittleEndian(std::string_view bytes) {
  uint64_t number = 0;
  for (size_t i = 0; i < bytes.size(); ++i)
    number |= uint64_t{static_cast<uint8_t>(bytes[i])} << (8 * i);
  return number;
}

}  // namespace

void BytecodeCursor::Fail() {
  ok_ = false;
  rest_ = {};
}

std::string_view BytecodeCursor::Bytes(uint64_t count) {
  if (count > rest_.size()) Fail();
  const std::string_view bytes = rest_.substr(0, count);
  rest_.remove_prefix(bytes.size());
  return bytes;
}

uint8_t BytecodeCursor::Byte() { return LittleEndian(Bytes(1)); }

// The trailing zeros of the first byte count the bytes that follow.
uint64_t BytecodeCursor::Number() {
  const uint8_t first = Byte();
  const int more = std::countr_zero(first);
  const uint64_t others = LittleEndian(Bytes(more));
  return first == 0 ? others : (others << 8 | first) >> (more + 1);
}

uint64_t BytecodeCursor::Count() {
  const uint64_t count = Number();
  if (count > rest_.size()) Fail();
  return ok_ ? count : 0;
}

void BytecodeCursor::SkipNumbers(uint64_t count) {
  for (; count > 0 && ok_; --count) Number();
}

BytecodeCursor::Section BytecodeCursor::NextSection() {
  const uint8_t id = Byte();
  const uint64_t size = Number();
  if ((id & kIsAligned) != 0) {
    const uint64_t alignment = Number();
    if (!std::has_single_bit(alignment)) Fail();
    const uint64_t offset = all_.size() - rest_.size();
    Bytes(-offset & (alignment - 1));
  }
  return {static_cast<uint8_t>(id & ~kIsAligned), Bytes(size)};
}

void AppendBytecodeNumber(uint64_t number, std::string& out) {
  if (number < 0x80) {
    out += static_cast<char>(number << 1 | 1);
    return;
  }
  out += '\0';
  for (int i = 0; i < 8; ++i) out += static_cast<char>(number >> (8 * i));
}

void AppendBytecodePadding(uint64_t alignment, std::string& out) {
  out.resize(llvm::alignTo(out.size(), alignment),
             static_cast<char>(mlir::bytecode::kAlignmentByte));
}

void AppendBytecodeSection(BytecodeCursor::Section section, uint64_t alignment,
                           std::string& out) {
  out += static_cast<char>(section.id | kIsAligned);
  AppendBytecodeNumber(section.data.size(), out);
  AppendBytecodeNumber(alignment, out);
  AppendBytecodePadding(alignment, out);
  out += section.data;
}

}  // namespace graphlift
