// How errors and warnings are worded and passed up.
//
// Inner code returns a bare cause. Callers add what they know with `Within`,
// and the first that knows the file adds it with `AtPlace`, which gives
// "file:line:column: error: function 'f': node 'n': cause".

#ifndef GRAPHLIFT_PROTO_BASE_STATUS_H_
#define GRAPHLIFT_PROTO_BASE_STATUS_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

namespace graphlift {

// An error in the input, with the concatenated `parts` as its cause.
template <typename... Parts>
absl::Status Invalid(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

// With control characters, and bytes that are not UTF-8, spelled as in C.
std::string Escaped(std::string_view text);

// Escapes the control characters that JSON allows as they are.
std::string EscapedJson(std::string_view json);

// At most `longest` bytes, and no half of a character.
std::string_view Head(std::string_view text, size_t longest);

// `text` in single quotes, escaped and shortened so that it is safe to show.
std::string Quoted(std::string_view text);

// Puts "`kind` '`name`': " before the cause, behind the place if it has one.
absl::Status Within(const absl::Status& status, std::string_view kind,
                    std::string_view name);

// Puts "`place`: error: " before the cause, unless it already has a place.
absl::Status AtPlace(const absl::Status& status, std::string_view place);

// Gives "`place`: warning: `cause`". Like `AtPlace`, it escapes both.
std::string FormatWarning(std::string_view place, std::string_view cause);

// The same for an error that has its place, and need not stop the work.
std::string AsWarning(const absl::Status& error);

}  // namespace graphlift

#define GRAPHLIFT_CONCAT_EXPANDED(a, b) a##b
#define GRAPHLIFT_CONCAT(a, b) GRAPHLIFT_CONCAT_EXPANDED(a, b)

#define RETURN_IF_ERROR(expression)                             \
  do {                                                          \
    if (absl::Status failure_ = (expression); !failure_.ok()) { \
      return failure_;                                          \
    }                                                           \
  } while (false)

#define ASSIGN_OR_RETURN(target, ...)                                 \
  ASSIGN_OR_RETURN_NAMED(GRAPHLIFT_CONCAT(result_, __LINE__), target, \
                         __VA_ARGS__)

#define ASSIGN_OR_RETURN_NAMED(result, target, ...)    \
  auto result = (__VA_ARGS__);                         \
  if (!result.ok()) return std::move(result).status(); \
  target = *std::move(result)

#endif  // GRAPHLIFT_PROTO_BASE_STATUS_H_
