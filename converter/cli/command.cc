#include "converter/cli/command.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "converter/frontend/option_names.h"
#include "graphlift/model.h"

namespace graphlift::cli {

void PrintMessage(std::string_view message) {
  const bool has_place =
      !message.starts_with("error: ") && !message.starts_with("warning: ");
  absl::FPrintF(stderr, "%s%s\n", has_place ? "" : "graphlift: ",
                EscapeForDisplay(frontend::NameFlags(message)));
}

bool IsOfClosedOutput(const absl::Status& failure) {
  pollfd output = {.fd = STDOUT_FILENO};
  return failure.message().ends_with(std::strerror(EPIPE)) &&
         poll(&output, 1, /*timeout=*/0) == 1;
}

absl::Status PrintResult(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() &&
      std::fflush(stdout) == 0) {
    return absl::OkStatus();
  }
  return absl::UnavailableError(
      absl::StrCat("<stdout>: error: cannot write: ", std::strerror(errno)));
}

}  // namespace graphlift::cli
