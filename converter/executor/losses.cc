#include "converter/executor/losses.h"

#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "proto/base/status.h"

namespace graphlift::executor {
namespace {

// Whether dropping these leaves what a signature computes as it is.
bool IsRoutine(std::string_view what) {
  static constexpr std::string_view kStarts[] = {
      "functions that the graph does not use",
      "the '_output_shapes'",
      "the MetaGraph",
      "the debug info",
      "the full types",
      "the handle data",
      "the names of the results",
      "the descriptions, full types",
      "extra fields of the graph",
      "the object graph",
      "collections",
      "the aliases of functions",
      "variables that no exported function uses",
      "assets that no exported function uses"};
  return llvm::any_of(
      kStarts, [&](std::string_view start) { return what.starts_with(start); });
}

}  // namespace

void Losses::Note(std::string_view what, std::string_view example) {
  auto kind = kinds_.find(what);
  if (kind == kinds_.end()) {
    kind = kinds_.emplace(what, Kind{std::string(example)}).first;
  }
  ++kind->second.count;
}

void Losses::NoteEach(std::string_view what,
                      llvm::ArrayRef<mlir::NamedAttribute> attrs) {
  for (const mlir::NamedAttribute attr : attrs)
    Note(what, attr.getName().strref());
}

void Losses::Report(std::string_view place, std::string_view holder,
                    const WarningHandler& warn) const {
  if (!warn) return;
  // No other dialect takes that option.
  const std::string_view advice =
      is_signature_ && holder == "the executor dialect"
          ? "; the option `control_outputs` keeps it, and a frozen "
            "model has its variables as constants"
          : "";
  for (const std::string& cause : causes_)
    warn(FormatWarning(place, absl::StrCat(cause, advice)));
  for (const auto& [what, kind] : kinds_) {
    if (is_signature_ && IsRoutine(what)) continue;
    std::string cause = absl::StrCat(holder, " drops ", what);
    if (!kind.example.empty())
      absl::StrAppend(&cause, ": ", Quoted(kind.example));
    if (kind.count > 1)
      absl::StrAppend(&cause, " and ", kind.count - 1, " more");
    warn(FormatWarning(place, cause));
  }
}

}  // namespace graphlift::executor
