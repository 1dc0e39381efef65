#include "proto/saved_model/model_parts.h"

#include <string>
#include <system_error>

#include "proto/formats/open_input.h"
#include "proto/os/paths.h"

namespace graphlift {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> NamesIn(const fs::path& folder) {
  return ListFolder(folder).value_or(std::vector<fs::path>());
}

}  // namespace

bool DescribesMessage(const fs::path& name) {
  return name == kBinaryMessageName || name == kTextMessageName ||
         name == kFingerprintName;
}

bool IsSavedWithModel(const fs::path& name) {
  return name == "variables" || name == "assets" || name == "debug" ||
         name == "keras_metadata.pb" || name == "tfhub_module.pb";
}

fs::path MainFileOf(const fs::path& input) {
  return FindSavedModelMessage(input).value_or(input);
}

std::vector<fs::path> CompanionsOf(const fs::path& input) {
  fs::path file = MainFileOf(input);
  if (std::error_code ignored;
      !DescribesMessage(file.filename()) && file.extension() != ".meta")
    file = fs::canonical(file, ignored);
  const bool is_saved_model =
      IsFolder(input) || DescribesMessage(file.filename());
  if (!is_saved_model && file.extension() != ".meta") return {};
  const fs::path folder = IsFolder(input) ? input : FolderOf(file);
  const std::string prefix = file.stem();
  std::vector<fs::path> files;
  for (const fs::path& name : NamesIn(folder)) {
    const bool belongs =
        is_saved_model ? IsSavedWithModel(name) || name == kFingerprintName ||
                             name == "assets.extra"
                       : name == prefix + ".index" ||
                             name.native().starts_with(prefix + ".data-");
    if (!belongs) continue;
    const std::vector<fs::path> within = FilesWithin(folder / name);
    files.push_back(folder / name);
    files.insert(files.end(), within.begin(), within.end());
  }
  return files;
}

std::vector<fs::path> FilesReplacedIn(const fs::path& folder,
                                      const fs::path& copy_from) {
  // No other folder that holds files is ever replaced.
  if (!FindSavedModelMessage(folder)) return {};
  if (IsSameFile(folder, DescribesMessage(copy_from.filename())
                             ? FolderOf(copy_from)
                             : copy_from))
    return {MainFileOf(folder), folder / kFingerprintName};
  return FilesWithin(folder);
}

}  // namespace graphlift
