// How many threads the library may use. Unless it is asked, it starts none.

#ifndef GRAPHLIFT_THREADS_H_
#define GRAPHLIFT_THREADS_H_

#include <cstddef>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace graphlift {

// While it lives, each call that its own thread makes may use this many
// threads, or one for each core for 0. They end with the call. Outputs,
// warnings and errors are the same for any number, and handlers are called on
// the calling thread.
class ThreadLimit {
 public:
  explicit ThreadLimit(int threads);
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;
  ~ThreadLimit();

 private:
  int earlier_;
};

// Shares work of your own, such as many files, within the limit. Calls `make`
// for each index below `count`, and `take` on this thread for each in turn once
// it is made. Stops when `take` fails.
absl::Status ForEachInOrder(size_t count, absl::FunctionRef<void(size_t)> make,
                            absl::FunctionRef<absl::Status(size_t)> take);

}  // namespace graphlift

#endif  // GRAPHLIFT_THREADS_H_
