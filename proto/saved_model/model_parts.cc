#include "proto/saved_model/model_parts.h"

#include <optional>
#include <string>
#include <system_error>

#include "proto/checkpoint/checkpoint_files.h"
#include "proto/containers/containers.h"
#include "proto/formats/open_input.h"
#include "proto/os/paths.h"

namespace graphlift {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> NamesIn(const fs::path& folder) {
  return ListFolder(folder).value_or(std::vector<fs::path>());
}

std::vector<fs::path> FilesOfCheckpoint(const fs::path& meta_graph) {
  const std::optional<std::string> prefix =
      CheckpointPrefixOf({.path = meta_graph});
  if (!prefix) return {};
  std::vector<fs::path> files = {IndexPath(*prefix)};
  for (const std::string& shard : ShardsOnDisk(*prefix))
    files.emplace_back(shard);
  return files;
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

bool DescribesUnfrozenModel(const fs::path& name) {
  return name == "variables" || name == "debug" || name == "keras_metadata.pb";
}

fs::path MainFileOf(const fs::path& input) {
  if (const std::optional<fs::path> message = FindSavedModelMessage(input))
    return *message;
  return Exists(input / "model.json") ? input / "model.json" : input;
}

std::vector<fs::path> CompanionsOf(const fs::path& input) {
  fs::path file = MainFileOf(input);
  if (std::vector<fs::path> files = FilesOfContainer(file); !files.empty())
    return files;
  if (std::error_code ignored;
      !DescribesMessage(file.filename()) && file.extension() != ".meta")
    file = fs::canonical(file, ignored);
  const bool is_saved_model =
      IsFolder(input) || DescribesMessage(file.filename());
  if (!is_saved_model) return FilesOfCheckpoint(file);
  const fs::path folder = IsFolder(input) ? input : FolderOf(file);
  std::vector<fs::path> files;
  for (const fs::path& name : NamesIn(folder)) {
    if (!IsSavedWithModel(name) && name != kFingerprintName &&
        name != "assets.extra")
      continue;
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
