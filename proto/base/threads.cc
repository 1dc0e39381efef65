#include "proto/base/threads.h"

#include <pthread.h>
#include <signal.h>

#include <algorithm>
#include <deque>
#include <future>

#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/ThreadPool.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

thread_local int thread_limit = 1;

// A thread inherits this from the one that starts it. An interrupt must go to
// the caller, which holds it back while an output is half replaced.
class BlockedInterrupts {
 public:
  BlockedInterrupts() {
    sigset_t signals;
    sigfillset(&signals);
    for (const int fault : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP})
      sigdelset(&signals, fault);
    pthread_sigmask(SIG_BLOCK, &signals, &earlier_);
  }
  ~BlockedInterrupts() { pthread_sigmask(SIG_SETMASK, &earlier_, nullptr); }

 private:
  sigset_t earlier_;
};

// LLVM ends the process if it cannot start a thread, as under a limit on
// processes or on memory.
int CountThreadsThatStart(size_t wanted) {
  const BlockedInterrupts blocked;
  const auto idle = [](void*) -> void* { return nullptr; };
  std::vector<pthread_t> started;
  for (pthread_t thread; started.size() < wanted &&
                         pthread_create(&thread, nullptr, idle, nullptr) == 0;)
    started.push_back(thread);
  for (const pthread_t thread : started) pthread_join(thread, nullptr);
  return static_cast<int>(started.size());
}

}  // namespace

int ExchangeThreadLimit(int limit) {
  return std::exchange(thread_limit, limit);
}

bool WouldShare(size_t count) { return thread_limit > 1 && count > 1; }

absl::Status MakeInOrder(size_t count, absl::FunctionRef<void(size_t)> make,
                         absl::FunctionRef<absl::Status(size_t)> take) {
  const int threads =
      WouldShare(count)
          ? CountThreadsThatStart(std::min<size_t>(thread_limit, count))
          : 0;
  if (threads < 2) {
    for (size_t index = 0; index < count; ++index) {
      make(index);
      RETURN_IF_ERROR(take(index));
    }
    return absl::OkStatus();
  }
  // No thread outlives the work, so that the process may fork.
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(threads));
  // Enough to keep all busy, and few enough that results do not pile up.
  const size_t ahead = 2 * static_cast<size_t>(threads);
  std::deque<std::shared_future<void>> pending;
  for (size_t index = 0, next = 0; index < count; ++index) {
    for (; next < count && pending.size() < ahead; ++next) {
      const BlockedInterrupts blocked;
      pending.push_back(pool.async([make, next] {
        // Whoever waits for a task that has not begun runs it.
        const llvm::SaveAndRestore alone(thread_limit, 1);
        make(next);
      }));
    }
    pending.front().get();
    pending.pop_front();
    RETURN_IF_ERROR(take(index));
  }
  return absl::OkStatus();
}

}  // namespace graphlift
