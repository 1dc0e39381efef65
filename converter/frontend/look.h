// What `info` and `draw` show of a model.

#ifndef GRAPHLIFT_CONVERTER_FRONTEND_LOOK_H_
#define GRAPHLIFT_CONVERTER_FRONTEND_LOOK_H_

#include <string>

#include "absl/status/statusor.h"
#include "graphlift/inspect.h"

namespace graphlift::frontend {

struct InfoRequest {
  std::string signature;  // Empty for the whole model.
  bool infer_shapes = false;
  DescribeOptions describe;
};

absl::StatusOr<std::string> Describe(const Model& whole, InfoRequest request);

struct DrawRequest {
  // With neither, a SavedModel shows the layers of its default signature.
  std::string signature;
  bool main_graph = false;
  DrawOptions draw;
};

// Gives Graphviz DOT.
absl::StatusOr<std::string> Draw(const Model& model,
                                 const DrawRequest& request);

}  // namespace graphlift::frontend

#endif  // GRAPHLIFT_CONVERTER_FRONTEND_LOOK_H_
