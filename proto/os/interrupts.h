// Keeps an interrupt from ending the process while that would leave litter.

#ifndef GRAPHLIFT_PROTO_OS_INTERRUPTS_H_
#define GRAPHLIFT_PROTO_OS_INTERRUPTS_H_

#include <signal.h>

#include "absl/status/status.h"

namespace graphlift {

// Holds back from this thread the signals that ask a process to end, until it
// is destroyed. One that the program handles, ignores or blocks is left to it.
class DeferredInterrupts {
 public:
  DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts&) = delete;
  ~DeferredInterrupts();

  // Fails once such a signal waits, so that long work can clean up and stop.
  absl::Status Check() const;

 private:
  sigset_t held_;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_OS_INTERRUPTS_H_
