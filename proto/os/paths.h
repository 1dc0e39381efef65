// Folders, links and the names beside a file.

#ifndef GRAPHLIFT_PROTO_OS_PATHS_H_
#define GRAPHLIFT_PROTO_OS_PATHS_H_

#include <filesystem>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "proto/os/descriptor.h"

namespace graphlift {

// These follow links, and are false for what cannot be looked at.
bool Exists(const std::filesystem::path& path);
bool IsFolder(const std::filesystem::path& path);

// The names in `folder`, sorted.
absl::StatusOr<std::vector<std::filesystem::path>> ListFolder(
    const std::filesystem::path& folder);

// The regular files in `folder` and below it, and the links to such, as far as
// they can be listed.
std::vector<std::filesystem::path> FilesWithin(
    const std::filesystem::path& folder);

// The folder that holds `path`, which is "." for a bare name.
std::filesystem::path FolderOf(const std::filesystem::path& path);

// What `path` finally points to, whether or not that exists. Stops at a link
// that stands for an open file, such as the one behind /dev/stdout.
absl::StatusOr<std::filesystem::path> FollowLinks(std::filesystem::path path);

// Whether both lead to one entry, by any kind of link.
bool IsSameFile(const std::filesystem::path& one,
                const std::filesystem::path& other);

// Keeps other writers that ask for this folder waiting until the result is
// closed. Goes without where there are no locks, or after ten seconds, since
// the holder may be the program that started this one.
FileDescriptor LockFolder(const std::filesystem::path& folder);

// Exchanges two entries in one step. False, with `errno` set, if it cannot.
bool Swap(const std::filesystem::path& one, const std::filesystem::path& other);

// Calls `create` with hidden names beside `target` until one is free, and
// returns that. `create` returns false, with `errno` set, if it fails.
absl::StatusOr<std::filesystem::path> CreateBeside(
    const std::filesystem::path& target,
    absl::FunctionRef<bool(const char*)> create);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_OS_PATHS_H_
