// The ops that take a variable, other than calls, as ops that take its value.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_HANDLE_USES_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_HANDLE_USES_H_

#include "absl/status/status.h"
#include "mlir_bridge/passes/freeze/handles.h"

namespace graphlift::passes {

// One of the node's inputs is among `handles`, which gains the results that
// pass it on. The node may be replaced.
absl::Status RewriteUse(mlir::Operation* node, BodyEdit& nodes,
                        Handles& handles);

// Makes the attributes that give the types of these inputs or results say them.
void SetArgTypes(mlir::Operation* node, const ArgLayout& layout,
                 const llvm::SmallDenseMap<int64_t, mlir::TensorType>& types);

// Notes that the result is a handle, and gives it the value's type.
void PassOn(mlir::OpResult result, const Handle& handle, Handles& handles);

// Fails unless a Merge that gets a variable gets nothing but such variables.
absl::Status CheckMerge(mlir::Operation* merge, const Handles& handles);

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_HANDLE_USES_H_
