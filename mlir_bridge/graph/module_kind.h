// Tells the dialect of a module from what it holds.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_MODULE_KIND_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_MODULE_KIND_H_

#include "absl/status/statusor.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphlift {

enum class ModuleKind {
  kTfg,
  kExecutor,    // `func.func` of `tf` and `tf_executor`.
  kSavedModel,  // The same, exported by `tf_saved_model`.
};

// Fails for functions whose ops are all of some other dialect. It does not
// check that the whole module fits the kind.
absl::StatusOr<ModuleKind> KindOf(mlir::ModuleOp module);

// The failure for a module that has been lowered to Linalg.
absl::Status RefuseOneWay();

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_MODULE_KIND_H_
