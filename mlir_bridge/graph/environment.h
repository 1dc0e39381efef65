// What a pass may need that the IR does not hold.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_ENVIRONMENT_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_ENVIRONMENT_H_

#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "graphlift/model.h"
#include "graphlift/proto/graph.pb.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphlift {

struct GraphVariables;

struct Environment {
  proto::OpList ops;   // Definitions beyond those that the IR carries.
  std::string folder;  // The SavedModel folder of the model, if it has one.
  WarningHandler warn;
  // Tells which keys of a checkpoint restore the variables of a graph module.
  // That is worked out on the exported graph, which this layer cannot make.
  std::function<absl::StatusOr<GraphVariables>(mlir::ModuleOp)> find_variables;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_ENVIRONMENT_H_
