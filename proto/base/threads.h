// Work that is shared among the threads that the caller has allowed.
//
// Work is cut into the same runs for any number of threads, and their results
// are taken in order. So no output, warning or error depends on that number.

#ifndef GRAPHLIFT_PROTO_BASE_THREADS_H_
#define GRAPHLIFT_PROTO_BASE_THREADS_H_

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/types/span.h"

namespace graphlift {

// Sets how many threads the work of this one may use, and gives the number so
// far. That is 1 at first, and always within a worker.
int ExchangeThreadLimit(int limit);

// Whether workers would do `count` pieces of work, and not this thread.
bool WouldShare(size_t count);

// Calls `make` for each index below `count`, a few at a time, and `take` on
// this thread for each in turn once it is made. Stops when `take` fails.
absl::Status MakeInOrder(size_t count, absl::FunctionRef<void(size_t)> make,
                         absl::FunctionRef<absl::Status(size_t)> take);

// The same for runs of `length` items, with what `make` gives for each.
template <typename Item, typename Make, typename Take>
absl::Status MapRuns(const std::vector<Item>& items, size_t length,
                     const Make& make, const Take& take) {
  const absl::Span<const Item> all = items;
  std::vector<std::optional<decltype(make(all))>> results(
      (all.size() + length - 1) / length);
  return MakeInOrder(
      results.size(),
      [&](size_t run) {
        results[run] = make(all.subspan(run * length, length));
      },
      [&](size_t run) { return take(*std::exchange(results[run], {})); });
}

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_BASE_THREADS_H_
