// Puts the nodes of one callee beside its call, in the order that the call had.
//
// A call starts when all its inputs are there, and gives its outputs when all
// its work is done. That shows only through state, frames and dead branches, so
// edges are added only for those.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_INLINE_CALLS_SPLICE_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_INLINE_CALLS_SPLICE_H_

#include <vector>

#include "llvm/ADT/DenseSet.h"
#include "mlir_bridge/graph/node_cloner.h"
#include "mlir_bridge/passes/inline_calls/call_site.h"
#include "mlir_bridge/passes/inline_calls/callee.h"

namespace graphlift::passes {

// The body that calls are inlined into.
struct Host {
  explicit Host(BodyEdit& edit) : edit(edit), cloner(edit) {}

  BodyEdit& edit;
  NodeCloner cloner;
  // For each node, its effects and those of all that comes before it.
  EffectMap upstream;
  // The nodes whose outputs a session may be fed.
  llvm::DenseSet<mlir::Operation*> feedable;
};

struct Spliced {
  // For each use of the call, what it is to read instead.
  Values replacements;
  // The copies of the callee's own calls.
  std::vector<Call> calls;
};

// The calls that `call` reads must be inlined already. It is marked as erased,
// and its `uses` are left as they are.
Spliced Splice(const Call& call, llvm::ArrayRef<CallUse> uses,
               llvm::StringRef scope, Host& host);

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_INLINE_CALLS_SPLICE_H_
