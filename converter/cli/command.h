// The subcommands. Each has a file of its own.

#ifndef GRAPHLIFT_CONVERTER_CLI_COMMAND_H_
#define GRAPHLIFT_CONVERTER_CLI_COMMAND_H_

#include <functional>
#include <string_view>

#include "CLI/CLI.hpp"
#include "absl/status/statusor.h"

namespace graphlift::cli {

enum class ExitStatus { kDone = 0, kDifferent = 1, kError = 2 };

struct Command {
  CLI::App* parser;
  // Called if the command was chosen, once its flags have been parsed.
  std::function<absl::StatusOr<ExitStatus>()> run;
};

inline absl::StatusOr<ExitStatus> DoneUnless(const absl::Status& failure) {
  if (!failure.ok()) return failure;
  return ExitStatus::kDone;
}

// Each adds its subcommand and its flags to `app`.
Command AddConvert(CLI::App& app);
Command AddImport(CLI::App& app);
Command AddExport(CLI::App& app);
Command AddRoundTrip(CLI::App& app);
Command AddInfo(CLI::App& app);
Command AddDraw(CLI::App& app);
Command AddFreeze(CLI::App& app);
Command AddOpt(CLI::App& app);
Command AddDiff(CLI::App& app);
Command AddCheck(CLI::App& app);

// Prints an error or a warning of the library on standard error, with flags
// in place of the options that it names.
void PrintMessage(std::string_view message);

// Whether the reader of standard output has had enough, as `head` does. That
// needs no message.
bool IsOfClosedOutput(const absl::Status& failure);

// Writes to standard output, and fails if that does.
absl::Status PrintResult(std::string_view text);

}  // namespace graphlift::cli

#endif  // GRAPHLIFT_CONVERTER_CLI_COMMAND_H_
