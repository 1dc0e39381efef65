// Copies the nodes of functions into another body.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_NODE_CLONER_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_NODE_CLONER_H_

#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "mlir_bridge/graph/body_edit.h"
#include "mlir_bridge/graph/name_set.h"

namespace graphlift {

// The copies have a result for each tensor, also in a generic function, which
// is valid again after `Finish`.
class NodeCloner {
 public:
  // Where new nodes go.
  struct Site {
    mlir::Operation* next;   // They stand before this node.
    llvm::StringRef scope;   // Starts their names: "dense/", or nothing.
    llvm::StringRef device;  // Fills in what their devices leave open.
  };
  // Gives what stands for an argument or for its control token.
  using Arguments = llvm::function_ref<mlir::Value(mlir::BlockArgument)>;
  using Copies = llvm::DenseMap<mlir::Operation*, mlir::Operation*>;

  explicit NodeCloner(BodyEdit& target);

  // `nodes` are of one function whose results are spelled out, and include all
  // that they read. Colocations and stack traces follow the new names, loops
  // get frames of their own, and weights stay shared.
  Copies Clone(llvm::ArrayRef<mlir::Operation*> nodes, const Site& site,
               Arguments arguments);

  // Adds a node that is named after its op, unless `spec` has a name. That one
  // is used as it is.
  mlir::Operation* Add(NodeSpec spec, const Site& site);

  // Commits the edit of the target.
  void Finish();

 private:
  mlir::StringAttr TakeName(llvm::StringRef scope, llvm::StringRef name);
  mlir::Operation* CloneUnconnected(mlir::Operation* node, const Site& site);
  void CopyTrace(mlir::Operation* node, mlir::Operation* copy);

  BodyEdit& target_;
  NameSet frames_;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_NODE_CLONER_H_
