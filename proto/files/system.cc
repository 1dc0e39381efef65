#include "proto/files/system.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "proto/status.h"

namespace graphlift {

namespace fs = std::filesystem;

absl::Status SystemError(std::string_view action, int error) {
  return absl::ErrnoToStatus(error, action);
}

bool FileDescriptor::Close() {
  return number_ < 0 || close(std::exchange(number_, -1)) == 0;
}

bool AwaitRetry(int descriptor, int event) {
  if (errno != EAGAIN) return errno == EINTR;
  pollfd request = {.fd = descriptor, .events = static_cast<short>(event)};
  return poll(&request, 1, /*timeout=*/-1) >= 0 || errno == EINTR;
}

PageBuffer::~PageBuffer() {
  if (data_ != nullptr) munmap(data_, capacity_);
}

absl::StatusOr<char*> PageBuffer::Reserve(size_t count) {
  if (capacity_ - size_ < count) {
    const size_t capacity = std::max(size_ + count, capacity_ + capacity_ / 4);
    void* data = data_ == nullptr
                     ? mmap(nullptr, capacity, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                     : mremap(data_, capacity_, capacity, MREMAP_MAYMOVE);
    if (data == MAP_FAILED) return SystemError("cannot hold it in memory");
    data_ = static_cast<char*>(data);
    capacity_ = capacity;
  }
  return data_ + size_;
}

absl::Cord PageBuffer::ToFlatCord() && {
  if (size_ == 0) return {};
  char* data = std::exchange(data_, nullptr);
  return absl::MakeCordFromExternal(
      {data, size_}, [data, capacity = capacity_] { munmap(data, capacity); });
}

bool Exists(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

bool IsFolder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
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
