// A checkpoint as the attribute `graphlift.variables` of the outermost module:
// a list with a dictionary for each key.

#ifndef GRAPHLIFT_MLIR_BRIDGE_VALUES_LIFTED_CHECKPOINT_H_
#define GRAPHLIFT_MLIR_BRIDGE_VALUES_LIFTED_CHECKPOINT_H_

#include <memory>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "graphlift/model.h"
#include "llvm/ADT/StringRef.h"
#include "mlir/IR/BuiltinOps.h"
#include "proto/checkpoint/checkpoint.h"

namespace graphlift {

// A checkpoint has one spelling of a value, so there is no hint. `blob_count`
// names the next blob.
absl::StatusOr<mlir::Attribute> LiftStoredValue(CheckpointTensor stored,
                                                int& blob_count,
                                                mlir::MLIRContext* context);

// Gives `module` what `model` carries, if anything. Large values share their
// bytes with the checkpoint.
absl::Status LiftCheckpoint(const Model& model, mlir::ModuleOp module);

// Null if the module has none. The result may outlive the context.
absl::StatusOr<std::shared_ptr<const Checkpoint>> LowerCheckpoint(
    mlir::ModuleOp module);

// For a module whose variables have become constants: removes the values, and
// leaves a hint that no checkpoint is to be copied for it.
void MarkFrozen(mlir::ModuleOp module);
bool IsMarkedFrozen(mlir::ModuleOp module);

// What to call an item of the list: its variable's name, or else its key.
llvm::StringRef LabelOfLiftedValue(mlir::Attribute item);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_VALUES_LIFTED_CHECKPOINT_H_
