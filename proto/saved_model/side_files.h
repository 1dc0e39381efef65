// The files beside a SavedModel's message that it cannot be loaded without.

#ifndef GRAPHLIFT_PROTO_SAVED_MODEL_SIDE_FILES_H_
#define GRAPHLIFT_PROTO_SAVED_MODEL_SIDE_FILES_H_

#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "graphlift/model.h"

namespace graphlift {

struct SideFiles {
  bool has_variables = false;
  std::set<std::string> assets;  // As the model names them; not to be trusted.
};

// Reads the SavedModel's small fields only, and copies no weights.
absl::StatusOr<SideFiles> FindSideFiles(const Model& saved_model);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_SAVED_MODEL_SIDE_FILES_H_
