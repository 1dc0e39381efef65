// Puts the nodes of a flat graph in the order that SSA needs.

#include <cstddef>
#include <utility>
#include <vector>

#include "converter/executor/from_tfg/flat_graph.h"
#include "llvm/ADT/STLExtras.h"
#include "proto/base/status.h"

namespace graphlift::executor {

absl::StatusOr<std::vector<int>> SortNodes(const FlatGraph& graph) {
  enum class State { kUnseen, kOpen, kDone };
  std::vector<State> states(graph.nodes.size(), State::kUnseen);
  std::vector<int> roots = graph.control_results;
  for (const Port result : graph.results) roots.push_back(result.node);
  std::vector<int> required;
  for (const auto [index, node] : llvm::enumerate(graph.nodes)) {
    if (!node.is_optional) required.push_back(static_cast<int>(index));
  }
  roots.insert(roots.begin(), required.begin(), required.end());

  std::vector<int> order;
  std::vector<std::pair<int, size_t>> path;  // A node, and its next edge.
  for (size_t i = 0; i < roots.size(); ++i) {
    if (states[roots[i]] == State::kUnseen) path.emplace_back(roots[i], 0);
    while (!path.empty()) {
      const int index = path.back().first;
      const size_t edge = path.back().second++;
      const FlatNode& node = graph.nodes[index];
      states[index] = State::kOpen;
      if (node.kind == FlatNode::Kind::kMissing) {
        if (node.name.empty())
          return Invalid("one of its results has no value");
        return Invalid("the node ", Quoted(node.name), " is read but missing",
                       "; in the main graph, --inputs can stand in for it");
      }
      if (edge == node.inputs.size() + node.controls.size()) {
        states[index] = State::kDone;
        if (node.kind == FlatNode::Kind::kOp) order.push_back(index);
        path.pop_back();
        continue;
      }
      const int next = edge < node.inputs.size()
                           ? node.inputs[edge].node
                           : node.controls[edge - node.inputs.size()];
      if (DialectOpName(graph.nodes[next]) == "NextIteration") {
        roots.push_back(next);
      } else if (states[next] == State::kUnseen) {
        path.emplace_back(next, 0);
      } else if (states[next] == State::kOpen) {
        return Invalid("node ", Quoted(node.name), ": it is on a cycle with ",
                       "no NextIteration, which the executor cannot run");
      }
    }
  }
  return order;
}

}  // namespace graphlift::executor
