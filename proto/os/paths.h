// Folders, links and the names beside a file.

#ifndef GRAPHLIFT_PROTO_OS_PATHS_H_
#define GRAPHLIFT_PROTO_OS_PATHS_H_

#include <filesystem>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

namespace graphlift {

// These follow links, and are false for what cannot be looked at.
bool Exists(const std::filesystem::path& path);
bool IsFolder(const std::filesystem::path& path);

// The names in `folder`, sorted.
absl::StatusOr<std::vector<std::filesystem::path>> ListFolder(
    const std::filesystem::path& folder);

// The folder that holds `path`, which is "." for a bare name.
std::filesystem::path FolderOf(const std::filesystem::path& path);

// What `path` finally points to, whether or not that exists. Stops at a link
// that stands for an open file, such as the one behind /dev/stdout.
absl::StatusOr<std::filesystem::path> FollowLinks(std::filesystem::path path);

// Exchanges two entries in one step. False, with `errno` set, if it cannot.
bool Swap(const std::filesystem::path& one, const std::filesystem::path& other);

// Calls `create` with hidden names beside `target` until one is free, and
// returns that. `create` returns false, with `errno` set, if it fails.
absl::StatusOr<std::filesystem::path> CreateBeside(
    const std::filesystem::path& target,
    absl::FunctionRef<bool(const char*)> create);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_OS_PATHS_H_
