// What TensorFlow's importer does to graphs in the style of TensorFlow 1.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_LEGACY_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_LEGACY_H_

#include <vector>

#include "absl/status/status.h"
#include "graphlift/executor_options.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir_bridge/graph/graph_edit.h"

namespace graphlift::executor {

// Fills in each empty `shared_name`, so that a resource stays the same though
// its node loses its name or is copied.
void NameResources(const Graph& graph);

// Replaces each `LegacyFedInput` that is one of `inputs` by a Placeholder.
absl::Status ConvertLegacyFedInputs(const std::vector<EntryInput>& inputs,
                                    GraphEdit& graph);

// Takes a converted module, and fails if it has `Switch`, `Merge` or their kin.
absl::Status CheckIsFunctional(mlir::ModuleOp module);

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_LEGACY_H_
