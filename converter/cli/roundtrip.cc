#include "graphlift/roundtrip.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "converter/cli/command.h"
#include "converter/cli/flags.h"
#include "graphlift/threads.h"

namespace graphlift::cli {
namespace {

struct Flags {
  std::vector<std::string> models;
  IrFormat format = IrFormat::kText;
  InputFlags input;
};

// A line on a terminal that says which file is waited for.
class Progress {
 public:
  Progress(size_t index, size_t count) {
    if (is_shown_)
      absl::FPrintF(stderr, "checking %d of %d...", index + 1, count);
  }
  ~Progress() {
    if (is_shown_) std::fputs("\r\x1b[K", stderr);
  }

 private:
  bool is_shown_ = isatty(STDERR_FILENO) != 0;
};

struct Outcome {
  absl::StatusOr<Comparison> comparison;
  std::vector<std::string> warnings;
};

void Check(const std::string& path, IrFormat format, LoadOptions options,
           Outcome& outcome) {
  options.read.warn = [&](std::string_view warning) {
    outcome.warnings.emplace_back(warning);
  };
  const absl::StatusOr<Model> model = LoadToLookAt(path, options);
  outcome.comparison = !model.ok()
                           ? model.status()
                           : RoundTrip(*model, {.format = format,
                                                .ops = options.ops,
                                                .warn = options.read.warn});
}

absl::StatusOr<ExitStatus> Run(const Flags& flags) {
  const absl::StatusOr<LoadOptions> options = flags.input.Options();
  if (!options.ok()) return options.status();
  const size_t count = flags.models.size();
  std::vector<Outcome> outcomes(count);
  size_t different = 0;
  size_t failed = 0;
  std::optional<Progress> progress(std::in_place, 0, count);
  const auto report = [&](size_t index) {
    progress.reset();
    const auto [comparison, warnings] = std::move(outcomes[index]);
    for (const std::string& warning : warnings) PrintMessage(warning);
    const std::string path = EscapeForDisplay(flags.models[index]);
    std::string line = absl::StrCat("exact    ", path);
    if (!comparison.ok()) {
      ++failed;
      PrintMessage(comparison.status().message());
      line = absl::StrCat("error    ", path);
    } else if (!comparison->equal()) {
      ++different;
      line = absl::StrCat("differs  ", path, ": ",
                          comparison->differences.front().ToString());
    }
    absl::Status printed = PrintResult(line + "\n");
    if (index + 1 < count) progress.emplace(index + 1, count);
    return printed;
  };
  // A pipe goes to the first that names it, and may have several names.
  const auto is_pipe = [](const std::string& path) {
    std::error_code error;
    return path == "-" ||
           std::filesystem::is_other(std::filesystem::status(path, error));
  };
  std::optional<ThreadLimit> in_turn;
  if (std::ranges::count_if(flags.models, is_pipe) > 1) in_turn.emplace(1);
  absl::Status status = ForEachInOrder(
      count,
      [&](size_t index) {
        Check(flags.models[index], flags.format, *options, outcomes[index]);
      },
      report);
  if (!status.ok()) return status;
  status = PrintResult(
      absl::StrFormat("%d of %d exact, %d different, %d with errors\n",
                      count - different - failed, count, different, failed));
  if (!status.ok()) return status;
  return failed != 0      ? ExitStatus::kError
         : different != 0 ? ExitStatus::kDifferent
                          : ExitStatus::kDone;
}

}  // namespace

Command AddRoundTrip(CLI::App& app) {
  const auto flags = std::make_shared<Flags>();
  CLI::App* parser = app.add_subcommand(
      "roundtrip", "Check that models come back from MLIR exactly");
  parser->add_option("MODEL", flags->models, "The models to check")->required();
  AddChoice<IrFormat>(*parser, "--through", flags->format,
                      {{"text", IrFormat::kText},
                       {"generic", IrFormat::kGenericText},
                       {"bytecode", IrFormat::kBytecode}},
                      "The form of MLIR to go through; by default text");
  flags->input.AddTo(*parser);
  flags->input.AddVariablesTo(
      *parser, "Check the values in each model's checkpoint too");
  flags->input.AddCheckpointTo(*parser);
  return {parser, [flags] { return Run(*flags); }};
}

}  // namespace graphlift::cli
