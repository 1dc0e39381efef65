#include "proto/os/interrupts.h"

namespace graphlift {
namespace {

constexpr int kInterrupts[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

}  // namespace

DeferredInterrupts::DeferredInterrupts() {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  sigemptyset(&held_);
  for (const int signal : kInterrupts) {
    struct sigaction action;
    if (sigaction(signal, nullptr, &action) == 0 &&
        action.sa_handler == SIG_DFL && sigismember(&blocked, signal) == 0) {
      sigaddset(&held_, signal);
    }
  }
  pthread_sigmask(SIG_BLOCK, &held_, nullptr);
}

DeferredInterrupts::~DeferredInterrupts() {
  pthread_sigmask(SIG_UNBLOCK, &held_, nullptr);
}

absl::Status DeferredInterrupts::Check() const {
  sigset_t waiting;
  sigpending(&waiting);
  for (const int signal : kInterrupts) {
    if (sigismember(&held_, signal) == 1 && sigismember(&waiting, signal) == 1)
      return absl::CancelledError("interrupted");
  }
  return absl::OkStatus();
}

}  // namespace graphlift
