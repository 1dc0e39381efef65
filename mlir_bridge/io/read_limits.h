// The limits on MLIR that is read. docs/design.md lists them.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_READ_LIMITS_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_READ_LIMITS_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"

namespace graphlift {

// Enough for protobuf's 100 levels, or for a `dense` tensor of the largest
// rank.
inline constexpr int kNestingLimit = 500;
// Of attributes, types and locations, not all of which have brackets.
inline constexpr int kValueNestingLimit = 2 * kNestingLimit;

// MLIR takes quadratic time or more over each of these.
inline constexpr size_t kLongestNumber = 512;
inline constexpr size_t kLongestDimensionList = 8192;
inline constexpr unsigned kWidestInteger = 1024;
// It recurses on each operator.
inline constexpr size_t kLongestAffine = 10'000;

// How many results a text may count or index. Nearly all spell out their types.
constexpr uint64_t ResultLimit(uint64_t text_size) {
  return (uint64_t{1} << 22) + text_size;
}

// How many bytes a file may stand for, with all that it shares written out.
constexpr uint64_t ExpansionLimit(uint64_t file_size) {
  return 256 * ((uint64_t{1} << 20) + file_size);
}

inline std::string NestedDeeperThan(int limit) {
  return absl::StrCat("nested deeper than the limit of ", limit, " levels");
}

inline std::string IntegerTooWide() {
  return absl::StrCat("an integer type is wider than the limit of ",
                      kWidestInteger, " bits");
}

inline std::string ExpandsTooFar() {
  return "aliases or shared values stand for more than the limit of 256 MiB "
         "plus 256 times the file's size";
}

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_READ_LIMITS_H_
