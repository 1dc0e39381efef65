// Conversions between `tfg` and the `tf_saved_model` dialect, whose functions
// are those of the executor dialect. Each takes valid IR and builds a new
// module, which shares the weights.

#ifndef GRAPHLIFT_CONVERTER_SAVED_MODEL_SAVED_MODEL_H_
#define GRAPHLIFT_CONVERTER_SAVED_MODEL_SAVED_MODEL_H_

#include "absl/status/statusor.h"
#include "graphlift/executor_options.h"
#include "graphlift/model.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "mlir_bridge/graph/environment.h"

namespace graphlift::saved_model {

struct FromTfgOptions {
  const EntryOptions& entry;
  bool lift_variables;
  // Whether the types are those that the placeholders of the graph imply.
  bool has_inferred_shapes;
};

// Works on `module` in place, and leaves it fit only to be destroyed.
absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> FromTfg(
    mlir::ModuleOp module, const FromTfgOptions& options,
    const Environment& environment);

// Gives the module of a SavedModel, with its checkpoint. `ops` defines custom
// ops, beyond those that the module carries.
absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> ToTfg(
    mlir::ModuleOp module, const proto::OpList& ops,
    const WarningHandler& warn);

}  // namespace graphlift::saved_model

#endif  // GRAPHLIFT_CONVERTER_SAVED_MODEL_SAVED_MODEL_H_
