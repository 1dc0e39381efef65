// Takes out of a MetaGraph what names nodes that have been removed.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_TRIM_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_TRIM_H_

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "graphlift/proto/model.pb.h"
#include "mlir_bridge/graph/report.h"
#include "proto/saved_model/meta_graph.h"

namespace graphlift {

// Names that a part of a MetaGraph needs as long as any of `triggers` stays.
struct Dependency {
  std::vector<std::string> triggers;
  std::vector<std::string> needs;
};

// A variable needs its initializer, a queue its runner, the inside of a
// control-flow context its pivots, and a part of a signature's sparse or
// composite input the other parts.
std::vector<Dependency> DependenciesOf(proto::MetaGraphDef& meta,
                                       std::vector<CollectionItem>& items);

// `is_gone` must be false for essential references.
void TrimMetaGraph(proto::MetaGraphDef& meta,
                   std::vector<CollectionItem>& items,
                   absl::FunctionRef<bool(const std::string&)> is_gone,
                   Report& report);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_TRIM_H_
