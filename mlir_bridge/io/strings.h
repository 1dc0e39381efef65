// MLIR's string literals, and the names that may be written as one.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_STRINGS_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_STRINGS_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"

namespace graphlift {

// The position after the literal whose opening quote is at `start`, or the end
// of `text` if the literal is never closed.
size_t SkipStringLiteral(std::string_view text, size_t start);

// The value of a literal that is given with its quotes. Nothing if MLIR would
// refuse it.
std::optional<std::string> ParseStringLiteral(std::string_view literal);

void AppendStringLiteral(std::string_view value, std::string& out);

inline bool IsIdentifierCharacter(char c) {
  return absl::ascii_isalnum(c) || c == '_' || c == '$' || c == '.';
}

bool IsBareIdentifier(std::string_view name);

// Quotes `name` unless it is a bare identifier.
void AppendName(std::string_view name, std::string& out);

// The key of a `dense_resource<key>`.
struct ResourceKey {
  std::string key;
  size_t end;  // The position after the closing bracket.
};

inline constexpr std::string_view kResourceOpening = "dense_resource<";

// Reads the key that starts at `start`, right after `kResourceOpening`.
std::optional<ResourceKey> ParseResourceKey(std::string_view text,
                                            size_t start);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_STRINGS_H_
