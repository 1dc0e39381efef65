// Conversions between `tfg` and TensorFlow's `tf` and `tf_executor` dialects.
// Each takes valid IR and builds a new module, which shares the weights.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_EXECUTOR_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_EXECUTOR_H_

#include "absl/status/statusor.h"
#include "graphlift/executor_options.h"
#include "graphlift/model.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace graphlift::executor {

struct FromTfgOptions {
  const EntryOptions& entry;
  const WarningHandler& warn;
  // Infers shapes from the arguments of `@main`, once it is cut out.
  bool infer_shapes = false;
};

// Works on `module` in place, and leaves it fit only to be destroyed.
absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> FromTfg(
    mlir::ModuleOp module, const FromTfgOptions& options);

// `ops` defines custom ops, beyond those that the module carries.
absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> ToTfg(
    mlir::ModuleOp module, EntryNodes entry, const proto::OpList& ops,
    const WarningHandler& warn);

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_EXECUTOR_H_
