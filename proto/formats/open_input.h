// The bytes of what a user named, however they were stored.

#ifndef GRAPHLIFT_PROTO_FORMATS_OPEN_INPUT_H_
#define GRAPHLIFT_PROTO_FORMATS_OPEN_INPUT_H_

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "proto/os/input_file.h"

namespace graphlift {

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

#endif  // GRAPHLIFT_PROTO_FORMATS_OPEN_INPUT_H_
