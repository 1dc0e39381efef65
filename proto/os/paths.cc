#include "proto/os/paths.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/file.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "llvm/Support/FileSystem.h"
#include "proto/base/status.h"
#include "proto/os/descriptor.h"

namespace graphlift {

namespace fs = std::filesystem;

bool Exists(const fs::path& path) {
  return llvm::sys::fs::exists(path.native());
}

bool IsFolder(const fs::path& path) {
  return llvm::sys::fs::is_directory(path.native());
}

absl::StatusOr<std::vector<fs::path>> ListFolder(const fs::path& folder) {
  std::vector<fs::path> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    names.push_back(entry->path().filename());
  }
  if (error) return SystemError("cannot read", error.value());
  std::ranges::sort(names);
  return names;
}

std::vector<fs::path> FilesWithin(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator
           entry(folder, fs::directory_options::skip_permission_denied, error),
       end;
       !error && entry != end; entry.increment(error)) {
    if (std::error_code ignored; entry->is_regular_file(ignored))
      files.push_back(entry->path());
  }
  return files;
}

fs::path FolderOf(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

absl::StatusOr<fs::path> FollowLinks(fs::path path) {
  constexpr int kMostLinks = 40;  // As many as the kernel follows.
  for (int links = 0; links < kMostLinks; ++links) {
    std::error_code not_a_link;
    const fs::path next = fs::read_symlink(path, not_a_link);
    struct statfs folder;
    if (not_a_link || (statfs(FolderOf(path).c_str(), &folder) == 0 &&
                       folder.f_type == PROC_SUPER_MAGIC)) {
      return path;
    }
    path = path.parent_path() / (next.has_filename() ? next : FolderOf(next));
  }
  return SystemError("cannot write", ELOOP);
}

bool IsSameFile(const fs::path& one, const fs::path& other) {
  return llvm::sys::fs::equivalent(one.native(), other.native());
}

FileDescriptor LockFolder(const fs::path& folder) {
  constexpr int kMostWaits = 5000;
  constexpr useconds_t kWait = 2000;
  FileDescriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  for (int waits = 0; waits < kMostWaits; ++waits) {
    if (flock(lock.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
      break;
    usleep(kWait);
  }
  return lock;
}

bool Swap(const fs::path& one, const fs::path& other) {
  return renameat2(AT_FDCWD, one.c_str(), AT_FDCWD, other.c_str(),
                   RENAME_EXCHANGE) == 0;
}

absl::StatusOr<fs::path> CreateBeside(
    const fs::path& target, absl::FunctionRef<bool(const char*)> create) {
  for (int attempt = 0;; ++attempt) {
    fs::path path = target.parent_path() /
                    absl::StrCat(".graphlift-", getpid(), "-", attempt);
    if (create(path.c_str())) return path;
    const int error = errno;
    if (error == EEXIST) continue;
    if (error != EACCES) return SystemError("cannot write", error);
    // The target itself may well be writable.
    return SystemError(
        absl::StrCat("cannot write in ", Quoted(FolderOf(target).native())),
        error);
  }
}

}  // namespace graphlift
