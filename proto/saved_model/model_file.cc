#include "graphlift/model_file.h"

#include <filesystem>
#include <optional>
#include <string>

#include "proto/base/status.h"
#include "proto/checkpoint/checkpoint_files.h"
#include "proto/checkpoint/write_checkpoint.h"
#include "proto/containers/containers.h"
#include "proto/formats/decode_model.h"
#include "proto/formats/encode_model.h"
#include "proto/formats/open_input.h"
#include "proto/os/input_file.h"
#include "proto/os/output_file.h"
#include "proto/os/paths.h"
#include "proto/saved_model/model_checkpoint.h"
#include "proto/saved_model/model_parts.h"
#include "proto/saved_model/saved_model_folder.h"

namespace graphlift {
namespace {

// For a file that was written where a folder was probably meant.
void WarnOfLoneMessage(const std::filesystem::path& path,
                       std::string_view place, const WriteOptions& options) {
  if (!options.warn) return;
  if (path.filename() == kBinaryMessageName &&
      Exists(FolderOf(path) / kFingerprintName)) {
    options.warn(FormatWarning(place,
                               "the fingerprint.pb beside it is of the earlier "
                               "file; remove it if the model has changed"));
  } else if (!options.copy_from.empty()) {
    options.warn(FormatWarning(
        place,
        "the option `copy_from` is not used, since a file gets the message "
        "alone; end the path in '/' to write a SavedModel folder"));
  }
}

void WarnOfMisnamedModel(const Model& model, const std::string& path,
                         const WarningHandler& warn) {
  if (!warn || !path.ends_with(".meta") ||
      model.kind() == ModelKind::kMetaGraph)
    return;
  warn(FormatWarning(path,
                     absl::StrCat("this is a ", ModelKindName(model.kind()),
                                  ", and TensorFlow expects a MetaGraph "
                                  "under that name; convert it")));
}

// Where the checkpoint of a model that is written to `path` goes, if anywhere.
absl::StatusOr<std::optional<std::string>> PlaceCheckpoint(
    const Model& model, const std::string& path, const WriteOptions& options) {
  if (model.source().checkpoint == nullptr) return std::nullopt;
  std::optional<std::string> prefix = CheckpointPrefixOf({.path = path});
  if (prefix) return prefix;
  const std::string place = path == "-" ? "<stdout>" : path;
  if (!options.allow_loss) {
    return AtPlace(
        Invalid("this file cannot hold the values of the variables; ",
                model.kind() == ModelKind::kGraphDef
                    ? "freeze the model"
                    : "write a folder or a .meta file, freeze the model",
                ", or leave them out with the option `allow_loss`"),
        place);
  }
  if (options.warn)
    options.warn(
        FormatWarning(place, "the values of the variables are left out"));
  return std::nullopt;
}

}  // namespace

absl::StatusOr<Model> ReadModel(const std::string& path,
                                const ReadOptions& options) {
  ASSIGN_OR_RETURN(const InputFile input, OpenInput(path));
  ASSIGN_OR_RETURN(const Model model, DecodeModelOrContainer(input, options));
  return ApplyReadOptions(model, options);
}

void SetFileAccess(FileAccess access) {
  may_map_files = access == FileAccess::kMap;
}

absl::Status WriteModel(const Model& model, const std::string& path,
                        const WriteOptions& options) {
  if (path.ends_with('/')) return WriteSavedModelFolder(model, path, options);
  if (path != "-" && IsFolder(path)) {
    return AtPlace(Invalid("this is a folder; name a file, or end the path in "
                           "'/' to write a SavedModel"),
                   path);
  }
  ASSIGN_OR_RETURN(const FileFormat format, ChooseFormat(path, options));
  ASSIGN_OR_RETURN(const auto prefix, PlaceCheckpoint(model, path, options));
  ASSIGN_OR_RETURN(const auto output, OutputFile::Open(path));
  RETURN_IF_ERROR(EncodeModel(model, format, options, *output));
  if (prefix) {
    ASSIGN_OR_RETURN(const auto tensors, model.source().checkpoint->ReadAll());
    RETURN_IF_ERROR(WriteCheckpoint(tensors, *prefix));
  }
  RETURN_IF_ERROR(output->Commit());
  WarnOfLoneMessage(path, output->place(), options);
  WarnOfMisnamedModel(model, path, options.warn);
  return absl::OkStatus();
}

absl::Status WriteFile(std::string_view bytes, const std::string& path) {
  ASSIGN_OR_RETURN(const auto output, OutputFile::Open(path));
  output->Write(bytes);
  return output->Commit();
}

absl::StatusOr<proto::OpList> ReadOpList(const std::string& path) {
  ASSIGN_OR_RETURN(const InputFile input, OpenInput(path));
  return DecodeOpList(input);
}

}  // namespace graphlift
