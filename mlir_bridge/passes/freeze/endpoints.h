// The inputs and outputs of an entry, before they are nodes of their own.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_ENDPOINTS_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_ENDPOINTS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "mlir_bridge/graph/body_edit.h"
#include "mlir_bridge/passes/freeze/captures.h"
#include "mlir_bridge/passes/freeze/object_graph.h"

namespace graphlift::passes {

struct Endpoint {
  // The name that its node should have. Empty to keep the tensor's own.
  std::string key;
  // The tensor in the graph. An output may also be an op.
  std::string tensor;
  // What the signature or the user says of it.
  proto::DataType dtype = proto::DT_INVALID;
  std::optional<proto::TensorShapeProto> shape;
  // Where the signature names it.
  std::string* mention = nullptr;
  // Where it is among the arguments or the results, or in the signature.
  NestPath path = {};
};

struct Endpoints {
  std::vector<Endpoint> inputs;
  std::vector<Endpoint> outputs;
};

// In the order of their keys. They refer to `signature`.
Endpoints EndpointsOf(proto::SignatureDef& signature);

// Adds a call of the function to the main graph, with a placeholder for each
// argument but those that it captures. `function` is a name in the library, or
// a path in the object graph. If one of the latter has no results, its output
// is the call itself.
absl::StatusOr<Endpoints> AddCall(const std::string& function,
                                  Captures& captures, BodyEdit& nodes);

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_ENDPOINTS_H_
