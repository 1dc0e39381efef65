// The orders in which nodes are visited. Neither recurses.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_WALK_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_WALK_H_

#include <functional>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "mlir_bridge/graph/body.h"

namespace graphlift {

// Collects what some roots need, each node after its inputs, which come in the
// order of its operands. It takes time for the nodes that it reaches only.
class PostOrder {
 public:
  // Says whether to follow an edge. It is asked once for each that comes from a
  // node.
  using Follows = std::function<bool(const Source&)>;

  explicit PostOrder(Follows follows = nullptr)
      : follows_(std::move(follows)) {}

  void Add(mlir::Operation* root);

  bool Contains(mlir::Operation* node) const { return is_done_.contains(node); }
  const std::vector<mlir::Operation*>& nodes() const { return nodes_; }
  // The first node that stands before one of its inputs, or null.
  mlir::Operation* cycle() const { return cycle_; }

 private:
  Follows follows_;
  llvm::DenseMap<mlir::Operation*, bool> is_done_;
  std::vector<mlir::Operation*> nodes_;
  mlir::Operation* cycle_ = nullptr;
};

// All nodes of the body, each after its inputs, and of those that may come next
// the earliest. The edge from a NextIteration to its Merge does not count.
// `on_cycle` gets each node at which another cycle is broken.
std::vector<mlir::Operation*> EarliestFirst(
    Body body, llvm::function_ref<void(mlir::Operation*)> on_cycle);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_WALK_H_
