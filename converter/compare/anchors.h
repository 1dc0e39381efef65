// The nodes that something outside a graph holds in place.

#ifndef GRAPHLIFT_CONVERTER_COMPARE_ANCHORS_H_
#define GRAPHLIFT_CONVERTER_COMPARE_ANCHORS_H_

#include <vector>

#include "converter/compare/pairing.h"
#include "converter/compare/structure.h"
#include "graphlift/proto/model.pb.h"

namespace graphlift::compare {

// Each gives the pairs that need no search, and adds to the `mentions`.

// Those of one key of a signature, and those that a user knows by name: if both
// graphs have the same names for their inputs, or their outputs, those count.
std::vector<Pair> AnchorGraphs(Structure& left, proto::MetaGraphDef& left_meta,
                               Structure& right,
                               proto::MetaGraphDef& right_meta);

// Arguments and results, by their positions.
std::vector<Pair> AnchorFunctions(Structure& left, Structure& right);

}  // namespace graphlift::compare

#endif  // GRAPHLIFT_CONVERTER_COMPARE_ANCHORS_H_
