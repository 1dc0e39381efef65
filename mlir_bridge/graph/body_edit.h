// A batch of edits to the nodes of one graph or function.
//
// Edges are values and look after themselves. Colocations, signatures,
// collections and debug info name a node by a string, and `Commit` makes those
// true again. So each edit costs what it touches, and the batch one walk.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_BODY_EDIT_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_BODY_EDIT_H_

#include <cstdint>
#include <string>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "mlir_bridge/graph/create_node.h"
#include "mlir_bridge/graph/graph_edit.h"
#include "mlir_bridge/graph/name_set.h"

namespace graphlift {

// Until `Commit`, a name in a string keeps standing for the node that had it
// first.
class BodyEdit {
 public:
  BodyEdit(Body body, GraphEdit& graph);

  Body body() const { return body_; }
  GraphEdit& graph() const { return graph_; }

  // Null for an argument, and for a node that is erased. Finds `tfg.external`.
  mlir::Operation* Find(llvm::StringRef name) const {
    return nodes_.lookup(name);
  }
  // Those of arguments count, and until `Commit` those of erased nodes.
  NameSet& names() { return names_; }

  // Adds the node before `next`, or else at the end. Its name is by default its
  // op's, and gets a suffix if it is taken. Without `results`, it gets those of
  // its op.
  mlir::Operation* Add(NodeSpec spec, mlir::Operation* next = nullptr,
                       NameSet::Suffix suffix = NameSet::Suffix::kNumber);
  // Erases `node`, and adds one that takes over its place, its name and its
  // control edges. What names its output 0 now means the new node's.
  mlir::Operation* AddInPlaceOf(mlir::Operation* node, NodeSpec spec);
  // Erases `node` in favour of one that was built with its name. What names any
  // of its outputs now means that of `successor`. Edges do not follow.
  void Supplant(mlir::Operation* node, mlir::Operation* successor);

  // Makes all that reads the node read these values instead. `data` has one for
  // each result that is in use.
  void Rewire(mlir::Operation* node, mlir::ValueRange data,
              mlir::Value control);
  // Makes what names this output of a top-level node as "node:port" name
  // `tensor` instead. A name without a port stands for the node, and stays.
  void Redirect(mlir::Operation* node, int64_t port, std::string tensor);
  // Moves the colocations with the node to another, which must stay.
  void MoveColocations(mlir::Operation* node, llvm::StringRef name);

  // `name` must be free, and no opaque reference may hold the node.
  void Rename(mlir::Operation* node, llvm::StringRef name);

  // The node goes at `Commit`, with every mention of it. By then only erased
  // nodes may use it.
  void Erase(mlir::Operation* node);

  // Call it once, and last.
  void Commit();

 private:
  mlir::Operation* Create(NodeSpec& spec, mlir::Operation* next);
  // The name by which strings know the node.
  llvm::StringRef FirstName(mlir::Operation* node) const;
  void CommitErasures();
  void CommitNames();

  Body body_;
  GraphEdit& graph_;
  NameSet names_;
  llvm::DenseMap<llvm::StringRef, mlir::Operation*> nodes_;
  llvm::SetVector<mlir::Operation*> erased_;
  llvm::DenseMap<mlir::Operation*, llvm::StringRef> first_names_;
  // These are keyed by first names.
  GraphEdit::NameChanges renamed_;
  llvm::DenseSet<llvm::StringRef> taken_over_;
  llvm::DenseMap<llvm::StringRef, llvm::StringRef> moved_colocations_;
  llvm::DenseMap<std::pair<llvm::StringRef, int64_t>, std::string> redirected_;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_BODY_EDIT_H_
