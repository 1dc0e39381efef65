// The variable nodes that stand for a weight which another node stands for.

#ifndef GRAPHLIFT_CONVERTER_INSPECT_DUPLICATE_VARIABLES_H_
#define GRAPHLIFT_CONVERTER_INSPECT_DUPLICATE_VARIABLES_H_

#include "absl/container/flat_hash_map.h"
#include "graphlift/proto/graph.pb.h"
#include "proto/view/graph_view.h"

namespace graphlift::inspect {

// These are the later nodes of one `shared_name`, and two of the three nodes
// that Keras 3 exports for a weight: a copy that only the saver uses, and a
// namesake that nothing uses. A copy comes with its original, and any other
// with null.
using DuplicateVariables =
    absl::flat_hash_map<const proto::NodeDef*, const proto::NodeDef*>;
DuplicateVariables FindDuplicateVariables(const GraphView& graph);

}  // namespace graphlift::inspect

#endif  // GRAPHLIFT_CONVERTER_INSPECT_DUPLICATE_VARIABLES_H_
