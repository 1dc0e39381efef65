// The attribute `_class`, whose entries "loc:@node" put a node beside another.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_COLOCATIONS_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_COLOCATIONS_H_

#include <cstdint>
#include <optional>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "mlir_bridge/graph/body.h"

namespace graphlift {

inline constexpr llvm::StringLiteral kColocationKey = "_class";

// Gives the new name for a node's name: nothing to keep it, empty to drop it.
using NameRewrite =
    llvm::function_ref<std::optional<llvm::StringRef>(llvm::StringRef)>;

// Rewrites the `_class` attributes in a body. Gives how many names changed.
int64_t RewriteColocations(Body body, NameRewrite rewrite);
// The same for one node.
int64_t RewriteColocations(mlir::Operation* node, NameRewrite rewrite);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_COLOCATIONS_H_
