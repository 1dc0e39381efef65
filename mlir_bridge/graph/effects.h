// What a node does besides computing its outputs, and so what order it needs.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_EFFECTS_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_EFFECTS_H_

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir_bridge/graph/graph.h"

namespace graphlift {

// A set of the following.
using Effects = unsigned;
// It depends on state, so its order matters only against a write.
inline constexpr Effects kReads = 1;
// It may change state, or fail on purpose.
inline constexpr Effects kWrites = 2;
// It decides in which frame, and whether at all, its consumers run.
inline constexpr Effects kSteers = 4;
inline constexpr Effects kTouchesState = kReads | kWrites;

using EffectMap = llvm::DenseMap<mlir::Operation*, Effects>;

// Judges by the op alone, and expects the worst of an unknown one.
Effects EffectsOf(mlir::Operation* node, const Graph& graph);

// For each node and `tfg.external` of a body. It expects the worst of calls.
EffectMap EffectsIn(Body body, const Graph& graph);

// Adds to the entry of each of `nodes` those of all that comes before it.
void SpreadEffects(llvm::ArrayRef<mlir::Operation*> nodes, EffectMap& effects);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_EFFECTS_H_
