// `tf.IfRegion` and its like as the ops that call functions.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_REGIONS_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_REGIONS_H_

#include "absl/status/status.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphlift::executor {

bool HasRegionOps(mlir::ModuleOp module);

// Moves each region into a private function, with the values that it captures
// as further arguments. After a failure `module` is fit only to be destroyed.
absl::Status OutlineRegions(mlir::ModuleOp module);

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_REGIONS_H_
