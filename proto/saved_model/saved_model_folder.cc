#include "proto/saved_model/saved_model_folder.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "google/protobuf/arena.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/formats/decode_model.h"
#include "proto/formats/encode_model.h"
#include "proto/formats/model_message.h"
#include "proto/formats/open_input.h"
#include "proto/os/descriptor.h"
#include "proto/os/interrupts.h"
#include "proto/os/output_file.h"
#include "proto/os/paths.h"
#include "proto/os/staged_folder.h"
#include "proto/saved_model/folder_checkpoint.h"
#include "proto/saved_model/model_checkpoint.h"
#include "proto/saved_model/model_parts.h"
#include "proto/saved_model/side_files.h"

namespace graphlift {
namespace {

namespace fs = std::filesystem;

bool StaysInFolder(std::string_view name) {
  const fs::path path(name);
  return path.is_relative() && !absl::StrContains(name, '\0') &&
         std::ranges::find(path, fs::path("..")) == path.end();
}

absl::StatusOr<Model> AsSavedModel(const Model& model) {
  if (model.bytes().size() >= kMessageSizeLimit) return TooLarge("the model");
  if (model.kind() == ModelKind::kSavedModel) return model;
  if (model.kind() == ModelKind::kGraphDef) {
    return Invalid(
        "a GraphDef has no tags or signatures, so it cannot be a SavedModel "
        "folder; write it to a file");
  }
  proto::SavedModel header;
  header.set_saved_model_schema_version(1);
  absl::Cord bytes = MoveToCord(SerializeDeterministically(header));
  AppendField(proto::SavedModel::kMetaGraphsFieldNumber, model.bytes(), bytes);
  return Model(ModelKind::kSavedModel, std::move(bytes), model.source());
}

// Absolute, with no link and no separator at its end.
absl::StatusOr<fs::path> Resolve(fs::path path) {
  if (!path.has_filename()) path = path.parent_path();
  ASSIGN_OR_RETURN(path, FollowLinks(path));
  std::error_code error;
  path = fs::absolute(path, error);
  if (!error) path = fs::weakly_canonical(path, error);
  if (error) return SystemError("cannot find the folder", error.value());
  return path.has_filename() ? path : path.parent_path();
}

std::optional<std::string> CanonicalBytes(const Model& model) {
  google::protobuf::Arena arena;
  const auto message = ParseModel(model, arena);
  if (!message.ok()) return std::nullopt;
  return SerializeDeterministically(**message);
}

class FolderWriter {
 public:
  FolderWriter(const std::string& path, const WriteOptions& options)
      : path_(path),
        options_(options),
        encoding_(options.encoding.value_or(Encoding::kBinary)) {}

  absl::Status Write(const Model& model) {
    if (encoding_ == Encoding::kJson) {
      return Invalid("TensorFlow loads no JSON from a folder; write a file");
    }
    ASSIGN_OR_RETURN(model_, AsSavedModel(model));
    ASSIGN_OR_RETURN(target_, Resolve(path_));
    if (!options_.copy_from.empty()) RETURN_IF_ERROR(OpenSource());
    if (!options_.encoding && source_ == target_ &&
        FindSavedModelMessage(source_) == source_ / kTextMessageName) {
      encoding_ = Encoding::kText;
    }
    ASSIGN_OR_RETURN(const SideFiles needed, PlanCheckpoint());
    RETURN_IF_ERROR(CheckSideFiles(needed));
    const bool has_fingerprint =
        !is_frozen_ && !source_.empty() && Exists(source_ / kFingerprintName);
    const bool keeps_values =
        !is_frozen_ && (!checkpoint_ || checkpoint_->equals_source());
    keeps_fingerprint_ = has_fingerprint && keeps_values && EqualsSourceModel();
    // The fingerprint may be of the very bytes, down to the order of maps.
    if (keeps_fingerprint_) model_ = *source_model_;
    RETURN_IF_ERROR(source_ == target_ && keeps_values ? WriteInPlace()
                                                       : WriteAndSwap());
    if (has_fingerprint && !keeps_fingerprint_) {
      Warn("fingerprint.pb is left out, since the model has changed");
    }
    return absl::OkStatus();
  }

 private:
  void Warn(std::string_view cause) const {
    if (options_.warn) options_.warn(FormatWarning(path_, cause));
  }

  std::string_view MessageName() const {
    return encoding_ == Encoding::kText ? kTextMessageName : kBinaryMessageName;
  }

  absl::Status OpenSource() {
    fs::path folder = options_.copy_from;
    if (DescribesMessage(folder.filename())) folder = FolderOf(folder);
    RETURN_IF_ERROR(AtPlace(ListFolder(folder).status(), options_.copy_from));
    ASSIGN_OR_RETURN(source_, Resolve(folder));
    if (!FindSavedModelMessage(source_) && !IsFolder(source_ / "variables") &&
        !IsFolder(source_ / "assets")) {
      return AtPlace(Invalid("the option `copy_from` needs a SavedModel "
                             "folder, and this has no saved_model.pb, "
                             "variables or assets"),
                     options_.copy_from);
    }
    // The side files are of use even if the message beside them is not.
    if (const auto input = OpenInput(source_); input.ok()) {
      const auto model = DecodeModel(*input, {.kind = ModelKind::kSavedModel});
      if (model.ok()) source_model_ = *model;
    }
    return absl::OkStatus();
  }

  bool EqualsSourceModel() const {
    if (!source_model_ || source_model_->source().encoding != encoding_ ||
        source_model_->bytes().size() != model_.bytes().size()) {
      return false;
    }
    if (source_model_->bytes() == model_.bytes()) return true;
    const std::optional<std::string> bytes = CanonicalBytes(model_);
    return bytes && bytes == CanonicalBytes(*source_model_);
  }

  std::set<std::string> MissingFromSource(const SideFiles& files) const {
    std::set<std::string> missing;
    if (files.has_variables && !Exists(source_ / "variables/variables.index")) {
      missing.insert("variables/variables.index");
    }
    for (const std::string& asset : files.assets) {
      if (StaysInFolder(asset) && !Exists(source_ / "assets" / asset)) {
        missing.insert("assets/" + asset);
      }
    }
    return missing;
  }

  // Returns what is still needed from the source.
  absl::StatusOr<SideFiles> PlanCheckpoint() {
    ASSIGN_OR_RETURN(SideFiles needed, FindSideFiles(model_));
    is_assembled_ = needed.is_assembled;
    if (const auto& values = model_.source().checkpoint) {
      ASSIGN_OR_RETURN(checkpoint_, FolderCheckpoint::Plan(*values, source_));
      needed.has_variables = false;
    } else {
      // An edit may have given a frozen model a saver again.
      is_frozen_ =
          (model_.source().is_frozen || is_assembled_) && !needed.has_variables;
    }
    return needed;
  }

  bool IsCopied(const fs::path& name) const {
    if (DescribesMessage(name))
      return name == kFingerprintName && keeps_fingerprint_;
    if (is_frozen_ || (is_assembled_ && name != "variables"))
      return !DescribesUnfrozenModel(name);
    return !checkpoint_ || name != "variables";
  }

  absl::Status CheckSideFiles(const SideFiles& needed) const {
    if (source_.empty() && is_assembled_ && !needed.has_variables) {
      for (const std::string& asset : needed.assets) {
        Warn(absl::StrCat("the model needs ", Quoted("assets/" + asset),
                          ", which is left out; name the SavedModel folder "
                          "that has it with the option `copy_from`"));
      }
      return absl::OkStatus();
    }
    if (source_.empty()) {
      if (!needed.has_variables && needed.assets.empty()) {
        return absl::OkStatus();
      }
      return Invalid("this model needs its ",
                     needed.has_variables ? "variables" : "assets",
                     ", which are not in its message; name the SavedModel "
                     "folder that has them with the option `copy_from`, "
                     "or write a file");
    }
    for (const std::string& asset : needed.assets) {
      if (StaysInFolder(asset)) continue;
      Warn(absl::StrCat("the asset ", Quoted(asset),
                        " lies outside the model's folder and is not copied"));
    }
    // A copy may be as incomplete as its original, but no more so.
    const std::set<std::string> excused = MissingFromSource(
        source_model_ ? FindSideFiles(*source_model_).value_or(SideFiles())
                      : SideFiles());
    for (const std::string& file : MissingFromSource(needed)) {
      const std::string cause =
          absl::StrCat("the model needs ", Quoted(file), ", which is not in ",
                       Quoted(options_.copy_from));
      if (!excused.contains(file) &&
          !(is_assembled_ && file.starts_with("assets/")))
        return Invalid(cause);
      Warn(cause);
    }
    return absl::OkStatus();
  }

  // Whether `entry` of the target is its model's, or has a successor.
  bool IsSuperseded(const fs::path& entry) const {
    // Text beside a binary message is someone's working copy.
    if (entry == kTextMessageName && encoding_ != Encoding::kText) {
      return !Exists(target_ / kBinaryMessageName);
    }
    return DescribesMessage(entry) || IsSavedWithModel(*entry.begin()) ||
           (!source_.empty() && Exists(source_ / entry));
  }

  // `pending` are entries of the target.
  absl::Status CheckDeletable(std::vector<fs::path> pending) const {
    while (!pending.empty()) {
      const fs::path entry = std::move(pending.back());
      pending.pop_back();
      if (!IsSuperseded(entry)) {
        return Invalid("replacing this folder would delete ",
                       Quoted(entry.native()),
                       ", which was not saved with its model; move that away, "
                       "or name a new folder");
      }
      const fs::path path = target_ / entry;
      std::error_code ignored;
      if (fs::is_symlink(path, ignored)) continue;
      if (access(path.c_str(), W_OK) != 0) {
        const int error = errno;
        return SystemError("cannot replace " + Quoted(entry.native()), error);
      }
      if (!IsFolder(path)) continue;
      ASSIGN_OR_RETURN(const std::vector<fs::path> names, ListFolder(path));
      for (const fs::path& name : names) pending.push_back(entry / name);
    }
    return absl::OkStatus();
  }

  // Replacing a folder deletes it, with all that is in it.
  absl::Status CheckReplaceable() const {
    if (!Exists(target_)) return absl::OkStatus();
    if (!IsFolder(target_)) return Invalid("this is a file, not a folder");
    ASSIGN_OR_RETURN(std::vector<fs::path> names, ListFolder(target_));
    if (!names.empty() && !FindSavedModelMessage(target_)) {
      return Invalid(
          "this folder is not empty and is no SavedModel, so it is not "
          "replaced; name a new folder");
    }
    if (!source_.empty() && source_ != target_ && IsWithin(source_, target_)) {
      return Invalid("replacing this folder would delete the source, ",
                     Quoted(options_.copy_from), "; name a new folder");
    }
    // The user's shell would stay behind in the deleted one, and see nothing.
    if (std::error_code ignored; IsWithin(fs::current_path(ignored), target_)) {
      return Invalid(
          "replacing this folder would delete the working folder; run from "
          "outside it, or name a new folder");
    }
    // A swap would replace a read-only folder, and then fail to remove it.
    if (access(target_.c_str(), W_OK) != 0) return SystemError("cannot write");
    return CheckDeletable(std::move(names));
  }

  // Leaves the file to be committed.
  absl::StatusOr<std::unique_ptr<OutputFile>> WriteMessage(
      const fs::path& folder) const {
    ASSIGN_OR_RETURN(auto output,
                     OutputFile::Open(folder / MessageName(),
                                      absl::StrCat(path_, MessageName())));
    RETURN_IF_ERROR(
        EncodeModel(model_, {.encoding = encoding_}, options_, *output));
    return output;
  }

  absl::Status WriteAndSwap() const {
    RETURN_IF_ERROR(CheckReplaceable());
    ASSIGN_OR_RETURN(const auto staged, StagedFolder::Create(target_));
    ASSIGN_OR_RETURN(const auto message, WriteMessage(staged->path()));
    RETURN_IF_ERROR(message->Commit());
    if (!source_.empty()) {
      ASSIGN_OR_RETURN(const std::vector<fs::path> names, ListFolder(source_));
      for (const fs::path& name : names) {
        if (IsCopied(name)) RETURN_IF_ERROR(staged->Copy(source_, name));
      }
    }
    if (checkpoint_) RETURN_IF_ERROR(checkpoint_->Stage(*staged, path_));
    return staged->Commit();
  }

  // The variables stay where they are, and the folder loads at every moment.
  absl::Status WriteInPlace() const {
    if (keeps_fingerprint_) return absl::OkStatus();
    // In a download cache or a copy made of links, other models share the file.
    ASSIGN_OR_RETURN(const fs::path file, Resolve(target_ / MessageName()));
    if (!IsWithin(file, target_)) {
      return Invalid(MessageName(),
                     " is a link that leads out of this folder, so it is not "
                     "written; copy the folder with `cp -rL` and use the copy");
    }
    const fs::path earlier =
        FindSavedModelMessage(target_).value_or(MessageName()).filename();
    ASSIGN_OR_RETURN(const auto message, WriteMessage(target_));
    const DeferredInterrupts interrupts;
    RETURN_IF_ERROR(Remove(kFingerprintName));
    RETURN_IF_ERROR(message->Commit());
    if (earlier != MessageName()) return Remove(earlier.native());
    if (encoding_ == Encoding::kBinary && Exists(target_ / kTextMessageName)) {
      Warn(
          "saved_model.pbtxt is left as it was; only saved_model.pb is loaded");
    }
    return absl::OkStatus();
  }

  absl::Status Remove(std::string_view name) const {
    std::error_code error;
    fs::remove(target_ / name, error);
    return error ? SystemError(absl::StrCat("cannot remove ", name),
                               error.value())
                 : absl::OkStatus();
  }

  const std::string& path_;
  const WriteOptions& options_;
  Encoding encoding_;
  Model model_;
  fs::path target_;
  fs::path source_;  // Empty if there is nothing to copy from.
  std::optional<Model> source_model_;
  std::optional<FolderCheckpoint> checkpoint_;  // If the model carries one.
  bool is_frozen_ = false;
  bool is_assembled_ = false;
  bool keeps_fingerprint_ = false;
};

}  // namespace

absl::Status WriteSavedModelFolder(const Model& model, const std::string& path,
                                   const WriteOptions& options) {
  return AtPlace(FolderWriter(path, options).Write(model), path);
}

}  // namespace graphlift
