// Reads and edits AttrValues by their keys, together with their hints.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_ATTRIBUTES_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_ATTRIBUTES_H_

#include <utility>
#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "mlir_bridge/graph/body.h"
#include "mlir_bridge/values/hints.h"

namespace graphlift {

// The node's attribute as it is exported: null also for one that is only there
// because TensorFlow's MLIR parser needs it.
mlir::Attribute FindAttr(mlir::Operation* node, llvm::StringRef key);

void SetAttr(mlir::Operation* node, llvm::StringRef key, const Lifted<>& value);

// Gives whether the node had the attribute.
bool RemoveAttr(mlir::Operation* node, llvm::StringRef key);

// The keys of the attributes that `FindAttr` finds, in their order.
std::vector<llvm::StringRef> AttrKeysOf(mlir::Operation* node);

// These do as the above for each item, in one go. The keys must be distinct.
using KeyedValue = std::pair<llvm::StringRef, Lifted<>>;
void SetAttrs(mlir::Operation* node, llvm::ArrayRef<KeyedValue> values);
void RemoveAttrs(mlir::Operation* node, llvm::ArrayRef<llvm::StringRef> keys);

// After a change of op, adds or removes the attributes that are only there for
// TensorFlow's MLIR parser.
void FitAddedAttr(mlir::Operation* node);

// Gives an attribute's new value, or null to remove it.
using AttrRewrite =
    llvm::function_ref<mlir::Attribute(llvm::StringRef key, mlir::Attribute)>;

// Rewrites the AttrValues of a function, and those of its arguments.
void RewriteFunctionAttrs(tfg::FuncOp function, AttrRewrite rewrite);
void RewriteArgumentAttrs(tfg::FuncOp function, AttrRewrite rewrite);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_ATTRIBUTES_H_
