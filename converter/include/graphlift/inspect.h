// What a model holds, in words and as a picture. Nothing here needs MLIR, and
// an incomplete graph is described as it is.

#ifndef GRAPHLIFT_INSPECT_H_
#define GRAPHLIFT_INSPECT_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "graphlift/model.h"

namespace graphlift {

struct DescribeOptions {
  // One JSON object with every list in full, instead of text for a person.
  bool json = false;
  // Definitions of custom ops. They give outputs their types.
  proto::OpList ops;
  WarningHandler warn;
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
  // Draws only the nodes within `radius` edges of this one.
  std::string around;
  int radius = 2;
  // Draws this function instead of the main graph.
  std::string function;
  WarningHandler warn;
  // Definitions of custom ops. They tell which output an edge comes from.
  proto::OpList ops;
};

// Gives Graphviz DOT. A SavedModel must have just one MetaGraph.
absl::StatusOr<std::string> DrawModel(const Model& model,
                                      const DrawOptions& options = {});

}  // namespace graphlift

#endif  // GRAPHLIFT_INSPECT_H_
