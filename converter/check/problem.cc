#include "graphlift/problem.h"

#include "absl/strings/str_cat.h"
#include "converter/check/format.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"
#include "proto/base/json.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

bool IsError(const Problem& problem) {
  return problem.severity == Problem::Severity::kError;
}

}  // namespace

std::string check::FormatAs(const Problem& problem, std::string_view label) {
  std::string place = problem.file;
  if (problem.line > 0)
    absl::StrAppend(&place, ":", problem.line, ":", problem.column);
  absl::Status cause = Invalid(problem.cause);
  if (!problem.node.empty()) cause = Within(cause, "node", problem.node);
  if (!problem.function.empty())
    cause = Within(cause, "function", problem.function);
  return Escaped(absl::StrCat(place, place.empty() ? "" : ": ", label, ": ",
                              cause.message()));
}

std::string FormatProblem(const Problem& problem) {
  return check::FormatAs(problem, IsError(problem) ? "error" : "warning");
}

bool IsSound(const std::vector<Problem>& problems) {
  return llvm::none_of(problems, IsError);
}

std::string ProblemsAsJson(const std::vector<Problem>& problems) {
  std::string text;
  llvm::raw_string_ostream out(text);
  llvm::json::OStream json(out, /*IndentSize=*/2);
  const auto write = [&](const Problem& problem) {
    json.attribute("severity", IsError(problem) ? "error" : "warning");
    json.attribute("file", TextOrNull(problem.file));
    json.attribute(
        "line", problem.line > 0 ? llvm::json::Value(problem.line) : nullptr);
    json.attribute("function", TextOrNull(problem.function));
    json.attribute("node", TextOrNull(problem.node));
    json.attribute("cause", TextOrNull(problem.cause));
  };
  json.object([&] {
    json.attribute("sound", IsSound(problems));
    json.attributeArray("problems", [&] {
      for (const Problem& problem : problems)
        json.object([&] { write(problem); });
    });
  });
  return EscapedJson(text + "\n");
}

}  // namespace graphlift
