// The one rule by which a node is an op of the `tfg` dialect.

#ifndef GRAPHLIFT_MLIR_BRIDGE_DIALECT_NODES_H_
#define GRAPHLIFT_MLIR_BRIDGE_DIALECT_NODES_H_

#include <string>

#include "llvm/ADT/StringRef.h"
#include "mlir/IR/Operation.h"

namespace graphlift::tfg {

// The fields of a NodeDef that are kept among the op's attributes.
inline constexpr llvm::StringLiteral kNameAttr = "_mlir_name";
inline constexpr llvm::StringLiteral kDeviceAttr = "_mlir_device";
inline constexpr llvm::StringLiteral kFullTypeAttr = "_mlir_fulltype";

// Stands for a node that inputs name but the graph lacks. It has the form of a
// node and is not exported. With no name, it stands for a function's output
// that has no value.
inline constexpr llvm::StringLiteral kExternalOp = "tfg.external";

// True for `tfg.external` too.
bool IsNode(mlir::Operation* op);
bool IsExternal(mlir::Operation* op);
bool IsControl(mlir::Value value);

// Empty if the node has none.
llvm::StringRef NodeName(mlir::Operation* node);
llvm::StringRef NodeDevice(mlir::Operation* node);

// The attributes of an unregistered op, with those in `<{...}>`. TensorFlow
// registers ops that we do not, and prints some of their attributes there.
mlir::DictionaryAttr AttrsWithProperties(mlir::Operation* op);

// `Operation::create` for readers, which make many ops from finished parts. For
// a node, it skips the slow search for properties among the attributes.
mlir::Operation* CreateOp(mlir::Location location, mlir::OperationName name,
                          mlir::TypeRange results, mlir::ValueRange operands,
                          mlir::DictionaryAttr attrs);

// These two serve `tfg.return` as well.
mlir::OperandRange DataOperands(mlir::Operation* node);
mlir::OperandRange ControlOperands(mlir::Operation* node);

inline mlir::ResultRange DataResults(mlir::Operation* node) {
  return node->getResults().drop_back();
}
inline mlir::Value ControlResult(mlir::Operation* node) {
  return node->getResults().back();
}

// "tfg.Add" for "Add". An op that is named like one of the dialect's own, or
// that MLIR cannot name, is escaped: "tfg.$func".
std::string MlirOpName(llvm::StringRef tensorflow_op);
std::string TensorFlowOpName(mlir::OperationName name);

// An AttrValue's key is its attribute's name. One that is empty, or that the
// constants above have taken, is escaped: "_mlir_key._mlir_name".
std::string MlirAttrName(llvm::StringRef key);
llvm::StringRef AttrKey(llvm::StringRef mlir_name);
// Whether the attribute is one of the three constants above, not an AttrValue.
bool IsNodeField(llvm::StringRef mlir_name);

// Whether MLIR's parser takes `op`, without "tfg.", as the start of a node.
bool HasShortSpelling(llvm::StringRef op);

}  // namespace graphlift::tfg

#endif  // GRAPHLIFT_MLIR_BRIDGE_DIALECT_NODES_H_
