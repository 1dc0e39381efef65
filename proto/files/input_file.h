// The bytes of an input, however it was stored.

#ifndef GRAPHLIFT_PROTO_FILES_INPUT_FILE_H_
#define GRAPHLIFT_PROTO_FILES_INPUT_FILE_H_

#include <filesystem>
#include <optional>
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

// Maps a regular file, and reads anything else, as it is.
absl::StatusOr<InputFile> MapFile(const std::string& path);

// Opens what a user named: finds the message in a SavedModel folder, takes "-"
// as standard input, unzips gzip, and makes UTF-16 or a byte-order mark plain
// UTF-8.
absl::StatusOr<InputFile> OpenInput(const std::string& path);

inline constexpr std::string_view kBinaryMessageName = "saved_model.pb";
inline constexpr std::string_view kTextMessageName = "saved_model.pbtxt";

// The one of those two in `folder` that TensorFlow would load.
std::optional<std::filesystem::path> FindSavedModelMessage(
    const std::filesystem::path& folder);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_FILES_INPUT_FILE_H_
