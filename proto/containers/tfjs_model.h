// A TensorFlow.js graph model: `model.json`, and the shards beside it.

#ifndef GRAPHLIFT_PROTO_CONTAINERS_TFJS_MODEL_H_
#define GRAPHLIFT_PROTO_CONTAINERS_TFJS_MODEL_H_

#include <filesystem>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "graphlift/model_file.h"
#include "proto/os/input_file.h"

namespace graphlift {

// Also true of a layers model, which `DecodeTfjsModel` refuses by that name.
bool IsTfjsModel(std::string_view bytes);

// Gives the graph with its weights in its constants. As a MetaGraph, it has
// the model's signature too.
absl::StatusOr<Model> DecodeTfjsModel(const InputFile& input,
                                      const ReadOptions& options);

// As far as the manifest can be read.
std::vector<std::filesystem::path> ShardsOfTfjsModel(const InputFile& input);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_CONTAINERS_TFJS_MODEL_H_
