// Compares messages that are written as text.

#ifndef GRAPHLIFT_TESTS_COMPARE_HELPERS_H_
#define GRAPHLIFT_TESTS_COMPARE_HELPERS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "graphlift/compare.h"
#include "gtest/gtest.h"
#include "tests/support/parse_text.h"

namespace graphlift {

template <typename Message = proto::GraphDef>
Comparison CompareText(std::string_view left, std::string_view right,
                       const CompareOptions& options = {}) {
  return Compare(ParseText<Message>(left), ParseText<Message>(right), options)
      .value();
}

inline std::vector<std::string> Lines(const Comparison& comparison) {
  std::vector<std::string> lines;
  for (const Difference& each : comparison.differences) {
    lines.push_back(each.ToString());
  }
  return lines;
}

// A graph whose one node has `value` as its attribute "a".
inline std::string WithAttr(std::string_view value) {
  return absl::StrCat("node { name: 'n' attr { key: 'a' value {", value, "}}}");
}

// Likewise, with a tensor of `size` elements.
inline std::string WithTensor(std::string_view dtype, int64_t size,
                              std::string_view storage) {
  return WithAttr(absl::StrCat("tensor { dtype: DT_", dtype,
                               " tensor_shape { dim { size: ", size, " } } ",
                               storage, "}"));
}

}  // namespace graphlift

#endif  // GRAPHLIFT_TESTS_COMPARE_HELPERS_H_
