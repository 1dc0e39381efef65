// Takes the weights out of a converted module, so that it can be shared.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_SPLAT_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_SPLAT_H_

#include "mlir/IR/BuiltinOps.h"

namespace graphlift::executor {

// Replaces each `value` of numbers by a splat that does not depend on it. Small
// constants of int32 and int64 stay: they are axes, shapes and paddings,
// without which TensorFlow's verifier would refuse the module.
void SplatWeights(mlir::ModuleOp module);

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_SPLAT_H_
