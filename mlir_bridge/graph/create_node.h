// The one way to build a node, apart from the importer's own.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_CREATE_NODE_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_CREATE_NODE_H_

#include <string>

#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/Builders.h"

namespace graphlift {

using Values = llvm::SmallVector<mlir::Value>;

struct NodeSpec {
  std::string op;  // TensorFlow's name for it.
  llvm::StringRef name;
  llvm::StringRef device;
  Values inputs;
  Values controls;
  llvm::SmallVector<mlir::Type> results;  // Without the control token.
  mlir::NamedAttrList attrs;              // By their names in the IR.
  mlir::LocationAttr location;            // May be null.
};

// Builds the node at the insertion point. `BodyEdit::Add` also gives it a name
// of its own and the results of its op.
mlir::Operation* CreateNode(mlir::OpBuilder& builder, const NodeSpec& spec);

// An Identity, or an IdentityN of several values. They must have tensor types.
NodeSpec IdentitySpec(mlir::ValueRange values, mlir::ValueRange controls = {});
NodeSpec NoOpSpec(mlir::ValueRange controls);

// These replace `node` by one to which it hands its operands, its attributes
// and the uses of its results. Results that the new one lacks must be unused.
mlir::Operation* ChangeResults(mlir::Operation* node,
                               mlir::TypeRange data_results);
mlir::Operation* ChangeOp(mlir::Operation* node, llvm::StringRef op,
                          mlir::TypeRange data_results);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_CREATE_NODE_H_
