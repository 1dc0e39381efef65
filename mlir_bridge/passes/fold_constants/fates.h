// Decides what becomes of each node of a body, before any is changed.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_FOLD_CONSTANTS_FATES_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_FOLD_CONSTANTS_FATES_H_

#include <cstdint>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "mlir_bridge/graph/effects.h"
#include "mlir_bridge/graph/report.h"
#include "mlir_bridge/shapes/inference.h"

namespace graphlift::passes {

struct Fate {
  enum class Kind {
    kStays,
    kDead,      // It never runs.
    kUnused,    // It only served nodes that no longer need it.
    kConstant,  // It becomes a Const.
    kSwitch,    // It passes on input 0, as the output `choice`.
    kMerge,     // It passes on the input `choice`.
    kCall,      // It calls `branch`.
  };

  bool goes() const { return kind == Kind::kDead || kind == Kind::kUnused; }

  Kind kind = Kind::kStays;
  int choice = 0;
  mlir::Attribute branch;
  // The outputs that a Const stands for, by port.
  llvm::SmallVector<std::pair<int, mlir::DenseElementsAttr>, 1> constants;
};

struct Pins {
  llvm::DenseSet<llvm::StringRef> named;      // These stay, unless dead.
  llvm::DenseSet<llvm::StringRef> essential;  // These stay in any case.
};

struct FoldContext {
  const Graph& graph;
  const shapes::Inference& inference;
  Report& report;
  // What larger constants may still add to the model.
  int64_t spare_bytes = 64 << 10;
};

// Has the nodes that do not simply stay. `effects` are those of each itself.
using Fates = llvm::DenseMap<mlir::Operation*, Fate>;
Fates DecideFates(Body body, const Pins& pins, const EffectMap& effects,
                  FoldContext& context);

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_FOLD_CONSTANTS_FATES_H_
