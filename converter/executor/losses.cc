#include "converter/executor/losses.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "proto/base/status.h"

namespace graphlift::executor {

Losses::Kind& Losses::Count(std::string_view what, std::string_view example) {
  auto kind = kinds_.find(what);
  if (kind == kinds_.end()) {
    kind = kinds_.emplace(what, Kind{std::string(example)}).first;
  }
  ++kind->second.count;
  return kind->second;
}

void Losses::Note(std::string_view what, std::string_view example) {
  Count(what, example);
}

void Losses::NoteRoutine(std::string_view what, std::string_view example) {
  Count(what, example).is_routine = true;
}

void Losses::NoteEach(std::string_view what,
                      llvm::ArrayRef<mlir::NamedAttribute> attrs) {
  for (const mlir::NamedAttribute attr : attrs)
    Note(what, attr.getName().strref());
}

void Losses::Report(std::string_view place, std::string_view holder,
                    const WarningHandler& warn) const {
  if (!warn) return;
  for (const std::string& cause : causes_) warn(FormatWarning(place, cause));
  for (const auto& [what, kind] : kinds_) {
    if (is_signature_ && kind.is_routine) continue;
    std::string cause = absl::StrCat(holder, " drops ", what);
    if (!kind.example.empty())
      absl::StrAppend(&cause, ": ", Quoted(kind.example));
    if (kind.count > 1)
      absl::StrAppend(&cause, " and ", kind.count - 1, " more");
    warn(FormatWarning(place, cause));
  }
}

}  // namespace graphlift::executor
