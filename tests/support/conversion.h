// Shorthands for tests that convert.

#ifndef GRAPHLIFT_TESTS_SUPPORT_CONVERSION_H_
#define GRAPHLIFT_TESTS_SUPPORT_CONVERSION_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "gmock/gmock.h"
#include "graphlift/ir_file.h"
#include "graphlift/matchers.h"
#include "gtest/gtest.h"
#include "tests/support/parse_text.h"

namespace graphlift {

Model GraphOf(std::string_view text);

// The IR of `model`. If there is none, the test fails.
std::string ImportText(const Model& model, const ImportOptions& options = {},
                       IrFormat format = IrFormat::kText);

// Parses `ir` as the file "m.mlir" and exports it.
absl::StatusOr<Model> ExportText(std::string_view ir,
                                 std::vector<std::string>* warnings = nullptr);

// `text` with the first `from`, which must be there, replaced.
std::string Edited(std::string text, std::string_view from,
                   std::string_view to);

std::string ReadFile(const std::string& path);
void PutFile(const std::string& path, std::string_view bytes);
// A new empty folder, with its final slash.
std::string NewFolder();

// Matches a failed StatusOr whose message has `text` in it.
MATCHER_P(FailsWith, text, std::string("fails with ") + text) {
  *result_listener << "whose status is " << arg.status();
  return !arg.ok() &&
         arg.status().message().find(text) != std::string_view::npos;
}

}  // namespace graphlift

#endif  // GRAPHLIFT_TESTS_SUPPORT_CONVERSION_H_
