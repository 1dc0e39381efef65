// The body of a `func.func` as nodes, be it a graph of islands or plain ops.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_BODY_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_BODY_H_

#include "absl/status/statusor.h"
#include "converter/executor/to_tfg/module_state.h"
#include "converter/executor/to_tfg/node_namer.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace graphlift::executor {

// What a function returns, as values of `tfg`.
struct BodyResults {
  Values values;
  // The control tokens that its graph fetches.
  Values targets;
  // For plain ops, the control token of the last that has a side effect.
  mlir::Value last_effect;
};

// Adds the nodes to `nodes`. `arguments` stand for those of the function.
absl::StatusOr<BodyResults> ConvertBody(mlir::func::FuncOp function,
                                        mlir::ValueRange arguments,
                                        const ModuleState& module,
                                        NodeNamer& nodes);

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_BODY_H_
