// Decides which element of one list is compared with which of another.

#ifndef GRAPHLIFT_CONVERTER_COMPARE_PAIRING_H_
#define GRAPHLIFT_CONVERTER_COMPARE_PAIRING_H_

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"

namespace graphlift::compare {

inline constexpr int kAbsent = -1;

// Positions in the two lists. At most one is kAbsent.
struct Pair {
  int left = kAbsent;
  int right = kAbsent;

  bool operator==(const Pair&) const = default;
};

// Pairs the nth occurrence of a key with the nth on the other side. Gives the
// left list in its order, and then what only the right one has.
std::vector<Pair> PairByKey(absl::Span<const std::string> left,
                            absl::Span<const std::string> right);

// Likewise, but where a key is repeated, elements with the same content find
// each other first, wherever they stand.
std::vector<Pair> PairByKeyAndContent(
    absl::Span<const std::string> left, absl::Span<const std::string> right,
    absl::FunctionRef<std::string(int)> left_content,
    absl::FunctionRef<std::string(int)> right_content);

// Pairs by position, and gives only the pairs that differ. A common end is set
// aside first, so that one insertion is one difference.
std::vector<Pair> PairDifferences(int left_size, int right_size,
                                  absl::FunctionRef<bool(int, int)> same);

}  // namespace graphlift::compare

#endif  // GRAPHLIFT_CONVERTER_COMPARE_PAIRING_H_
