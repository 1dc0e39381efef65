// The attributes of the op that a node becomes.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_OP_ATTRS_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_OP_ATTRS_H_

#include "absl/status/statusor.h"
#include "converter/executor/from_tfg/library.h"
#include "converter/executor/losses.h"

namespace graphlift::executor {

// The node's AttrValues with their defaults, its device and its callee. Those
// that types imply are still there.
absl::StatusOr<mlir::NamedAttrList> OpAttrsOf(mlir::Operation* node,
                                              Library& library, Losses& losses);

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_OP_ATTRS_H_
