// What a model holds, in words and as a picture. Nothing here needs MLIR, and
// an incomplete graph is described as it is.

#ifndef GRAPHLIFT_INSPECT_H_
#define GRAPHLIFT_INSPECT_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "graphlift/model.h"

namespace graphlift {

// The nodes of one name scope that use weights or multiply matrices.
struct Layer {
  std::string name;
  std::vector<std::string> ops;  // Of those nodes, each once.
  // Of the scope's last tensor.
  proto::DataType dtype = proto::DT_INVALID;
  proto::TensorShapeProto shape;
  // These are empty if a size is not known. An unknown batch counts as 1.
  std::optional<int64_t> parameters;
  std::optional<int64_t> multiply_adds;
};

struct DescribeOptions {
  // One JSON object with every list in full, instead of text for a person.
  bool json = false;
  // Definitions of custom ops. They give outputs their types.
  proto::OpList ops;
  WarningHandler warn;
  // Also lists these, for each graph. `MeasureLayers` gives them.
  std::vector<std::vector<Layer>> layers;
};

// Gives the kind and encoding, versions, tags, signatures, likely inputs and
// outputs, op counts, custom ops, functions, weights and dangling references,
// and the keys of the checkpoint that the model carries or has beside it. One
// that cannot be read is left out with a warning.
absl::StatusOr<std::string> DescribeModel(const Model& model,
                                          const DescribeOptions& options = {});

struct DrawOptions {
  // Folds name scopes below this many levels into boxes; 0 folds nothing. The
  // default is what fits on a page.
  std::optional<int> depth;
  // Draws only the nodes within `radius` edges of this one, which is looked for
  // in the functions too.
  std::string around;
  int radius = 2;
  // Draws this function instead of the main graph.
  std::string function;
  WarningHandler warn;
  // Definitions of custom ops. They tell which output an edge comes from.
  proto::OpList ops;
  // Shows the `_output_shapes` of each node, and of what leaves each scope.
  bool shapes = false;
  // By default, gives each layer one box even where all nodes fit on a page.
  bool layers = false;
};

// Gives Graphviz DOT. A SavedModel must have just one MetaGraph.
absl::StatusOr<std::string> DrawModel(const Model& model,
                                      const DrawOptions& options = {});

}  // namespace graphlift

#endif  // GRAPHLIFT_INSPECT_H_
