// The shapes of a model's tensors, and the sizes of its layers. To work on IR,
// run the pass `infer-shapes`. docs/shapes.md says what is known and when.

#ifndef GRAPHLIFT_SHAPES_H_
#define GRAPHLIFT_SHAPES_H_

#include <vector>

#include "absl/status/statusor.h"
#include "graphlift/inspect.h"
#include "graphlift/model.h"

namespace graphlift {

struct ShapeOptions {
  // Definitions of custom ops, beyond those that the model carries.
  proto::OpList ops;
};

// The model with `_output_shapes` on each node. It shares the weights.
absl::StatusOr<Model> InferShapes(const Model& model,
                                  const ShapeOptions& options = {});

// For each graph, the layers of its default signature, or else of all that it
// has, in the order in which they run.
absl::StatusOr<std::vector<std::vector<Layer>>> MeasureLayers(
    const Model& model, const ShapeOptions& options = {});

}  // namespace graphlift

#endif  // GRAPHLIFT_SHAPES_H_
