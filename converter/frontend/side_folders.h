// The folders beside a SavedModel's message.

#ifndef GRAPHLIFT_CONVERTER_FRONTEND_SIDE_FOLDERS_H_
#define GRAPHLIFT_CONVERTER_FRONTEND_SIDE_FOLDERS_H_

#include <filesystem>
#include <string_view>

namespace graphlift::frontend {

// Whether both SavedModel folders have the same files in the folder `part`,
// byte for byte. A file that cannot be read is not the same.
bool HaveSameFiles(const std::filesystem::path& left,
                   const std::filesystem::path& right, std::string_view part);

}  // namespace graphlift::frontend

#endif  // GRAPHLIFT_CONVERTER_FRONTEND_SIDE_FOLDERS_H_
