// Which ops and functions have side effects, and so must keep their order.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_EFFECTS_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_EFFECTS_H_

#include "llvm/ADT/DenseSet.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir_bridge/graph/calls.h"
#include "proto/ops/op_table.h"

namespace graphlift::executor {

// What is unknown, be it an op or a function, is taken to have effects.
class Effects {
 public:
  Effects(mlir::ModuleOp module, const OpTable& ops);

  // Takes an op of `tf` or a `func.call`.
  bool OfOp(mlir::Operation* op) const;
  bool OfFunction(mlir::StringAttr name) const {
    return !defined_.contains(name) || impure_.HasReached(name);
  }
  // Whether an op in `body`, however deep, may change a reference.
  bool MayAssign(mlir::Block& body) const;

 private:
  // Without regard to the functions that it calls.
  bool OfOpItself(mlir::Operation* op) const;

  const OpTable& ops_;
  llvm::DenseSet<mlir::StringAttr> defined_;
  CallGraph impure_;  // Its links lead from a callee to its callers.
};

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_EFFECTS_H_
