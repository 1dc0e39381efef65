// Some nodes name their resource after themselves, unless an attribute names
// it.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_RESOURCE_NAMES_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_RESOURCE_NAMES_H_

#include <optional>

#include "llvm/ADT/StringRef.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"

namespace graphlift {

// The `shared_name` by which other nodes reach the node's resource. Null if it
// has none, or the anonymous one.
mlir::StringAttr SharedNameOf(mlir::Operation* node);

// For a node that names its resource after itself, the attribute that can name
// it instead.
std::optional<llvm::StringRef> ResourceNameKey(mlir::Operation* node);

// Writes the node's name there if it stands in for it, so that the node can be
// renamed. Gives the attribute if so.
std::optional<llvm::StringRef> PinResourceName(mlir::Operation* node);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_RESOURCE_NAMES_H_
