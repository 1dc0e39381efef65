// Whether what an init op assigns is the same at each load.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_VARIATIONS_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_VARIATIONS_H_

#include "llvm/ADT/DenseMap.h"
#include "mlir_bridge/passes/prune/liveness.h"

namespace graphlift::passes {

// Least first.
enum class Variation { kNone, kRandom, kOther };

class Variations {
 public:
  // `init` holds the nodes that the init op needs.
  Variations(const BodyEdit& nodes, const Liveness& init);

  // Of the value that `setter` gives `variable`.
  Variation Of(mlir::Operation* setter, mlir::Operation* variable) const;

 private:
  llvm::DenseMap<mlir::Operation*, Variation> variations_;
};

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_VARIATIONS_H_
