// Guesses where a graph is fed and fetched, since a GraphDef does not say.

#ifndef GRAPHLIFT_CONVERTER_INSPECT_ENDPOINTS_H_
#define GRAPHLIFT_CONVERTER_INSPECT_ENDPOINTS_H_

#include <string_view>
#include <vector>

#include "graphlift/proto/model.pb.h"
#include "proto/ops/op_table.h"
#include "proto/view/graph_view.h"

namespace graphlift::inspect {

// Vertices, the likeliest first.
struct Endpoints {
  std::vector<int> inputs;
  std::vector<int> outputs;
};

// Believes the signatures of `meta_graph`, where it has any.
Endpoints GuessEndpoints(const GraphView& graph,
                         const proto::MetaGraphDef& meta_graph,
                         const OpTable& ops);

// Adds the names of the tensors that make up `info`, which may be composite.
void AddTensorNames(const proto::TensorInfo& info,
                    std::vector<std::string_view>& names);

}  // namespace graphlift::inspect

#endif  // GRAPHLIFT_CONVERTER_INSPECT_ENDPOINTS_H_
