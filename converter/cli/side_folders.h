// The folders beside a SavedModel's message.

#ifndef GRAPHLIFT_CONVERTER_CLI_SIDE_FOLDERS_H_
#define GRAPHLIFT_CONVERTER_CLI_SIDE_FOLDERS_H_

#include <filesystem>
#include <optional>
#include <string_view>

namespace graphlift::cli {

// "variables" or "assets", unless both SavedModel folders have the same files
// there, byte for byte. A file that cannot be read is not the same.
std::optional<std::string_view> FindUnequalSideFolder(
    const std::filesystem::path& left, const std::filesystem::path& right);

}  // namespace graphlift::cli

#endif  // GRAPHLIFT_CONVERTER_CLI_SIDE_FOLDERS_H_
