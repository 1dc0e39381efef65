// The pass `inline-calls`, for a caller that runs it more than once.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_INLINE_CALLS_INLINE_CALLS_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_INLINE_CALLS_INLINE_CALLS_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace graphlift::passes {

// What is said of a call that cannot be inlined. Only the last run need warn.
enum class StayingCalls { kWarn, kSilent };

std::unique_ptr<mlir::Pass> CreateInlineCalls(StayingCalls staying);

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_INLINE_CALLS_INLINE_CALLS_H_
