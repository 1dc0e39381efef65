// Pairs the nodes of two graphs by what they compute and what uses them.

#ifndef GRAPHLIFT_CONVERTER_COMPARE_STRUCTURE_H_
#define GRAPHLIFT_CONVERTER_COMPARE_STRUCTURE_H_

#include <vector>

#include "absl/types/span.h"
#include "converter/compare/digest.h"
#include "converter/compare/pairing.h"
#include "proto/view/graph_view.h"

namespace graphlift::compare {

// What is known of a vertex by itself.
struct Traits {
  Digest op = 0;
  Digest label = 0;  // The op and its attributes.
  // What refers to it other than by an edge. It tells twins apart.
  Digest mentions = 0;
  // Whether its op is a function, whose results may have other names.
  bool is_call = false;
};

struct Structure {
  const GraphView& graph;
  std::vector<Traits> traits;  // For each vertex.
};

// Starts from `anchors`, and gives only whole pairs. It finds a match of all
// nodes if there is one, but for graphs so regular that no neighbourhood tells
// unlike nodes apart. Otherwise it pairs what lies around each change, and then
// the changed nodes. Each edge is sorted a fixed number of times.
std::vector<Pair> PairByStructure(const Structure& left, const Structure& right,
                                  absl::Span<const Pair> anchors);

}  // namespace graphlift::compare

#endif  // GRAPHLIFT_CONVERTER_COMPARE_STRUCTURE_H_
