// Converts the functions of a module, and lets the caller make its graph.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_TO_TFG_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_TO_TFG_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "converter/executor/to_tfg/module_state.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace graphlift::executor {

struct MainGraph {
  std::string_view holder;  // What the warnings call the result.
  mlir::StringAttr entry;   // Null unless one function becomes the graph.
  // The ops of the module that it is made from. All others must be functions.
  llvm::DenseSet<mlir::Operation*> sources;
  llvm::function_ref<absl::Status(const ModuleState&, mlir::Block&)> convert;
};

// `module` has no region ops.
absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> ConvertModule(
    mlir::ModuleOp module, const MainGraph& main, const proto::OpList& ops,
    const WarningHandler& warn);

// Fails unless all arguments and results are tensors of a DataType.
absl::Status CheckSignature(mlir::func::FuncOp function);

// Names the function and its place in a failure.
absl::Status AtFunction(const absl::Status& status,
                        mlir::func::FuncOp function);

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_TO_TFG_H_
