#include "mlir_bridge/graph/walk.h"

#include <cstddef>
#include <cstdint>
#include <queue>

namespace graphlift {
namespace {

// For each node, by its position, the positions of the nodes that use it.
using Consumers = std::vector<llvm::SmallVector<int, 2>>;

constexpr int kIgnoredEdge = -1;

bool ClosesLoop(mlir::Operation* source, mlir::Operation* consumer) {
  return DataflowOf(source) == Dataflow::kNextIteration &&
         DataflowOf(consumer) == Dataflow::kMerge;
}

Consumers FindConsumers(const std::vector<mlir::Operation*>& nodes) {
  llvm::DenseMap<mlir::Operation*, int> positions;
  for (const auto [i, node] : llvm::enumerate(nodes)) positions[node] = i;
  Consumers consumers(nodes.size());
  for (const auto [i, node] : llvm::enumerate(nodes)) {
    for (const mlir::Value operand : node->getOperands()) {
      const auto source = positions.find(SourceOf(operand).node);
      if (source != positions.end() && !ClosesLoop(source->first, node))
        consumers[source->second].push_back(i);
    }
  }
  return consumers;
}

// Marks the edges that lead a depth-first search back onto its own path, and
// gives the nodes that they lead to.
std::vector<int> BreakCycles(Consumers& consumers) {
  enum class State : uint8_t { kNew, kOnPath, kDone };
  std::vector<State> states(consumers.size(), State::kNew);
  std::vector<std::pair<int, size_t>> path;  // A node, and its next edge.
  std::vector<int> entries;
  const auto enter = [&](int node) {
    if (states[node] != State::kNew) return;
    states[node] = State::kOnPath;
    path.emplace_back(node, 0);
  };
  for (size_t start = 0; start < consumers.size(); ++start) {
    for (enter(start); !path.empty();) {
      auto& [node, edge] = path.back();
      if (edge == consumers[node].size()) {
        states[node] = State::kDone;
        path.pop_back();
      } else if (int& next = consumers[node][edge++];
                 states[next] == State::kOnPath) {
        entries.push_back(std::exchange(next, kIgnoredEdge));
      } else {
        enter(next);
      }
    }
  }
  return entries;
}

std::vector<int> Schedule(const Consumers& consumers) {
  std::vector<int> waiting(consumers.size());
  for (const auto& edges : consumers) {
    for (const int next : edges) {
      if (next != kIgnoredEdge) ++waiting[next];
    }
  }
  std::priority_queue<int, std::vector<int>, std::greater<>> ready;
  for (const auto [node, count] : llvm::enumerate(waiting)) {
    if (count == 0) ready.push(node);
  }
  std::vector<int> order;
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (const int next : consumers[order.back()]) {
      if (next != kIgnoredEdge && --waiting[next] == 0) ready.push(next);
    }
  }
  return order;
}

}  // namespace

void PostOrder::Add(mlir::Operation* root) {
  if (!is_done_.try_emplace(root, false).second) return;
  // A node, and its next operand.
  llvm::SmallVector<std::pair<mlir::Operation*, unsigned>> path = {{root, 0}};
  while (!path.empty()) {
    auto& [node, next] = path.back();
    if (next == node->getNumOperands()) {
      is_done_[node] = true;
      nodes_.push_back(node);
      path.pop_back();
      continue;
    }
    const Source source = SourceOf(node->getOperand(next++));
    if (source.node == nullptr || (follows_ && !follows_(source))) continue;
    const auto [state, is_new] = is_done_.try_emplace(source.node, false);
    if (is_new) {
      path.emplace_back(source.node, 0);
    } else if (!state->second && cycle_ == nullptr) {
      cycle_ = node;
    }
  }
}

std::vector<mlir::Operation*> EarliestFirst(
    Body body, llvm::function_ref<void(mlir::Operation*)> on_cycle) {
  const std::vector<mlir::Operation*> nodes = body.Nodes();
  Consumers consumers = FindConsumers(nodes);
  for (const int entry : BreakCycles(consumers)) on_cycle(nodes[entry]);
  std::vector<mlir::Operation*> order;
  order.reserve(nodes.size());
  for (const int position : Schedule(consumers))
    order.push_back(nodes[position]);
  return order;
}

}  // namespace graphlift
