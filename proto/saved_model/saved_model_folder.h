// Writes a SavedModel with the files around its message.

#ifndef GRAPHLIFT_PROTO_SAVED_MODEL_SAVED_MODEL_FOLDER_H_
#define GRAPHLIFT_PROTO_SAVED_MODEL_SAVED_MODEL_FOLDER_H_

#include <string>

#include "absl/status/status.h"
#include "graphlift/model.h"
#include "graphlift/model_file.h"

namespace graphlift {

// A MetaGraph becomes a SavedModel that holds just that.
absl::Status WriteSavedModelFolder(const Model& model, const std::string& path,
                                   const WriteOptions& options);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_SAVED_MODEL_SAVED_MODEL_FOLDER_H_
