#include "proto/base/status.h"

#include <optional>

#include "absl/strings/cord.h"
#include "absl/strings/escaping.h"
#include "utf8_validity.h"

namespace graphlift {
namespace {

// The payload holds the "place: error: " that starts the message.
constexpr std::string_view kPlacePayload = "graphlift/place";

absl::Status WithPlacePrefix(absl::StatusCode code, std::string_view prefix,
                             std::string_view cause) {
  absl::Status placed(code, absl::StrCat(prefix, cause));
  placed.SetPayload(kPlacePayload, absl::Cord(prefix));
  return placed;
}

}  // namespace

std::string Quoted(std::string_view text) {
  constexpr size_t kLongest = 200;
  size_t shown = std::min(text.size(), kLongest);
  // Never cut a UTF-8 sequence in two.
  while (shown > 0 && shown < text.size() && (text[shown] & 0xC0) == 0x80) {
    --shown;
  }
  const std::string_view head = text.substr(0, shown);
  return absl::StrCat("'",
                      utf8_range::IsStructurallyValid(head)
                          ? absl::Utf8SafeCEscape(head)
                          : absl::CEscape(head),
                      shown < text.size() ? "...'" : "'");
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
      status.code(), absl::StrCat(place, place.empty() ? "" : ": ", "error: "),
      status.message());
}

std::string FormatWarning(std::string_view place, std::string_view cause) {
  return absl::StrCat(place, place.empty() ? "" : ": ", "warning: ", cause);
}

}  // namespace graphlift
