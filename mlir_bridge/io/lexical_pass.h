// Prepares MLIR text for parsing. MLIR's parser decodes, hashes and copies
// every `dense<"0x...">` and recurses without limit, so this pass lifts large
// tensors out into blobs and bounds the nesting. Line numbers stay as they are.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_LEXICAL_PASS_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_LEXICAL_PASS_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "mlir_bridge/io/weights.h"
#include "proto/os/input_file.h"

namespace graphlift {

// Enough for protobuf's 100 levels, or for a `dense` tensor of the largest
// rank.
inline constexpr int kNestingLimit = 500;

struct PreparedText {
  // Missing if the input needs no change.
  std::optional<std::string> rewritten;
  WrittenKeys written_keys;
};

absl::StatusOr<PreparedText> PrepareText(const InputFile& input,
                                         mlir::MLIRContext* context);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_LEXICAL_PASS_H_
