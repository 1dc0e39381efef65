// The numbers and sections that MLIR's bytecode is made of. MLIR keeps its own
// code for them private.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_BYTECODE_CURSOR_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_BYTECODE_CURSOR_H_

#include <cstdint>
#include <string>
#include <string_view>

namespace graphlift {

// After the first fault, it is empty and every read gives zero.
class BytecodeCursor {
 public:
  struct Section {
    uint8_t id;
    std::string_view data;
  };

  explicit BytecodeCursor(std::string_view bytes) : all_(bytes), rest_(bytes) {}

  bool ok() const { return ok_; }
  std::string_view rest() const { return rest_; }
  void Fail();

  std::string_view Bytes(uint64_t count);
  uint8_t Byte();
  uint64_t Number();
  // A number of items that follow, each of a byte or more.
  uint64_t Count();
  void SkipNumbers(uint64_t count);
  // Takes an alignment as relative to the start of the cursor's bytes.
  Section NextSection();

 private:
  std::string_view all_;
  std::string_view rest_;
  bool ok_ = true;
};

void AppendBytecodeNumber(uint64_t number, std::string& out);
// Pads `out` to a multiple of `alignment`.
void AppendBytecodePadding(uint64_t alignment, std::string& out);
void AppendBytecodeSection(BytecodeCursor::Section section, uint64_t alignment,
                           std::string& out);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_BYTECODE_CURSOR_H_
