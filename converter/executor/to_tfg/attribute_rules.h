// The rules by which TensorFlow's exporter reads the attributes of the `tf`
// dialect. They rewrite attributes into those of `tfg`, which has no such
// rules.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_ATTRIBUTE_RULES_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_ATTRIBUTE_RULES_H_

#include "absl/status/statusor.h"
#include "mlir/IR/OperationSupport.h"

namespace graphlift::executor {

// Keys `attrs` as their AttrValues are: names lose the prefix "tf.", a symbol
// becomes a func, `f.key` moves into the func `f`, and mangled strings become
// the values that they spell.
absl::StatusOr<mlir::NamedAttrList> ToAttrValues(
    llvm::ArrayRef<mlir::NamedAttribute> attrs);

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_ATTRIBUTE_RULES_H_
