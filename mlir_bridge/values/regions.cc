#include "mlir_bridge/values/regions.h"

#include "llvm/ADT/SetVector.h"
#include "mlir/IR/IRMapping.h"
#include "proto/base/status.h"

namespace graphlift {

absl::Status CheckRegions(mlir::Operation* op, size_t count) {
  if (op->getNumRegions() != count)
    return Invalid("it needs ", count, count == 1 ? " region" : " regions");
  for (mlir::Region& region : op->getRegions()) {
    if (!region.hasOneBlock() || region.front().empty())
      return Invalid("each of its regions must be one block with a terminator");
  }
  return absl::OkStatus();
}

llvm::SmallVector<mlir::Value> CapturesOf(
    llvm::MutableArrayRef<mlir::Region> regions) {
  llvm::SetVector<mlir::Value, llvm::SmallVector<mlir::Value>> captures;
  for (mlir::Region& region : regions) {
    region.walk([&](mlir::Operation* op) {
      for (mlir::Value value : op->getOperands()) {
        if (!region.isAncestor(value.getParentRegion())) captures.insert(value);
      }
    });
  }
  return captures.takeVector();
}

void ReplaceCaptures(mlir::Region& region, mlir::ValueRange outer,
                     mlir::ValueRange inner) {
  // A value's uses may be many, and most of them elsewhere.
  mlir::IRMapping values;
  values.map(outer, inner);
  region.walk([&](mlir::Operation* op) {
    for (mlir::OpOperand& use : op->getOpOperands())
      use.set(values.lookupOrDefault(use.get()));
  });
}

}  // namespace graphlift
