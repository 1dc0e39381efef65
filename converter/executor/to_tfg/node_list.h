// The nodes of one `tfg` graph or function, and their unique names.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_NODE_LIST_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_NODE_LIST_H_

#include <string>

#include "converter/executor/losses.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Operation.h"

namespace graphlift::executor {

using Values = llvm::SmallVector<mlir::Value>;

struct NodeSpec {
  std::string op;
  // The name that it asks for, which may be empty, taken or not legal.
  std::string name;
  mlir::Location location;
  Values inputs;
  Values controls;
  llvm::SmallVector<mlir::Type> results;
  // Keyed as AttrValues are.
  mlir::NamedAttrList attrs;
  llvm::StringRef device;
};

class NodeList {
 public:
  NodeList(mlir::Block& block, mlir::MLIRContext* context, Losses& losses)
      : block_(block), builder_(context), losses_(losses) {
    builder_.setInsertionPointToEnd(&block);
  }

  mlir::Operation* Add(const NodeSpec& spec);
  // An Identity, or an IdentityN of several values.
  mlir::Operation* AddIdentity(const Values& values, const Values& controls,
                               mlir::Location location);
  mlir::Operation* AddNoOp(const Values& controls, mlir::Location location);
  // One control token that waits for all of `controls`.
  mlir::Value Join(const Values& controls, mlir::Location location);

  bool IsTaken(llvm::StringRef name) const { return taken_.contains(name); }
  // Takes `name`, or else the first free one with a number appended.
  std::string Take(llvm::StringRef name);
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
  mlir::Block& block_;
  mlir::OpBuilder builder_;
  Losses& losses_;
  llvm::DenseMap<mlir::Operation*, std::string> wanted_;
  // For each name, the last number that was appended to it.
  llvm::StringMap<int> taken_;
};

// Replaces what a node's name cannot have with dots.
std::string LegalName(llvm::StringRef name, Losses& losses);

// The node's name in a location. Empty if there is none.
std::string NameIn(mlir::Location location);

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_NODE_LIST_H_
