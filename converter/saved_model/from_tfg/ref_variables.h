// A global tensor is a resource, so the ops that took a `VariableV2` as a
// reference have to take a handle.

#ifndef GRAPHLIFT_CONVERTER_SAVED_MODEL_FROM_TFG_REF_VARIABLES_H_
#define GRAPHLIFT_CONVERTER_SAVED_MODEL_FROM_TFG_REF_VARIABLES_H_

#include "absl/status/status.h"
#include "converter/executor/losses.h"
#include "mlir_bridge/graph/graph.h"

namespace graphlift::saved_model {

// `handles` are arguments of `function` that have taken the place of
// references. Their types tell what they hold.
absl::Status ReplaceReferences(const Graph& graph, tfg::FuncOp function,
                               mlir::ValueRange handles,
                               executor::Losses& losses);

}  // namespace graphlift::saved_model

#endif  // GRAPHLIFT_CONVERTER_SAVED_MODEL_FROM_TFG_REF_VARIABLES_H_
