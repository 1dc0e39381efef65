#include "proto/formats/open_input.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/formats/sniff.h"
#include "proto/formats/unpack.h"
#include "proto/os/paths.h"

namespace graphlift {
namespace {

namespace fs = std::filesystem;

// The first few entries of `folder` that may be what the user meant.
std::vector<std::string> ModelsWithin(const fs::path& folder) {
  std::vector<std::string> found;
  for (const fs::path& name :
       ListFolder(folder).value_or(std::vector<fs::path>())) {
    const fs::path extension = name.extension();
    if (FindSavedModelMessage(folder / name) ||
        name.native().starts_with("events.out.tfevents.") ||
        (!DescribeSideFile(name.native()) &&
         (extension == ".pb" || extension == ".pbtxt" ||
          extension == ".meta"))) {
      found.push_back(Quoted((folder / name).native()));
    }
    if (found.size() == 3) break;
  }
  return found;
}

absl::Status NoModelInFolder(const fs::path& folder) {
  if (Exists(folder / "saved_model.cpb")) {
    return TooLarge("the model, which is split in chunks in saved_model.cpb,");
  }
  const std::vector<std::string> found = ModelsWithin(folder);
  return Invalid("this folder holds no ", kBinaryMessageName, " or ",
                 kTextMessageName, ", so it is no SavedModel",
                 found.empty() ? "" : "; did you mean ",
                 absl::StrJoin(found, " or "), found.empty() ? "" : "?");
}

absl::StatusOr<InputFile> OpenPacked(const std::string& path) {
  if (path == "-") return MapStandardInput(MayExceedMessageLimit);
  fs::path file = path;
  if (IsFolder(file)) {
    std::optional<fs::path> message = FindSavedModelMessage(file);
    // That of a TensorFlow.js model.
    if (!message && Exists(file / "model.json")) message = file / "model.json";
    if (!message) return AtPlace(NoModelInFolder(file), path);
    file = *message;
  } else if (!Exists(file) && Exists(path + ".meta")) {
    return AtPlace(absl::NotFoundError(absl::StrCat(
                       "no such file; the graph of this checkpoint is in ",
                       Quoted(path + ".meta"))),
                   path);
  } else if (!Exists(file) && Exists(path + ".index")) {
    return AtPlace(absl::NotFoundError(
                       "no such file; this checkpoint holds variables but no "
                       "graph, so use a SavedModel's folder"),
                   path);
  }
  ASSIGN_OR_RETURN(InputFile input, MapFile(file, MayExceedMessageLimit));
  if (file.filename() == kBinaryMessageName ||
      file.filename() == kTextMessageName) {
    input.folder = FolderOf(file);
  }
  return input;
}

}  // namespace

absl::StatusOr<InputFile> OpenInput(const std::string& path) {
  ASSIGN_OR_RETURN(InputFile input, OpenPacked(path));
  RETURN_IF_ERROR(AtPlace(Unpack(input), input.path));
  return input;
}

std::optional<fs::path> FindSavedModelMessage(const fs::path& folder) {
  for (const std::string_view name : {kBinaryMessageName, kTextMessageName}) {
    if (Exists(folder / name)) return folder / name;
  }
  return std::nullopt;
}

}  // namespace graphlift
