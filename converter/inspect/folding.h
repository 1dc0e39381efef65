// Gathers the nodes of a name scope into one box.

#ifndef GRAPHLIFT_CONVERTER_INSPECT_FOLDING_H_
#define GRAPHLIFT_CONVERTER_INSPECT_FOLDING_H_

#include <optional>
#include <string_view>
#include <vector>

#include "proto/view/graph_view.h"

namespace graphlift::inspect {

struct Box {
  // A node's name, a scope, or what the names of several scopes begin with.
  std::string_view name;
  bool is_prefix = false;
  std::vector<int> members;
};

struct Folding {
  std::vector<Box> boxes;
  std::vector<int> box_of;  // For each vertex; `kHidden` if it is in none.
  static constexpr int kHidden = -1;
};

// Folds the vertices that are `shown` as `DrawOptions::depth` says.
Folding Fold(const GraphView& graph, const std::vector<int>& shown,
             std::optional<int> depth);

// The same with a box for each layer, if those fit on a page: each of the
// scopes below the ones that the whole model lies in.
Folding FoldLayers(const GraphView& graph, const std::vector<int>& shown);

}  // namespace graphlift::inspect

#endif  // GRAPHLIFT_CONVERTER_INSPECT_FOLDING_H_
