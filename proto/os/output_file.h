// An output that appears whole or not at all.

#ifndef GRAPHLIFT_PROTO_OS_OUTPUT_FILE_H_
#define GRAPHLIFT_PROTO_OS_OUTPUT_FILE_H_

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "proto/os/descriptor.h"

namespace graphlift {

// Writes beside the target and takes its place on `Commit`; without that, no
// trace is left. A symbolic link is followed. A pipe, a device and "-", which
// is standard output, are written directly.
class OutputFile {
 public:
  static absl::StatusOr<std::unique_ptr<OutputFile>> Open(
      const std::string& path);
  // For a file that will be moved: messages name `place` instead.
  static absl::StatusOr<std::unique_ptr<OutputFile>> Open(
      const std::string& path, std::string place);
  ~OutputFile();

  // Small writes are buffered and large ones are not copied. The first failure
  // is kept for `Flush` and `Commit`, and makes later writes do nothing.
  void Write(std::string_view bytes);

  absl::Status Flush();
  absl::Status Commit();

  // As messages name the output.
  const std::string& place() const { return place_; }

 private:
  explicit OutputFile(std::string place) : place_(std::move(place)) {}

  absl::Status Create(const std::string& path);
  absl::Status CreateBesideTarget();
  absl::Status TakeTargetsPlace();
  void PrepareLargeWrite(std::string_view bytes);
  void WriteThrough(std::string_view bytes);

  std::string place_;
  FileDescriptor file_;
  std::filesystem::path target_;     // Empty if written directly.
  std::filesystem::path temporary_;  // Empty while the file has no name.
  std::string buffer_;
  size_t written_ = 0;
  absl::Status status_;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_OS_OUTPUT_FILE_H_
