// The bytes of a file, mapped where that is possible.

#ifndef GRAPHLIFT_PROTO_OS_INPUT_FILE_H_
#define GRAPHLIFT_PROTO_OS_INPUT_FILE_H_

#include <atomic>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/strings/cord.h"

namespace graphlift {

struct InputFile {
  std::string path;    // As messages name it; "<stdin>" for "-".
  std::string folder;  // The SavedModel folder around the file, if any.
  absl::Cord bytes;    // Always flat. Copies share it, and keep it alive.
  bool is_mapped = false;

  std::string_view view() const { return *bytes.TryFlat(); }

  // Lets the system take back the memory behind `range`, a part of `view()`.
  // The bytes stay readable. Does nothing unless the file is mapped.
  void ReleasePages(std::string_view range) const;
};

// If not, even a regular file is read to its end.
extern std::atomic<bool> may_map_files;

// Whether a stream that starts with these bytes may be too long for a protobuf.
using MayBeLong = bool (*)(std::string_view start);

// Maps a regular file. Anything else is read to its end, but only up to
// protobuf's limit unless `may_be_long` lifts that.
absl::StatusOr<InputFile> MapFile(const std::string& path,
                                  MayBeLong may_be_long = nullptr);
absl::StatusOr<InputFile> MapStandardInput(MayBeLong may_be_long = nullptr);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_OS_INPUT_FILE_H_
