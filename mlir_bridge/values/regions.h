// What it takes to move a region of any dialect into a function of its own.

#ifndef GRAPHLIFT_MLIR_BRIDGE_VALUES_REGIONS_H_
#define GRAPHLIFT_MLIR_BRIDGE_VALUES_REGIONS_H_

#include "absl/status/status.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/Operation.h"
#include "mlir/IR/Region.h"

namespace graphlift {

// Fails unless `op` has `count` regions, each one block that is not empty.
absl::Status CheckRegions(mlir::Operation* op, size_t count);

// The outer values that the regions read, each once, in the order of their use.
llvm::SmallVector<mlir::Value> CapturesOf(
    llvm::MutableArrayRef<mlir::Region> regions);

// Makes the ops in `region` read each of `inner` for the same of `outer`.
void ReplaceCaptures(mlir::Region& region, mlir::ValueRange outer,
                     mlir::ValueRange inner);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_VALUES_REGIONS_H_
