// Builds a `func.func` that holds one `tf_executor.graph`.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_ISLANDS_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_ISLANDS_H_

#include "absl/status/statusor.h"
#include "converter/executor/from_tfg/library.h"
#include "converter/executor/losses.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace graphlift::executor {

struct FunctionSource {
  // Concrete, with its results spelled out and their types stated.
  tfg::FuncOp function;
  llvm::StringRef name;
  // Leaves out the nodes that its `return` does not need.
  bool is_pruned = false;
};

// Appends the function to `module`. Neither it nor its arguments have
// attributes yet.
absl::StatusOr<mlir::func::FuncOp> BuildFunction(FunctionSource source,
                                                 mlir::ModuleOp module,
                                                 Library& library,
                                                 Losses& losses);

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_ISLANDS_H_
