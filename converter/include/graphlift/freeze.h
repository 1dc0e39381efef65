// Makes a model that needs no checkpoint. docs/freeze.md has the rules.

#ifndef GRAPHLIFT_FREEZE_H_
#define GRAPHLIFT_FREEZE_H_

#include <string>

#include "absl/status/statusor.h"
#include "graphlift/executor_options.h"
#include "graphlift/model.h"

namespace graphlift {

struct FreezeOptions {
  // By default the only signature, or "serving_default". It is always pruned.
  EntryOptions entry;
  // A prefix, or a folder whose `checkpoint` file names one. By default that of
  // the SavedModel or the .meta file that the model was read from.
  std::string checkpoint;
  // What to give. A GraphDef has no signature, no initializers and no assets.
  ModelKind kind = ModelKind::kGraphDef;
  // Definitions of custom ops.
  proto::OpList ops;
  WarningHandler warn;
};

// Chooses the entry, turns variables into constants, inlines calls and prunes.
// A SavedModel must have just one MetaGraph. The result shares its weights with
// the checkpoint, whose files may be replaced but not overwritten while it
// lives.
absl::StatusOr<Model> Freeze(const Model& model,
                             const FreezeOptions& options = {});

}  // namespace graphlift

#endif  // GRAPHLIFT_FREEZE_H_
