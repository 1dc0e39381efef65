#include "converter/frontend/diff.h"

#include <string_view>

#include "absl/strings/str_format.h"
#include "converter/frontend/option_names.h"
#include "converter/frontend/side_folders.h"

namespace graphlift::frontend {

absl::StatusOr<Comparison> Diff(const Model& left, const Model& right,
                                const CompareSignaturesOptions& options) {
  absl::StatusOr<Comparison> comparison =
      options.signature.empty() ? Compare(left, right, options.compare)
                                : CompareSignatures(left, right, options);
  if (!comparison.ok()) return comparison;
  for (Difference& difference : comparison->differences)
    difference.note = NameFlags(difference.note);
  return comparison;
}

void WarnOfSideFiles(const ModelSource& left, const ModelSource& right,
                     const CompareOptions& options,
                     const WarningHandler& warn) {
  // Equal messages would pass off IR whose values were edited, too.
  for (const ModelSource* source : {&left, &right}) {
    if (options.variables || !source->checkpoint) continue;
    warn(
        absl::StrFormat("%s: warning: the values of its variables are compared "
                        "only with --variables",
                        source->path));
  }
  if (left.folder.empty() || right.folder.empty()) return;
  for (const std::string_view part : {"variables", "assets"}) {
    if ((options.variables && part == "variables") ||
        HaveSameFiles(left.folder, right.folder, part)) {
      continue;
    }
    return warn(absl::StrFormat(
        "%s: warning: the files in %s/ are not the same as in %s; diff %s",
        right.folder, part, left.folder,
        options.variables ? "does not compare assets"
                          : "compares neither variables nor assets"));
  }
}

}  // namespace graphlift::frontend
