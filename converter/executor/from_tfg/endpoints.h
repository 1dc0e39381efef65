// What the nodes that stand for the arguments and results of `@main` say.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_ENDPOINTS_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_ENDPOINTS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "converter/executor/losses.h"
#include "mlir_bridge/graph/body.h"

namespace graphlift::executor {

struct Endpoints {
  std::vector<mlir::Operation*> arguments;
  std::vector<mlir::Operation*> results;
};

// The `_Arg` and `_Retval` nodes, each in the order of their `index`.
absl::StatusOr<Endpoints> FindEndpoints(Body body);

// The attributes of the argument or result that takes the place of `node`: the
// device of such a node or of a placeholder, and the own attributes of the
// first. It notes the others.
mlir::NamedAttrList EndpointAttrs(mlir::Operation* node, Losses& losses);

// `type`, with the shape that an `_Arg` states and the subtypes that any node
// does.
mlir::Type EndpointType(mlir::Operation* node, mlir::Type type);

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_ENDPOINTS_H_
