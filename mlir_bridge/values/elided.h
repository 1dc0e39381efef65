// Tools print a large constant as a resource that has no data. Only a model
// that is written needs that data.

#ifndef GRAPHLIFT_MLIR_BRIDGE_VALUES_ELIDED_H_
#define GRAPHLIFT_MLIR_BRIDGE_VALUES_ELIDED_H_

#include "llvm/ADT/StringRef.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphlift {

// Starts the key that MLIR gives such a resource.
inline constexpr llvm::StringLiteral kElidedKey = "__elided__";

// Replaces each of them by a tensor that can be exported, with its type and
// shape and a mark in the place of values.
void MarkElided(mlir::ModuleOp module);

// The reverse, also after such a model has been imported again.
void RestoreElided(mlir::ModuleOp module);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_VALUES_ELIDED_H_
