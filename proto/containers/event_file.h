// The graph in a TensorBoard event file.

#ifndef GRAPHLIFT_PROTO_CONTAINERS_EVENT_FILE_H_
#define GRAPHLIFT_PROTO_CONTAINERS_EVENT_FILE_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "graphlift/model_file.h"
#include "proto/os/input_file.h"

namespace graphlift {

bool IsEventFile(std::string_view bytes);

// Gives the last graph, as TensorBoard shows it, and shares its bytes.
absl::StatusOr<Model> DecodeEventFile(const InputFile& input,
                                      const ReadOptions& options);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_CONTAINERS_EVENT_FILE_H_
