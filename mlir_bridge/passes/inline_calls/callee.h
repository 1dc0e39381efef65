// What is worked out once for a body, however often it is inlined.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_INLINE_CALLS_CALLEE_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_INLINE_CALLS_CALLEE_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "llvm/ADT/DenseSet.h"
#include "mlir/IR/OwningOpRef.h"
#include "mlir_bridge/graph/effects.h"

namespace graphlift::passes {

struct Callee;

// A call that is to be inlined.
struct Call {
  mlir::Operation* node;
  const Callee* callee;
  bool write_follows = false;  // A node that waits for it may change state.
  bool keeps_name = false;
};

struct Outline {
  std::vector<mlir::Operation*> nodes;  // Each after its inputs.
  std::vector<Call> calls;              // In the same order.
  EffectMap effects;  // Of each node itself; for a call, those of its callee.
};

// Completes an outline that has its nodes, and its calls with their callees.
void FindEffects(Outline& outline, const Graph& graph);

// A set of the first 64 of some list. No later item is ever in it.
using Bits = uint64_t;
inline Bits Bit(size_t index) { return index < 64 ? Bits{1} << index : 0; }

// A function with values for its attributes.
struct Callee {
  mlir::OwningOpRef<tfg::FuncOp> function;  // A concrete copy.
  Outline outline;                          // Of the nodes that run.
  Effects effects = 0;                      // Of them all.

  // The nodes that must run, though no output and no other of them needs them.
  std::vector<mlir::Operation*> loose_ends;
  // Whether there are writes or control outputs, and the outputs that come
  // after them all. Then the same with reads included.
  bool has_duties = false;
  Bits after_duties = 0;
  Bits after_reads = 0;

  mlir::OperandRange outputs() const {
    return tfg::DataOperands(&function.get().getBlock().back());
  }
};

// Completes a callee that has its function and the outline of all its nodes.
// A failure says why it cannot be inlined.
absl::Status Analyze(Callee& callee, const Graph& graph);

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_INLINE_CALLS_CALLEE_H_
