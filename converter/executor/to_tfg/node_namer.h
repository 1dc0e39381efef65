// Adds the nodes of one `tfg` graph or function. Names are given last, so that
// inputs and outputs get theirs, and each node its own where it can.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_NODE_NAMER_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_NODE_NAMER_H_

#include <string>

#include "converter/executor/losses.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Operation.h"
#include "mlir_bridge/graph/create_node.h"
#include "mlir_bridge/graph/name_set.h"

namespace graphlift::executor {

class NodeNamer {
 public:
  NodeNamer(mlir::Block& block, mlir::MLIRContext* context, Losses& losses)
      : block_(block), builder_(context), losses_(losses), names_(context) {
    builder_.setInsertionPointToEnd(&block);
  }

  // Its name may be empty, taken or not legal. Its attributes are keyed as
  // AttrValues are, and its results have the types of the dialect.
  mlir::Operation* Add(NodeSpec spec);
  // For a graph that several functions make up, each of which has an op of its
  // own for a resource. From now on, `Add` makes those one node.
  void ShareHandles() { shares_handles_ = true; }
  // Whether `op` of the dialect only gives a handle that is so shared.
  bool Shares(mlir::Operation* op) const;
  bool IsShared(mlir::Operation* node) const { return shared_.contains(node); }

  // An Identity, or an IdentityN of several values.
  mlir::Operation* AddIdentity(const Values& values, const Values& controls,
                               mlir::Location location);
  mlir::Operation* AddNoOp(const Values& controls, mlir::Location location);
  // One control token that waits for all of `controls`.
  mlir::Value Join(const Values& controls, mlir::Location location);

  bool IsTaken(llvm::StringRef name) const { return names_.Contains(name); }
  // Takes `name`, or else the first free one with a number appended.
  mlir::StringAttr Take(llvm::StringRef name) { return names_.Take(name); }
  // Names a node at once, ahead of all that wait for `NameTheRest`.
  void Name(mlir::Operation* node, llvm::StringRef name);
  // Names `node` so, unless it has or wants another name or `name` is taken.
  // Gives whether it has that name now.
  bool Offer(mlir::Operation* node, llvm::StringRef name);
  void NameTheRest();
  // Afterwards, removes colocations with nodes that have been pruned or have
  // lost their names. TensorFlow refuses to load a graph that has any.
  void DropStaleColocations();

 private:
  mlir::Operation* Create(NodeSpec spec);

  mlir::Block& block_;
  mlir::OpBuilder builder_;
  Losses& losses_;
  llvm::DenseMap<mlir::Operation*, std::string> wanted_;
  NameSet names_;
  bool shares_handles_ = false;
  // By the op, the container, the shared name and the type.
  llvm::DenseMap<mlir::Attribute, mlir::Operation*> handles_;
  llvm::DenseSet<mlir::Operation*> shared_;
};

// Replaces what a node's name cannot have with dots.
std::string LegalName(llvm::StringRef name, Losses& losses);

// The node's name in a location. Empty if there is none.
llvm::StringRef NameIn(mlir::Location location);

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_NODE_NAMER_H_
