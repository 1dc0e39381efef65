#include "mlir_bridge/passes/parse_pipeline.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "proto/base/nearest_names.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

constexpr std::string_view kOpeners = "{([\"'";
constexpr std::string_view kClosers = "})]\"'";
constexpr size_t kDeepestNesting = 16;

// Splits at the separators that no brackets or quotes enclose.
absl::StatusOr<std::vector<llvm::StringRef>> SplitOutside(
    llvm::StringRef text, llvm::StringRef separators) {
  std::vector<llvm::StringRef> parts;
  std::string awaited;
  size_t start = 0;
  for (const auto [i, c] : llvm::enumerate(text)) {
    if (!awaited.empty() && c == awaited.back()) {
      awaited.pop_back();
    } else if (const size_t kind = kOpeners.find(c); kind != kOpeners.npos) {
      awaited.push_back(kClosers[kind]);
      if (awaited.size() > kDeepestNesting)
        return Invalid("the pipeline nests too deeply");
    } else if (awaited.empty() && separators.contains(c)) {
      parts.push_back(text.slice(start, i).trim());
      start = i + 1;
    }
  }
  if (!awaited.empty())
    return Invalid("a closing ", awaited.substr(awaited.size() - 1),
                   " is missing in ", Quoted(text));
  parts.push_back(text.substr(start).trim());
  return parts;
}

// MLIR takes the quotes or braces off a value and splits it again, at spaces
// and at commas. That is only safe if there are none further inside.
bool IsPlainValue(llvm::StringRef value) {
  const auto is_plain = [](llvm::StringRef item) {
    const bool is_enclosed = item.size() >= 2 &&
                             (item.front() == '"' || item.front() == '\'') &&
                             item.back() == item.front();
    return is_enclosed ? item.drop_front().drop_back().find_first_of("{}\"'") ==
                             item.npos
                       : item.find_first_of("{}\"' \t\r\n") == item.npos;
  };
  if (value.ends_with("}") && value.consume_front("{"))
    value = value.drop_back();
  const auto items = SplitOutside(value, ",");
  return items.ok() && llvm::all_of(*items, is_plain);
}

absl::Status SetOption(llvm::StringRef option,
                       const passes::CatalogEntry& entry, mlir::Pass& pass) {
  const auto [key, value] = option.split('=');
  const bool is_well_formed = option.contains('=') && !key.empty() &&
                              llvm::all_of(key, llvm::isAlpha) &&
                              IsPlainValue(value);
  if (is_well_formed &&
      mlir::succeeded(pass.initializeOptions(
          option, [](const llvm::Twine&) { return mlir::failure(); }))) {
    return absl::OkStatus();
  }
  return Invalid(Quoted(option), " is no option of it; it is written as ",
                 UsageOf(entry));
}

absl::Status SetOptions(llvm::ArrayRef<llvm::StringRef> options,
                        const passes::CatalogEntry& entry, mlir::Pass& pass) {
  llvm::StringSet<> given;
  for (const llvm::StringRef option : options) {
    if (option.empty()) continue;
    RETURN_IF_ERROR(SetOption(option, entry, pass));
    // MLIR would let the last one win.
    if (const llvm::StringRef key = option.split('=').first;
        !given.insert(key).second) {
      return Invalid("option ", Quoted(key),
                     " is given twice; it is written as ", UsageOf(entry));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<mlir::Pass>> ParsePass(llvm::StringRef text) {
  if (text.empty())
    return Invalid("the pipeline lacks a pass; write it as 'PASS,PASS'");
  const llvm::StringRef name =
      text.take_until([](char c) { return c == '{' || c == '('; }).rtrim();
  llvm::StringRef options = text.drop_front(name.size()).ltrim();
  if (!options.empty() &&
      !(options.consume_front("{") && options.consume_back("}"))) {
    return Invalid("expected PASS or PASS{option=value}, but found ",
                   Quoted(text));
  }
  NearestNames nearest(name);
  for (const passes::CatalogEntry& entry : passes::kCatalog) {
    std::unique_ptr<mlir::Pass> pass = entry.create();
    nearest.Consider(pass->getArgument());
    if (pass->getArgument() != name) continue;
    ASSIGN_OR_RETURN(const auto parts, SplitOutside(options, " \t\r\n"));
    RETURN_IF_ERROR(Within(SetOptions(parts, entry, *pass), "pass", name));
    return pass;
  }
  return Invalid("there is no pass ", Quoted(name), nearest.Suggestion());
}

}  // namespace

absl::StatusOr<std::vector<std::unique_ptr<mlir::Pass>>> ParsePipeline(
    std::string_view pipeline) {
  llvm::StringRef text = llvm::StringRef(pipeline).trim();
  if (text.ends_with(")") && text.consume_front("builtin.module("))
    text = text.drop_back();
  ASSIGN_OR_RETURN(const auto parts, SplitOutside(text, ","));
  std::vector<std::unique_ptr<mlir::Pass>> passes;
  for (const llvm::StringRef part : parts) {
    ASSIGN_OR_RETURN(passes.emplace_back(), ParsePass(part));
  }
  return passes;
}

std::string UsageOf(const passes::CatalogEntry& entry) {
  std::string usage = entry.create()->getArgument().str();
  if (!entry.options.empty()) absl::StrAppend(&usage, "{", entry.options, "}");
  return usage;
}

}  // namespace graphlift
