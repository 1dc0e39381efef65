// Reads and edits AttrValues by their keys, together with their hints.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_ATTRIBUTES_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_ATTRIBUTES_H_

#include <cstdint>
#include <optional>

#include "graphlift/proto/graph.pb.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "mlir_bridge/graph/body.h"
#include "mlir_bridge/values/hints.h"

namespace graphlift {

// The node's attribute as it is exported: null also for one that is only there
// because TensorFlow's MLIR parser needs it.
mlir::Attribute FindAttr(mlir::Operation* node, llvm::StringRef key);

// Whether the node has the attribute, and it is exported as exactly the
// default.
bool IsAtDefault(mlir::Operation* node, const proto::OpDef::AttrDef& declared);

void SetAttr(mlir::Operation* node, llvm::StringRef key, const Lifted<>& value);

// Gives whether the node had the attribute.
bool RemoveAttr(mlir::Operation* node, llvm::StringRef key);

// Replaces `node` by one of another op, to which it hands its operands, its
// attributes and the uses of its results. Results that it lacks must be unused.
mlir::Operation* ChangeOp(mlir::Operation* node, llvm::StringRef op,
                          mlir::TypeRange data_results);

// Gives an attribute's new value, or null to remove it.
using AttrRewrite =
    llvm::function_ref<mlir::Attribute(llvm::StringRef key, mlir::Attribute)>;

// Rewrites the AttrValues of a function, and those of its arguments.
void RewriteFunctionAttrs(tfg::FuncOp function, AttrRewrite rewrite);
void RewriteArgumentAttrs(tfg::FuncOp function, AttrRewrite rewrite);

// Gives the new name for a node's name: nothing to keep it, empty to drop it.
using NameRewrite =
    llvm::function_ref<std::optional<llvm::StringRef>(llvm::StringRef)>;

// Rewrites the `_class` attributes in a body. Gives how many names changed.
int64_t RewriteColocations(Body body, NameRewrite rewrite);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_ATTRIBUTES_H_
