// Lets workers use a context that otherwise does without locks.

#ifndef GRAPHLIFT_MLIR_BRIDGE_VALUES_SHARED_CONTEXT_H_
#define GRAPHLIFT_MLIR_BRIDGE_VALUES_SHARED_CONTEXT_H_

#include <cstddef>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "mlir/IR/MLIRContext.h"
#include "proto/base/threads.h"

namespace graphlift {

// Enough that a run's own caches pay, and few enough that its text stays in
// the processor's.
inline constexpr size_t kNodesInRun = 2048;
inline constexpr size_t kFunctionsInRun = 64;

// `MapRuns`, for work that reads IR and so may make an attribute on the way.
template <typename Item, typename Make, typename Take>
absl::Status MapRunsIn(mlir::MLIRContext* context,
                       const std::vector<Item>& items, size_t length,
                       const Make& make, const Take& take) {
  // For fewer runs, the locks and the workers' cold caches cost more than a
  // second core gains.
  constexpr size_t kFewestRuns = 8;
  const size_t runs = (items.size() + length - 1) / length;
  const bool is_shared = runs >= kFewestRuns && WouldShare(runs);
  const bool needs_locks = is_shared && !context->isMultithreadingEnabled();
  if (needs_locks) context->enableMultithreading();
  // MLIR has a flag that forbids locks in the whole process.
  const int limit = ExchangeThreadLimit(1);
  if (is_shared && context->isMultithreadingEnabled())
    ExchangeThreadLimit(limit);
  const absl::Cleanup unlock = [&] {
    ExchangeThreadLimit(limit);
    if (needs_locks) context->disableMultithreading();
  };
  return MapRuns(items, length, make, take);
}

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_VALUES_SHARED_CONTEXT_H_
