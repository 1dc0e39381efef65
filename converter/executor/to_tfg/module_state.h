// What the conversions of all functions of a module share.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_MODULE_STATE_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_MODULE_STATE_H_

#include "converter/executor/losses.h"
#include "converter/executor/to_tfg/effects.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "proto/ops/op_table.h"

namespace graphlift::executor {

struct ModuleState {
  mlir::StringAttr entry;  // The name of the function that becomes the graph.
  const OpTable& ops;
  const Effects& effects;
  Losses& losses;
  // The new names of functions that are named like ops.
  const llvm::DenseMap<mlir::StringAttr, mlir::StringAttr>& renamed;
};

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_MODULE_STATE_H_
