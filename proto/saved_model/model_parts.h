// The files that a stored model consists of.

#ifndef GRAPHLIFT_PROTO_SAVED_MODEL_MODEL_PARTS_H_
#define GRAPHLIFT_PROTO_SAVED_MODEL_MODEL_PARTS_H_

#include <filesystem>
#include <string_view>
#include <vector>

namespace graphlift {

inline constexpr std::string_view kFingerprintName = "fingerprint.pb";

// Whether this entry of a SavedModel folder is the message, or its fingerprint.
bool DescribesMessage(const std::filesystem::path& name);

// What else saving a model writes. People fill "assets.extra" themselves.
bool IsSavedWithModel(const std::filesystem::path& name);

// Those of them that are of no use, or untrue, once a model is frozen.
bool DescribesUnfrozenModel(const std::filesystem::path& name);

// The file that is read for `input`, which may be a SavedModel folder.
std::filesystem::path MainFileOf(const std::filesystem::path& input);

// The other files of its SavedModel, or of a MetaGraph's checkpoint.
std::vector<std::filesystem::path> CompanionsOf(
    const std::filesystem::path& input);

// The files that are gone once a SavedModel has been written to `folder`.
std::vector<std::filesystem::path> FilesReplacedIn(
    const std::filesystem::path& folder,
    const std::filesystem::path& copy_from);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_SAVED_MODEL_MODEL_PARTS_H_
