// The spellings that protobuf's Python parser takes and its C++ parser does
// not. Text protos that are written by hand have only met the first.

#ifndef GRAPHLIFT_PROTO_FORMATS_PYTHON_SPELLING_H_
#define GRAPHLIFT_PROTO_FORMATS_PYTHON_SPELLING_H_

#include <optional>
#include <string>
#include <string_view>

namespace graphlift {

// The same values on the same lines, or nothing if `text` needs no change.
// Handles "+1", "1_000", "01.5", "inff", "nanf", a backslash that escapes
// nothing, no-break spaces, and carriage returns as the only line ends. It also
// blanks the markers of DebugString.
std::optional<std::string> RespellForCppParser(std::string_view text);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_FORMATS_PYTHON_SPELLING_H_
