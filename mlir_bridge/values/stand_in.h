// Graphs have cycles, so an op may have to be built before its operands are.

#ifndef GRAPHLIFT_MLIR_BRIDGE_VALUES_STAND_IN_H_
#define GRAPHLIFT_MLIR_BRIDGE_VALUES_STAND_IN_H_

#include "mlir/IR/Block.h"
#include "mlir/IR/BuiltinTypes.h"

namespace graphlift {

// Owns a value to build ops with until their real operands exist.
class StandIn {
 public:
  explicit StandIn(mlir::MLIRContext* context)
      : value_(owner_.addArgument(mlir::NoneType::get(context),
                                  mlir::UnknownLoc::get(context))) {}
  // Uses are left only in IR that has been given up.
  ~StandIn() { value_.dropAllUses(); }

  mlir::Value value() const { return value_; }

 private:
  mlir::Block owner_;
  mlir::Value value_;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_VALUES_STAND_IN_H_
