// The files beside a SavedModel's message that it cannot be loaded without.

#ifndef GRAPHLIFT_PROTO_SAVED_MODEL_SIDE_FILES_H_
#define GRAPHLIFT_PROTO_SAVED_MODEL_SIDE_FILES_H_

#include <set>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "graphlift/model.h"

namespace graphlift {

// The `meta_graph_version` of a model that was put together from the
// `tf_saved_model` dialect. No folder is its original.
inline constexpr std::string_view kAssembledVersion = "tf_saved_model dialect";

struct SideFiles {
  bool has_variables = false;
  std::set<std::string> assets;  // As the model names them; not to be trusted.
  bool is_assembled = false;
};

// Reads the SavedModel's small fields only, and copies no weights.
absl::StatusOr<SideFiles> FindSideFiles(const Model& saved_model);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_SAVED_MODEL_SIDE_FILES_H_
