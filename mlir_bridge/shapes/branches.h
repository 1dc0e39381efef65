// The functions that an `If` or a `Case` chooses from.

#ifndef GRAPHLIFT_MLIR_BRIDGE_SHAPES_BRANCHES_H_
#define GRAPHLIFT_MLIR_BRIDGE_SHAPES_BRANCHES_H_

#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/Operation.h"
#include "mlir_bridge/shapes/facts.h"

namespace graphlift::shapes {

bool HasBranches(mlir::Operation* node);

// Its func attributes, where `then` comes before `else`. One may be null.
llvm::SmallVector<mlir::Attribute> BranchesOf(mlir::Operation* node);

// The one that runs with such a first input, or null if that does not tell.
mlir::Attribute TakenBranch(mlir::Operation* node, const Facts& choice);

}  // namespace graphlift::shapes

#endif  // GRAPHLIFT_MLIR_BRIDGE_SHAPES_BRANCHES_H_
