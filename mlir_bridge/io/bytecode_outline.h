// Takes two things out of bytecode before MLIR reads it. One is each attribute
// and type that is stored as text, such as all of `tf_type`: MLIR copies those
// that it has parsed for every further one, which takes quadratic time. The
// other is the weights, so that the rest can be copied.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_BYTECODE_OUTLINE_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_BYTECODE_OUTLINE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace graphlift {

// An entry that was text is now this number and an index into `texts`.
inline constexpr uint64_t kTextEntryMark = 0x7478'6574'7466'696c;
// The outline is to be read from an address that is a multiple of this.
inline constexpr uint64_t kOutlineAlignment = 64;

struct StoredBlob {
  std::string_view data;
  uint64_t alignment;
};

struct BytecodeOutline {
  // Bytecode in which each builtin blob is a number, an index into `blobs`.
  std::string bytes;
  std::vector<std::string> texts;
  std::vector<StoredBlob> blobs;  // They refer to the file.
};

// Refuses a file whose counts and sizes do not fit.
absl::StatusOr<BytecodeOutline> OutlineBytecode(std::string_view file);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_BYTECODE_OUTLINE_H_
