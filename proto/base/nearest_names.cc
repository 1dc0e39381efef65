#include "proto/base/nearest_names.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "llvm/ADT/STLExtras.h"
#include "proto/base/status.h"

namespace graphlift {

void NearestNames::Consider(llvm::StringRef name) {
  constexpr size_t kShown = 3;
  constexpr size_t kLongestCompared = 256;  // The distance is quadratic.
  // Leaving out the scope is the commonest mistake, however long the scope is.
  const bool lacks_scope =
      name.ends_with(wanted_) && name.drop_back(wanted_.size()).ends_with("/");
  const unsigned limit =
      nearest_.size() < kShown ? 0 : nearest_.back().first / 2 + 1;
  const unsigned distance =
      lacks_scope
          ? 1
          : wanted_.take_back(kLongestCompared)
                .edit_distance_insensitive(name.take_back(kLongestCompared),
                                           /*AllowReplacements=*/true, limit);
  // Of two that are as near, the one that starts right is the likelier.
  const bool starts_right =
      lacks_scope || name.take_front().equals_insensitive(wanted_.take_front());
  std::pair entry(2 * distance + (starts_right ? 0 : 1), name.str());
  if (llvm::is_contained(nearest_, entry)) return;
  nearest_.insert(std::ranges::upper_bound(nearest_, entry), std::move(entry));
  if (nearest_.size() > kShown) nearest_.pop_back();
}

std::string NearestNames::Suggestion() const {
  std::string text;
  for (const auto& [distance, name] : nearest_) {
    const char* start =
        nearest_.size() == 1 ? "; the nearest is " : "; the nearest are ";
    absl::StrAppend(&text, text.empty() ? start : ", ", Quoted(name));
  }
  return text;
}

}  // namespace graphlift
