// The files of other programs that hold a model: TensorFlow.js graph models and
// TensorBoard's event files.

#ifndef GRAPHLIFT_PROTO_CONTAINERS_CONTAINERS_H_
#define GRAPHLIFT_PROTO_CONTAINERS_CONTAINERS_H_

#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"
#include "graphlift/model_file.h"
#include "proto/os/input_file.h"

namespace graphlift {

// As `DecodeModel`. A container gives a GraphDef, unless `kind` asks for a
// MetaGraph.
absl::StatusOr<Model> DecodeModelOrContainer(const InputFile& input,
                                             const ReadOptions& options);

// If `file` is a container: itself, since no output is of its format, and the
// files that hold its weights.
std::vector<std::filesystem::path> FilesOfContainer(
    const std::filesystem::path& file);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_CONTAINERS_CONTAINERS_H_
