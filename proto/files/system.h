// Thin wrappers over the operating system.

#ifndef GRAPHLIFT_PROTO_FILES_SYSTEM_H_
#define GRAPHLIFT_PROTO_FILES_SYSTEM_H_

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/cord.h"

namespace graphlift {

// "`action`: No such file or directory", with the matching status code.
absl::Status SystemError(std::string_view action, int error = errno);

// Owns a file descriptor, or none if it is negative.
class FileDescriptor {
 public:
  explicit FileDescriptor(int number = -1) : number_(number) {}
  FileDescriptor(FileDescriptor&& other) noexcept
      : number_(std::exchange(other.number_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~FileDescriptor() { Close(); }

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

  // False, with `errno` set, if an earlier write turns out to have failed.
  bool Close();

 private:
  int number_;
};

// After a failed read or write, waits until it is worth repeating. `event` is
// POLLIN or POLLOUT. False if the failure is final.
bool AwaitRetry(int descriptor, int event);

// Bytes of unknown length. They grow without being copied and start on a page,
// as MLIR's bytecode reader needs.
class PageBuffer {
 public:
  PageBuffer() = default;
  PageBuffer(const PageBuffer&) = delete;
  PageBuffer& operator=(const PageBuffer&) = delete;
  ~PageBuffer();

  // Where `count` more bytes may be written; `Advance` takes them in.
  absl::StatusOr<char*> Reserve(size_t count);
  void Advance(size_t count) { size_ += count; }

  std::string_view view() const { return {data_, size_}; }
  absl::Cord ToFlatCord() &&;

 private:
  char* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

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

#endif  // GRAPHLIFT_PROTO_FILES_SYSTEM_H_
