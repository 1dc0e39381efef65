// One node that calls a function: whom, with what, and under which name.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_INLINE_CALLS_CALL_SITE_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_INLINE_CALLS_CALL_SITE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "mlir_bridge/graph/graph.h"

namespace graphlift::passes {

bool IsCall(mlir::Operation* node, const Graph& graph);

struct CallTarget {
  tfg::FuncOp function;
  mlir::DictionaryAttr bindings;
};

// A failure of these says why the call has to stay.
absl::StatusOr<CallTarget> TargetOf(mlir::Operation* call, const Graph& graph);
// `callee` is concrete.
absl::Status CheckFit(mlir::Operation* call, tfg::FuncOp callee,
                      const Graph& graph);

// An edge that leaves a call.
struct CallUse {
  mlir::OpOperand* operand;
  int64_t port;  // The position of the output, or `kControlPort`.
};
absl::StatusOr<std::vector<CallUse>> UsesOfCall(mlir::Operation* call,
                                                const Graph& graph);

// What the call or its function asks for that inlined nodes cannot have.
std::vector<std::string> LostByInlining(mlir::Operation* call,
                                        tfg::FuncOp callee);

// What the names of the inlined nodes start with: "dense/", or nothing. `outer`
// is that of the body that the call is in.
std::string ScopeOf(mlir::Operation* call, llvm::StringRef callee,
                    llvm::StringRef outer);

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_INLINE_CALLS_CALL_SITE_H_
