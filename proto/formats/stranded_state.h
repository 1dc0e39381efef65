// The state of a graph that only its MetaGraph can fill.

#ifndef GRAPHLIFT_PROTO_FORMATS_STRANDED_STATE_H_
#define GRAPHLIFT_PROTO_FORMATS_STRANDED_STATE_H_

#include <string>
#include <string_view>
#include <vector>

namespace graphlift {

// The causes of warnings for taking the graph out of a serialized MetaGraph:
// one for its variables, and one for its tables. Copies no weights.
std::vector<std::string> DescribeStrandedState(std::string_view meta_graph);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_FORMATS_STRANDED_STATE_H_
