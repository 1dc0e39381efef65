#include "mlir_bridge/io/strings.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace graphlift {

size_t SkipStringLiteral(std::string_view text, size_t start) {
  for (size_t quote = start;
       (quote = text.find('"', quote + 1)) != std::string_view::npos;) {
    size_t backslashes = 0;
    while (text[quote - backslashes - 1] == '\\') ++backslashes;
    if (backslashes % 2 == 0) return quote + 1;
  }
  return text.size();
}

std::optional<std::string> ParseStringLiteral(std::string_view literal) {
  if (literal.size() < 2 || !literal.starts_with('"') ||
      !literal.ends_with('"'))
    return std::nullopt;
  const std::string_view text = literal.substr(1, literal.size() - 2);
  std::string value;
  for (size_t at = 0; at < text.size();) {
    const size_t plain =
        std::find_if(
            text.begin() + at, text.end(),
            [](char c) { return c == '\\' || static_cast<uint8_t>(c) < ' '; }) -
        text.begin();
    value += text.substr(at, plain - at);
    if (plain == text.size()) break;
    const std::string_view escape = text.substr(plain + 1, 2);
    uint8_t byte = 0;
    if (text[plain] != '\\' || escape.empty()) return std::nullopt;
    if (escape.size() == 2 &&
        llvm::tryGetHexFromNibbles(escape[0], escape[1], byte)) {
      value += static_cast<char>(byte);
      at = plain + 3;
    } else if (const size_t which = std::string_view("\"\\nt").find(escape[0]);
               which != std::string_view::npos) {
      value += "\"\\\n\t"[which];
      at = plain + 2;
    } else {
      return std::nullopt;
    }
  }
  return value;
}

void AppendStringLiteral(std::string_view value, std::string& out) {
  // LLVM writes a character at a time, and most strings need no escape.
  const size_t plain = llvm::StringRef(value).find_if(
      [](char c) { return c == '"' || c == '\\' || !llvm::isPrint(c); });
  out.append("\"").append(value.substr(0, plain));
  if (plain != std::string_view::npos) {
    llvm::raw_string_ostream stream(out);
    llvm::printEscapedString(value.substr(plain), stream);
  }
  out += '"';
}

bool IsBareIdentifier(std::string_view name) {
  return !name.empty() &&
         (llvm::isAlpha(name.front()) || name.front() == '_') &&
         std::ranges::all_of(name, IsIdentifierCharacter);
}

void AppendName(std::string_view name, std::string& out) {
  if (IsBareIdentifier(name)) {
    out += name;
  } else {
    AppendStringLiteral(name, out);
  }
}

std::optional<ResourceKey> ParseResourceKey(std::string_view text,
                                            size_t start) {
  std::optional<std::string> key;
  size_t end = start;
  if (text.substr(start).starts_with('"')) {
    end = SkipStringLiteral(text, start);
    key = ParseStringLiteral(text.substr(start, end - start));
  } else {
    while (end < text.size() && IsIdentifierCharacter(text[end])) ++end;
    if (end > start) key = text.substr(start, end - start);
  }
  if (!key || !text.substr(end).starts_with('>')) return std::nullopt;
  return ResourceKey{*std::move(key), end + 1};
}

}  // namespace graphlift
