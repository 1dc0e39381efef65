#include "graphlift/threads.h"

#include <algorithm>

#include "llvm/Support/Threading.h"
#include "proto/base/threads.h"

namespace graphlift {

ThreadLimit::ThreadLimit(int threads)
    : earlier_(ExchangeThreadLimit(
          static_cast<int>(llvm::hardware_concurrency(std::max(threads, 0))
                               .compute_thread_count()))) {}

ThreadLimit::~ThreadLimit() { ExchangeThreadLimit(earlier_); }

absl::Status ForEachInOrder(size_t count, absl::FunctionRef<void(size_t)> make,
                            absl::FunctionRef<absl::Status(size_t)> take) {
  return MakeInOrder(count, make, take);
}

}  // namespace graphlift
