#include <cstdint>
#include <functional>
#include <queue>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/passes.h"
#include "proto/base/status.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_TOPOSORT
#include "mlir_bridge/passes/passes.h.inc"

namespace {

// For each node, by its position, the positions of the nodes that use it.
using Consumers = std::vector<llvm::SmallVector<int, 2>>;

constexpr int kIgnoredEdge = -1;

bool ClosesLoop(mlir::Operation* source, mlir::Operation* consumer) {
  return IsOp(source, {"NextIteration", "RefNextIteration"}) &&
         IsOp(consumer, {"Merge", "RefMerge"});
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

std::vector<int> EarliestFirst(const Consumers& consumers) {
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

void SortNodes(Body body, Report& report) {
  const std::vector<mlir::Operation*> nodes = body.Nodes();
  Consumers consumers = FindConsumers(nodes);
  for (const int entry : BreakCycles(consumers)) {
    const absl::Status cycle =
        Invalid("it is on a cycle that is no loop, and stands before an input");
    report.Warn(std::string(AtNode(cycle, nodes[entry]).message()));
  }
  mlir::Block& block = body.block();
  const auto end = body.function() ? block.back().getIterator() : block.end();
  const std::vector<int> order = EarliestFirst(consumers);
  if (llvm::is_sorted(order)) return;
  for (const auto [position, node] : llvm::enumerate(order)) {
    nodes[node]->moveBefore(&block, end);
    if (std::cmp_not_equal(position, node)) report.Count("moved # node(s)");
  }
  // These are not exported, but the text should read in order as well.
  for (tfg::GetResultOp selection :
       llvm::to_vector(block.getOps<tfg::GetResultOp>())) {
    if (mlir::Operation* source = selection->getOperand(0).getDefiningOp())
      selection->moveAfter(source);
  }
}

class Toposort : public impl::ToposortBase<Toposort> {
  absl::Status Apply(GraphEdit& edit) override {
    for (const Body body : edit.bodies()) SortNodes(body, edit.report());
    return absl::OkStatus();
  }
};

}  // namespace
}  // namespace graphlift::passes
