// An output that appears whole or not at all.

#ifndef GRAPHLIFT_PROTO_FILES_OUTPUT_FILE_H_
#define GRAPHLIFT_PROTO_FILES_OUTPUT_FILE_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace graphlift {

// Writes beside the target and takes its place on `Commit`; without that, no
// trace is left. A symbolic link is followed. A pipe, a device and "-", which
// is standard output, are written directly.
class OutputFile {
 public:
  static absl::StatusOr<std::unique_ptr<OutputFile>> Open(
      const std::string& path);
  ~OutputFile();

  // Small writes are buffered and large ones are not copied. The first failure
  // is kept for `Flush` and `Commit`, and makes later writes do nothing.
  void Write(std::string_view bytes);

  absl::Status Flush();
  absl::Status Commit();
};

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_FILES_OUTPUT_FILE_H_
