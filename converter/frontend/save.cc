#include "converter/frontend/save.h"

#include <string>
#include <system_error>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "graphlift/signature.h"

namespace graphlift::frontend {
namespace {

void WarnOfFilesLeftBehind(const Model& model, const std::string& output,
                           const WarningHandler& warn) {
  const std::filesystem::path folder = model.source().folder;
  if (folder.empty() || output.ends_with('/') || !warn) return;
  for (const std::string part : {"variables", "assets"}) {
    std::error_code error;
    if (std::filesystem::is_empty(folder / part, error) || error ||
        (part == "variables" &&
         (model.source().checkpoint || model.source().is_frozen))) {
      continue;
    }
    warn(absl::StrCat(output == "-" ? "<stdout>" : output,
                      ": warning: a file does not hold the model's ", part,
                      "; --from ", folder.native(),
                      " gives them to a folder that is made from it"));
  }
}

}  // namespace

ModelKind KindFor(const std::filesystem::path& output) {
  if (!output.has_filename() || output.stem() == "saved_model")
    return ModelKind::kSavedModel;
  return output.extension() == ".meta" ? ModelKind::kMetaGraph
                                       : ModelKind::kGraphDef;
}

absl::Status CheckEntryFits(const EntryText& entry, const std::string& output) {
  if (KindFor(output) != ModelKind::kGraphDef || !entry.IsGiven())
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      "error: inputs and outputs make a signature, which only a SavedModel "
      "holds; end the output in '/', or cut a graph with `freeze`");
}

absl::Status Save(const Model& model, const std::string& output,
                  SaveOptions options) {
  WriteOptions& write = options.write;
  if (output.ends_with('/') && write.copy_from.empty())
    write.copy_from = model.source().folder;
  const ModelKind kind = KindFor(output);
  const absl::StatusOr<Model> packed =
      kind == ModelKind::kGraphDef ? model
                                   : Repackage(model, {.kind = kind,
                                                       .entry = options.entry,
                                                       .ops = options.ops,
                                                       .warn = write.warn});
  if (!packed.ok()) return packed.status();
  absl::Status written = WriteModel(*packed, output, write);
  if (written.ok()) WarnOfFilesLeftBehind(*packed, output, write.warn);
  return written;
}

}  // namespace graphlift::frontend
