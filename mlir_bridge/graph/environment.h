// What a pass may need that the IR does not hold.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_ENVIRONMENT_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_ENVIRONMENT_H_

#include <string>

#include "graphlift/model.h"
#include "graphlift/proto/graph.pb.h"

namespace graphlift {

struct Environment {
  proto::OpList ops;   // Definitions beyond those that the IR carries.
  std::string folder;  // The SavedModel folder of the model, if it has one.
  WarningHandler warn;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_ENVIRONMENT_H_
