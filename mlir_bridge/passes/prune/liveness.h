// Marks the nodes of a body that are needed, and stops at fed tensors.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_PRUNE_LIVENESS_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_PRUNE_LIVENESS_H_

#include <cstddef>
#include <string>
#include <vector>

#include "mlir_bridge/graph/body_edit.h"
#include "mlir_bridge/graph/trim.h"
#include "mlir_bridge/graph/walk.h"
#include "mlir_bridge/passes/prune/feeds.h"

namespace graphlift::passes {

class Liveness {
 public:
  // The ports of a whole feed grow to those that turn out to be in use.
  explicit Liveness(const BodyEdit& nodes, Feeds* feeds = nullptr);
  Liveness(const Liveness&) = delete;

  bool IsLive(mlir::Operation* node) const { return live_.Contains(node); }
  // Each after its inputs.
  const std::vector<mlir::Operation*>& nodes() const { return live_.nodes(); }
  std::vector<mlir::Operation*> DeadNodes() const;

  // Takes the name of a node or a tensor. The node is null if there is none.
  Source Find(llvm::StringRef text) const;

  void AddDependencies(std::vector<Dependency> dependencies);
  void Keep(const Source& source);

 private:
  void Mark(const Source& source);
  // Also notes that the tensor is in use.
  bool IsFed(const Source& source);

  const BodyEdit& nodes_;
  Feeds* feeds_;
  llvm::DenseMap<mlir::Operation*, llvm::SmallVector<size_t, 1>> triggered_;
  std::vector<std::vector<std::string>> needs_;
  PostOrder live_;
  size_t followed_ = 0;  // How many of them have had their dependencies kept.
};

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_PRUNE_LIVENESS_H_
