// How a module holds a model.
//
// The module of a GraphDef has a `tfg.graph` and its functions. That of a
// MetaGraph also has the attribute `graphlift.meta_graph`, and that of a
// SavedModel `graphlift.saved_model` as well; but unless a SavedModel has
// exactly one MetaGraph, each is a nested module.

#ifndef GRAPHLIFT_MLIR_BRIDGE_VALUES_MODULE_LAYOUT_H_
#define GRAPHLIFT_MLIR_BRIDGE_VALUES_MODULE_LAYOUT_H_

#include <cstdint>

#include "absl/status/status.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphlift {

// Add a format, and migrate in the reader, when stored IR would change its
// meaning.
// IR states the earliest format that holds it, so that more releases read it.
inline constexpr int64_t kBaseFormat = 1;
inline constexpr int64_t kVariablesFormat = 2;
inline constexpr int64_t kFormatVersion = kVariablesFormat;

// On the outermost module.
inline constexpr llvm::StringLiteral kFormatAttr = "graphlift.format";
// Says that locations held hints, so that losing them is noticed.
inline constexpr llvm::StringLiteral kHasHintsAttr = "graphlift.has_hints";
// The SavedModel without its MetaGraphs, in the form of message_attr.h.
inline constexpr llvm::StringLiteral kSavedModelAttr = "graphlift.saved_model";
// The values of a checkpoint, in the form of lifted_checkpoint.h.
inline constexpr llvm::StringLiteral kVariablesAttr = "graphlift.variables";

// Marks a module that has been lowered to MLIR's own dialects.
inline constexpr llvm::StringLiteral kOneWayAttr = "graphlift.linalg";

// On the module of a graph: the MetaGraphDef without its GraphDef.
inline constexpr llvm::StringLiteral kMetaGraphAttr = "graphlift.meta_graph";
// An OpList of the ops in use that the built-in table lacks or has otherwise.
inline constexpr llvm::StringLiteral kOpsAttr = "graphlift.ops";

// On a graph or a function: its message without what the IR shows.
inline constexpr llvm::StringLiteral kRestAttr = "rest";
// The same on an argument, a result or a declared attribute.
inline constexpr llvm::StringLiteral kArgRestAttr = "graphlift.rest";

// The modules that hold a graph and its functions, one for each MetaGraph.
llvm::SmallVector<mlir::ModuleOp> GraphModules(mlir::ModuleOp module);

// Fails for IR of a later format. IR without a version is plain TFG.
absl::Status CheckFormatVersion(mlir::ModuleOp module);
absl::Status CheckFormatVersion(int64_t version);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_VALUES_MODULE_LAYOUT_H_
