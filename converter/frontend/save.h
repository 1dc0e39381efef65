// Writes a model in the container that the name of its output stands for.

#ifndef GRAPHLIFT_CONVERTER_FRONTEND_SAVE_H_
#define GRAPHLIFT_CONVERTER_FRONTEND_SAVE_H_

#include <filesystem>
#include <string>

#include "absl/status/status.h"
#include "converter/frontend/entry_text.h"
#include "graphlift/executor_options.h"
#include "graphlift/model_file.h"

namespace graphlift::frontend {

// That of any plain file is a GraphDef, though it may hold each kind.
ModelKind KindFor(const std::filesystem::path& output);

// Fails if `output` has no place for the signature that `entry` would make.
absl::Status CheckEntryFits(const EntryText& entry, const std::string& output);

struct SaveOptions {
  EntryOptions entry;  // As in `RepackageOptions`.
  proto::OpList ops;
  WriteOptions write;  // A folder is copied from the model's own by default.
};

absl::Status Save(const Model& model, const std::string& output,
                  SaveOptions options);

}  // namespace graphlift::frontend

#endif  // GRAPHLIFT_CONVERTER_FRONTEND_SAVE_H_
