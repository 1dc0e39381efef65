// An output that appears whole or not at all.

#ifndef GRAPHLIFT_PROTO_OS_OUTPUT_FILE_H_
#define GRAPHLIFT_PROTO_OS_OUTPUT_FILE_H_

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "proto/os/descriptor.h"
#include "proto/os/interrupts.h"

namespace graphlift {

// Writes beside the target and takes its place on `Commit`; without that, no
// trace is left, even by an interrupt. A symbolic link is followed. A pipe, a
// device and "-", which is standard output, are written directly.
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

  // Completes the file under `name`, in the target's folder, so that all that
  // is left for `Commit` is a rename. If that fails, the file stays there.
  absl::Status Park(const std::filesystem::path& name);

  // As messages name the output.
  const std::string& place() const { return place_; }

 private:
  explicit OutputFile(std::string place) : place_(std::move(place)) {}

  absl::Status Create(const std::string& path);
  absl::Status CreateBesideTarget();
  absl::Status CloseBesideTarget();
  absl::Status TakeTargetsPlace();
  void PrepareLargeWrite(std::string_view bytes);
  void WriteThrough(std::string_view bytes);

  std::string place_;
  FileDescriptor file_;
  std::filesystem::path target_;     // Empty if written directly.
  std::filesystem::path temporary_;  // Empty while the file has no name.
  std::optional<DeferredInterrupts> interrupts_;  // While it has one.
  bool is_parked_ = false;
  std::string buffer_;
  size_t written_ = 0;
  absl::Status status_;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_OS_OUTPUT_FILE_H_
