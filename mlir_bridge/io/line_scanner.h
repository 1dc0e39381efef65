// Splits TFG text that has one op on each line into its parts, without
// understanding attributes, types or locations. See line_parser.h.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_LINE_SCANNER_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_LINE_SCANNER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/types/span.h"

namespace graphlift {

// Consecutive items of one of the lists of `ScannedText`.
struct Slice {
  uint32_t begin = 0;
  uint32_t size = 0;

  template <typename Item>
  absl::Span<const Item> Of(const std::vector<Item>& items) const {
    return absl::MakeConstSpan(items).subspan(begin, size);
  }
};

// "%name:number" among results, and "%name#number" among operands.
struct ScannedValue {
  std::string_view name;
  uint32_t number;
};

// An index into `ScannedText::pieces`.
using PieceId = uint32_t;

struct ScannedOp {
  uint32_t line = 0;
  uint32_t column = 0;
  std::string_view op;
  Slice results;
  Slice data_operands;
  Slice control_operands;
  Slice attrs;          // Dictionaries of one entry each.
  Slice control_attrs;  // For a return, a dictionary for each control operand.
  // String literals with their quotes, or else empty.
  std::string_view name;  // For `get_result`, that of the output.
  std::string_view device;
  uint32_t output_number = 0;
  std::optional<PieceId> signature;  // A function type.
  std::optional<PieceId> location;
};

// The body of a graph or a function.
struct ScannedBody {
  uint32_t line = 0;  // That of the op that has it.
  std::vector<std::string_view> arguments;
  // Entries that were taken out of that op's header: all those of each argument
  // and result, and those of its own attributes that start with "tf.".
  std::vector<Slice> argument_attrs;
  std::vector<Slice> result_attrs;
  Slice attrs;
  Slice ops;
};

struct ScannedText {
  // The text with the lines of all bodies left empty, and with spaces for what
  // was taken out of their headers.
  std::string skeleton;
  // Each distinct text that stands for an attribute.
  std::vector<std::string> pieces;

  std::vector<ScannedBody> bodies;
  std::vector<ScannedOp> ops;
  std::vector<ScannedValue> values;
  std::vector<PieceId> piece_ids;
};

// Gives nothing for a body that is laid out in any other way than our printer's
// and TensorFlow's. The result refers to `text`.
std::optional<ScannedText> ScanLines(std::string_view text);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_LINE_SCANNER_H_
