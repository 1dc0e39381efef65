#include "proto/os/descriptor.h"

#include <poll.h>
#include <unistd.h>

namespace graphlift {

absl::Status SystemError(std::string_view action, int error) {
  return absl::ErrnoToStatus(error, action);
}

bool FileDescriptor::Close() {
  return number_ < 0 || close(std::exchange(number_, -1)) == 0;
}

bool AwaitRetry(int descriptor, int event) {
  if (errno != EAGAIN) return errno == EINTR;
  pollfd request = {.fd = descriptor, .events = static_cast<short>(event)};
  return poll(&request, 1, /*timeout=*/-1) >= 0 || errno == EINTR;
}

}  // namespace graphlift
