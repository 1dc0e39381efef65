// An op may read a `VariableV2` though no type says so: the `_REF` is hidden
// from some ops, and an `Identity` passes the variable's own memory on.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_VARIABLE_READS_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_VARIABLE_READS_H_

#include "llvm/ADT/DenseMap.h"
#include "mlir/IR/Operation.h"
#include "mlir/IR/ValueRange.h"
#include "proto/ops/op_table.h"

namespace graphlift::executor {

// Knows the values of one `tfg` body whose contents an `Assign` may change.
class VariableReads {
 public:
  explicit VariableReads(const OpTable& ops) : ops_(ops) {}

  // Takes each node after its inputs, with the types that its results have in
  // the dialect.
  void AddNode(mlir::Operation* node, mlir::TypeRange types);
  void AddReference(mlir::Value value) { is_reference_[value] = true; }

  bool IsReference(mlir::Value value) const {
    return is_reference_.lookup(value);
  }
  // Whether it is a reference, or shares the memory of one.
  bool MayChange(mlir::Value value) const {
    return is_reference_.contains(value);
  }

 private:
  const OpTable& ops_;
  llvm::DenseMap<mlir::Value, bool> is_reference_;
};

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_VARIABLE_READS_H_
