#include "converter/cli/signals.h"

#include <unistd.h>

#include <csignal>
#include <cstddef>
#include <new>
#include <string_view>

namespace graphlift::cli {
namespace {

[[noreturn]] void Fail(std::string_view message) {
  [[maybe_unused]] const ssize_t written =
      write(STDERR_FILENO, message.data(), message.size());
  _exit(2);
}

[[maybe_unused]] void OnFault(int signal) {
  Fail(signal == SIGBUS ? "graphlift: error: an input changed or became "
                          "unreadable while it was in use\n"
                        : "graphlift: error: cannot go on; the input is "
                          "damaged, or this is a bug in graphlift\n");
}

}  // namespace

void HandleSignals() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::set_new_handler([] { Fail("graphlift: error: out of memory\n"); });
#if !__has_feature(address_sanitizer)  // It has better reports of its own.
  // The handler needs a stack even when the usual one has overflowed.
  constexpr size_t kStackSize = 64 << 10;
  static char stack[kStackSize];
  const stack_t alternate = {.ss_sp = stack, .ss_size = kStackSize};
  sigaltstack(&alternate, nullptr);
  struct sigaction action = {};
  action.sa_handler = OnFault;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP})
    sigaction(signal, &action, nullptr);
#endif
}

}  // namespace graphlift::cli
