#include "proto/checkpoint/checkpoint_files.h"

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <system_error>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "graphlift/proto/checkpoint.pb.h"
#include "proto/base/status.h"
#include "proto/formats/open_input.h"
#include "proto/formats/sniff.h"
#include "proto/formats/text_proto.h"
#include "proto/os/input_file.h"
#include "proto/os/paths.h"

namespace graphlift {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kIndexSuffix = ".index";
constexpr std::string_view kMetaSuffix = ".meta";
constexpr std::string_view kShardSuffix = ".data-#####-of-#####";

// `path` without an ending like `pattern`, in which "#" stands for a digit.
std::optional<std::string> WithoutEnding(std::string_view path,
                                         std::string_view pattern) {
  if (path.size() < pattern.size()) return std::nullopt;
  const size_t kept = path.size() - pattern.size();
  const auto matches = [](char actual, char wanted) {
    return wanted == '#' ? absl::ascii_isdigit(actual) : actual == wanted;
  };
  if (!std::ranges::equal(path.substr(kept), pattern, matches))
    return std::nullopt;
  return std::string(path.substr(0, kept));
}

bool IsTable(const std::string& path) {
  const absl::StatusOr<absl::Cord> bytes = MapCheckpointFile(path);
  return bytes.ok() && bytes->EndsWith(kTableMagic);
}

absl::StatusOr<std::string> FollowStateFile(const fs::path& file) {
  ASSIGN_OR_RETURN(const absl::Cord text, MapCheckpointFile(file));
  proto::CheckpointState state;
  RETURN_IF_ERROR(ParseTextProto(*text.TryFlat(), file.native(), {}, state));
  const std::string& named = state.model_checkpoint_path();
  // The file may have been written on Windows.
  const std::string last = named.substr(named.find_last_of("/\\") + 1);
  std::vector<fs::path> candidates = {file.parent_path() / named,
                                      file.parent_path() / last};
  // A folder that was copied means its own files, not those of the original.
  if (named.starts_with('/')) std::ranges::reverse(candidates);
  for (const fs::path& prefix : candidates) {
    if (!named.empty() && CheckpointExists(prefix)) return prefix.native();
  }
  return AtPlace(
      absl::NotFoundError(absl::StrCat("this names the checkpoint ",
                                       Quoted(named), ", which is missing")),
      file.native());
}

absl::StatusOr<std::string> FindInFolder(const fs::path& folder) {
  if (CheckpointExists(folder / kSavedModelPrefix)) {
    return (folder / kSavedModelPrefix).native();
  }
  if (Exists(folder / kStateFile) && !IsFolder(folder / kStateFile)) {
    return FollowStateFile(folder / kStateFile);
  }
  if (FindSavedModelMessage(folder)) {
    return absl::NotFoundError(
        absl::StrCat("this SavedModel has no ", IndexPath(kSavedModelPrefix)));
  }
  ASSIGN_OR_RETURN(const std::vector<fs::path> names, ListFolder(folder));
  std::vector<std::string> prefixes;
  for (const fs::path& name : names) {
    if (name.extension() == kIndexSuffix) prefixes.push_back(name.stem());
  }
  if (prefixes.empty()) {
    return absl::NotFoundError("this folder holds no checkpoint");
  }
  if (prefixes.size() > 1) {
    return Invalid("this folder holds ", prefixes.size(),
                   " checkpoints and no `checkpoint` file; name one, such as ",
                   Quoted(prefixes.back()));
  }
  return (folder / prefixes.front()).native();
}

absl::StatusOr<std::string> Find(const std::string& path) {
  if (Exists(IndexPath(path))) return path;
  if (IsFolder(path)) return FindInFolder(path);
  std::string prefix = path;
  for (const std::string_view ending :
       {kIndexSuffix, kMetaSuffix, kShardSuffix}) {
    prefix = WithoutEnding(path, ending).value_or(prefix);
  }
  if (CheckpointExists(prefix)) return prefix;
  const fs::path file = path;
  if (Exists(file) && file.filename() == kStateFile)
    return FollowStateFile(file);
  if (Exists(file) && file.stem() == "saved_model")
    return FindInFolder(FolderOf(file));
  return absl::NotFoundError(absl::StrCat(
      "no checkpoint is here: ", Quoted(IndexPath(prefix)), " is missing"));
}

}  // namespace

std::string IndexPath(std::string_view prefix) {
  return absl::StrCat(prefix, kIndexSuffix);
}

std::string ShardPath(std::string_view prefix, int shard, int shard_count) {
  return absl::StrFormat("%s.data-%05d-of-%05d", prefix, shard, shard_count);
}

std::vector<std::string> ShardsOnDisk(const std::string& prefix) {
  const std::string stem = fs::path(prefix).filename();
  std::vector<std::string> shards;
  for (const fs::path& name :
       ListFolder(FolderOf(prefix)).value_or(std::vector<fs::path>())) {
    if (WithoutEnding(name.native(), kShardSuffix) == stem)
      shards.push_back(prefix + name.native().substr(stem.size()));
  }
  return shards;
}

absl::StatusOr<absl::Cord> MapCheckpointFile(const std::string& path) {
  std::error_code ignored;
  if (fs::is_other(path, ignored)) {
    return AtPlace(Invalid("cannot read a pipe, socket or device"), path);
  }
  ASSIGN_OR_RETURN(const InputFile file, MapFile(path));
  return file.bytes;
}

bool IsV1Checkpoint(const std::string& prefix) {
  if (Exists(IndexPath(prefix))) return false;
  if (IsTable(prefix)) return true;
  // A state file names all the shards by this pattern.
  const fs::path stem =
      WithoutEnding(prefix, R"(-?????-of-#####)").value_or(prefix);
  const auto names = ListFolder(FolderOf(stem));
  return names.ok() && std::ranges::any_of(*names, [&](const fs::path& name) {
           return WithoutEnding(name.native(), "-#####-of-#####") ==
                      stem.filename().native() &&
                  IsTable(FolderOf(stem) / name);
         });
}

absl::Status RefuseV1Checkpoint() {
  return absl::UnimplementedError(
      "this is a V1 checkpoint, which is not supported; restore it in "
      "TensorFlow and save it again");
}

bool CheckpointExists(const std::string& prefix) {
  return Exists(IndexPath(prefix)) || IsV1Checkpoint(prefix);
}

absl::StatusOr<std::string> FindCheckpoint(const std::string& path) {
  absl::StatusOr<std::string> prefix = Find(path);
  RETURN_IF_ERROR(AtPlace(prefix.status(), path));
  return prefix;
}

std::optional<std::string> CheckpointPrefixOf(const ModelSource& source) {
  if (!source.folder.empty()) {
    return (fs::path(source.folder) / kSavedModelPrefix).native();
  }
  return WithoutEnding(absl::StripSuffix(source.path, ".gz"), kMetaSuffix);
}

}  // namespace graphlift
