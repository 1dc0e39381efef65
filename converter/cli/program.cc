#include "converter/cli/program.h"

#include <algorithm>
#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "converter/cli/command.h"
#include "converter/cli/heap.h"
#include "converter/cli/help.h"
#include "converter/cli/signals.h"
#include "converter/cli/tensorflow_flags.h"
#include "graphlift/model.h"
#include "graphlift/threads.h"
#include "graphlift/version.h"

namespace graphlift::cli {
namespace {

constexpr int kMostThreads = 1024;

std::string VersionText() {
  const Versions versions = GetVersions();
  return absl::StrFormat(
      "graphlift %s\nIR format %d\nMLIR %s\nop table from %s", versions.program,
      versions.format, versions.mlir, versions.op_table);
}

// The cause may repeat arguments without quotes, so nothing in it is respelled.
ExitStatus Refuse(const std::string& cause) {
  absl::FPrintF(stderr, "graphlift: error: %s; see --help\n",
                EscapeForDisplay(cause));
  return ExitStatus::kError;
}

absl::StatusOr<ExitStatus> Run(int argc, char** argv) {
  CLI::App app(
      "Lifts TensorFlow graphs into MLIR and lowers them back, exactly.",
      "graphlift");
  app.set_version_flag("--version", VersionText);
  app.require_subcommand(0, 1);
  const std::vector<Command> commands = {
      AddImport(app), AddExport(app),  AddRoundTrip(app), AddDiff(app),
      AddInfo(app),   AddDraw(app),    AddOpt(app),       AddFreeze(app),
      AddCheck(app),  AddConvert(app),
  };
  int threads = 0;
  for (const Command& command : commands) {
    command.parser
        ->add_option("--threads", threads,
                     "How many threads to use; by default one for each core")
        ->check(CLI::Range(0, kMostThreads))
        ->type_name("N");
  }
  app.footer(
      "Exit status: 0 done, equal or sound, 1 different or unsound, 2 error.");
  AddHelp(app);
  try {
    const std::vector<std::string> arguments = RespellTensorFlowFlags(
        RespellHelp({argv + std::min(argc, 1), argv + argc}), app);
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& request) {
    // The help of the whole program is no answer to "help imprt".
    const std::optional<std::string> unknown = DescribeUnknownName(app);
    if (unknown && app.get_subcommands().empty()) return Refuse(*unknown);
    app.exit(request);
    return ExitStatus::kDone;
  } catch (const CLI::Error& error) {
    return Refuse(DescribeUnknownName(app).value_or(error.what()));
  }
  const ThreadLimit limit(threads);
  for (const Command& command : commands) {
    if (command.parser->parsed()) return command.run();
  }
  PrintMessage("error: a subcommand is required");
  absl::FPrintF(stderr, "\n%s\n", app.help());
  return ExitStatus::kError;
}

}  // namespace

int RunProgram(int argc, char** argv) {
  HandleSignals();
  KeepFreedMemory();
  const absl::StatusOr<ExitStatus> status = Run(argc, argv);
  if (!status.ok() && !IsOfClosedOutput(status.status()))
    PrintMessage(status.status().message());
  std::fflush(stdout);
  return static_cast<int>(status.value_or(ExitStatus::kError));
}

}  // namespace graphlift::cli
