// Prepares MLIR text for parsing. MLIR's parser decodes, hashes and copies
// every `dense<"0x...">` and recurses without limit, so this pass lifts large
// tensors out into blobs and bounds nesting and aliases. Line numbers stay as
// they are.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_LEXICAL_PASS_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_LEXICAL_PASS_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "mlir_bridge/io/weights.h"
#include "proto/os/input_file.h"

namespace graphlift {

struct PreparedText {
  // Missing if the input needs no change.
  std::optional<std::string> rewritten;
  WrittenKeys written_keys;
  bool has_aliases = false;
};

absl::StatusOr<PreparedText> PrepareText(const InputFile& input,
                                         mlir::MLIRContext* context);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_LEXICAL_PASS_H_
