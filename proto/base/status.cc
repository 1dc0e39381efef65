#include "proto/base/status.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/strings/cord.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "llvm/Support/ConvertUTF.h"

namespace graphlift {
namespace {

// The payload holds the "place: error: " that starts the message.
constexpr std::string_view kPlacePayload = "graphlift/place";
constexpr std::string_view kErrorLabel = "error: ";

absl::Status WithPlacePrefix(absl::StatusCode code, std::string_view prefix,
                             std::string_view cause) {
  absl::Status placed(code, absl::StrCat(prefix, cause));
  placed.SetPayload(kPlacePayload, absl::Cord(prefix));
  return placed;
}

}  // namespace

std::string Escaped(std::string_view text) {
  // XML, and so SVG, cannot hold the last two code points of the basic plane.
  const auto is_shown = [](llvm::UTF32 code) {
    return code >= 0x20 && (code < 0x7F || code >= 0xA0) && code != 0xFFFE &&
           code != 0xFFFF;
  };
  std::string shown;
  while (!text.empty()) {
    const auto* start = reinterpret_cast<const llvm::UTF8*>(text.data());
    const llvm::UTF8* next = start;
    llvm::UTF32 code = 0;
    const bool is_valid =
        llvm::convertUTF8Sequence(&next, start + text.size(), &code,
                                  llvm::strictConversion) == llvm::conversionOK;
    const std::string_view character =
        text.substr(0, is_valid ? next - start : 1);
    if (is_valid && is_shown(code)) {
      shown += character;
    } else {
      shown += absl::CEscape(character);
    }
    text.remove_prefix(character.size());
  }
  return shown;
}

std::string EscapedJson(std::string_view json) {
  std::vector<std::pair<std::string, std::string>> escapes = {
      {"\x7F", "\\u007f"}};
  for (int code = 0x80; code < 0xA0; ++code) {
    escapes.emplace_back(std::string{'\xC2', static_cast<char>(code)},
                         absl::StrCat("\\u00", absl::Hex(code)));
  }
  return absl::StrReplaceAll(json, escapes);
}

std::string_view Head(std::string_view text, size_t longest) {
  size_t size = std::min(text.size(), longest);
  while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;
  return text.substr(0, size);
}

std::string Quoted(std::string_view text) {
  constexpr size_t kLongest = 200;
  const std::string_view head = Head(text, kLongest);
  return absl::StrCat("'", Escaped(absl::Utf8SafeCEscape(head)),
                      head.size() < text.size() ? "...'" : "'");
}

absl::Status Within(const absl::Status& status, std::string_view kind,
                    std::string_view name) {
  if (status.ok()) return status;
  const std::optional<absl::Cord> prefix = status.GetPayload(kPlacePayload);
  const std::string cause =
      absl::StrCat(kind, " ", Quoted(name), ": ",
                   status.message().substr(prefix ? prefix->size() : 0));
  if (!prefix) return {status.code(), cause};
  return WithPlacePrefix(status.code(), std::string(*prefix), cause);
}

absl::Status AtPlace(const absl::Status& status, std::string_view place) {
  if (status.ok() || status.GetPayload(kPlacePayload)) return status;
  return WithPlacePrefix(
      status.code(),
      absl::StrCat(Escaped(place), place.empty() ? "" : ": ", kErrorLabel),
      Escaped(status.message()));
}

std::string FormatWarning(std::string_view place, std::string_view cause) {
  return Escaped(
      absl::StrCat(place, place.empty() ? "" : ": ", "warning: ", cause));
}

std::string AsWarning(const absl::Status& error) {
  const std::string prefix(
      error.GetPayload(kPlacePayload).value_or(absl::Cord()));
  return absl::StrCat(absl::StripSuffix(prefix, kErrorLabel),
                      "warning: ", error.message().substr(prefix.size()));
}

}  // namespace graphlift
