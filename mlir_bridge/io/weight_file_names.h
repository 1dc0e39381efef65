// Where the weight file of an IR file lies.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_WEIGHT_FILE_NAMES_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_WEIGHT_FILE_NAMES_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace graphlift {

// The weight file to write for `ir_path`: beside the file that any link leads
// to, and named after that.
absl::StatusOr<std::filesystem::path> WeightFileFor(const std::string& ir_path);

// Where a new weight file waits while its text is put in place.
std::filesystem::path ParkingPlaceOf(const std::filesystem::path& weights);

// Where to look for the weight file `name`, in order: beside the file that
// `ir_path` leads to, and beside `ir_path` itself.
std::vector<std::filesystem::path> PlacesOfWeightFile(
    const std::string& name, const std::string& ir_path);

// What the IR file at `ir_path` says of its weight file, found without parsing
// it. Nothing if it is no regular file of MLIR text, or names no weight file.
struct WeightReference {
  std::string name;
  std::string id;
};
std::optional<WeightReference> FindWeightReference(const std::string& ir_path);

// Whether that reference leads to `weights`.
bool NeedsWeightFile(const std::string& ir_path,
                     const std::filesystem::path& weights);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_WEIGHT_FILE_NAMES_H_
