// The `tf_executor`, `tf` and `tf_saved_model` dialects; see tf_executor.td.

#ifndef GRAPHLIFT_MLIR_BRIDGE_DIALECT_TF_EXECUTOR_H_
#define GRAPHLIFT_MLIR_BRIDGE_DIALECT_TF_EXECUTOR_H_

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"

// Generated declarations, which need the headers above.
#include "mlir_bridge/dialect/tf_dialect.h.inc"
#include "mlir_bridge/dialect/tf_executor_dialect.h.inc"
#include "mlir_bridge/dialect/tf_saved_model_dialect.h.inc"
#define GET_TYPEDEF_CLASSES
#include "mlir_bridge/dialect/tf_executor_types.h.inc"
#define GET_OP_CLASSES
#include "mlir_bridge/dialect/tf_executor_ops.h.inc"

namespace graphlift::tf_executor {

bool IsControl(mlir::Value value);

// The operands before the first control token, and those from it on.
mlir::OperandRange DataOperands(mlir::Operation* op);
mlir::OperandRange ControlOperands(mlir::Operation* op);

// The one op of an island that yields just that op's results, or else null.
mlir::Operation* WrappedOp(IslandOp island);

}  // namespace graphlift::tf_executor

#endif  // GRAPHLIFT_MLIR_BRIDGE_DIALECT_TF_EXECUTOR_H_
