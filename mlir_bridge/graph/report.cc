#include "mlir_bridge/graph/report.h"

#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "llvm/ADT/STLExtras.h"

namespace graphlift {
namespace {

// Keeps a report readable when a pass has something to say about every node.
constexpr size_t kMostTexts = 20;

void AddOnce(std::string text, std::vector<std::string>& texts) {
  if (texts.size() > kMostTexts || llvm::is_contained(texts, text)) return;
  texts.push_back(texts.size() < kMostTexts ? std::move(text)
                                            : "there is more of this kind");
}

std::string Spell(std::string_view pattern, int64_t count) {
  return absl::StrReplaceAll(
      pattern, {{"#", absl::StrCat(count)}, {"(s)", count == 1 ? "" : "s"}});
}

}  // namespace

void Report::Count(llvm::StringLiteral pattern, int64_t count) {
  if (count != 0) changed_[pattern] += count;
}

void Report::CountUnchanged(llvm::StringLiteral pattern) {
  ++unchanged_[pattern];
}

void Report::Note(std::string change) { AddOnce(std::move(change), notes_); }

void Report::Warn(std::string cause) { AddOnce(std::move(cause), warnings_); }

std::string Report::Summary() const {
  std::vector<std::string> parts = notes_;
  for (const auto& [pattern, count] : changed_)
    parts.push_back(Spell(pattern, count));
  if (parts.empty()) parts.emplace_back("changed nothing");
  for (const auto& [pattern, count] : unchanged_)
    parts.push_back(Spell(pattern, count));
  return absl::StrJoin(parts, "; ");
}

}  // namespace graphlift
