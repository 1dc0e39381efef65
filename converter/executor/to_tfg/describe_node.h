// The node that one op of `tf`, `tf_executor` or `func` stands for.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_DESCRIBE_NODE_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_DESCRIBE_NODE_H_

#include "absl/status/statusor.h"
#include "converter/executor/to_tfg/module_state.h"
#include "converter/executor/to_tfg/node_namer.h"

namespace graphlift::executor {

// Fills in all but the inputs. A NextIteration is described by its sink.
absl::StatusOr<NodeSpec> DescribeNode(mlir::Operation* op,
                                      const ModuleState& module);

// Fails unless `type` is a tensor of a DataType.
absl::Status CheckTensorType(mlir::Type type);

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_DESCRIBE_NODE_H_
