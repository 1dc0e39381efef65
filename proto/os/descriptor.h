// File descriptors, and the errors of system calls.

#ifndef GRAPHLIFT_PROTO_OS_DESCRIPTOR_H_
#define GRAPHLIFT_PROTO_OS_DESCRIPTOR_H_

#include <cerrno>
#include <string_view>
#include <utility>

#include "absl/status/status.h"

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

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_OS_DESCRIPTOR_H_
