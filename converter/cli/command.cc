#include "converter/cli/command.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "converter/cli/option_names.h"

namespace graphlift::cli {

void PrintMessage(std::string_view message) {
  const bool has_place =
      !message.starts_with("error: ") && !message.starts_with("warning: ");
  absl::FPrintF(stderr, "%s%s\n",
                has_place ? "" : "graphlift: ", NameFlags(message));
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
