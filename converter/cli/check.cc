#include "graphlift/check.h"

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "converter/cli/command.h"
#include "converter/cli/flags.h"
#include "converter/frontend/option_names.h"

namespace graphlift::cli {
namespace {

struct Flags {
  std::string model;
  InputFlags input;
  bool json = false;
};

std::string AsText(const std::vector<Problem>& problems) {
  std::string text;
  for (const Problem& problem : problems)
    absl::StrAppend(&text, FormatProblem(problem), "\n");
  const auto count = [&](Problem::Severity severity, const char* noun) {
    const auto number =
        std::ranges::count(problems, severity, &Problem::severity);
    return absl::StrCat(number, " ", noun, number == 1 ? "" : "s");
  };
  return absl::StrCat(text, IsSound(problems) ? "sound: " : "unsound: ",
                      count(Problem::Severity::kError, "error"), ", ",
                      count(Problem::Severity::kWarning, "warning"), "\n");
}

absl::StatusOr<ExitStatus> Run(const Flags& flags) {
  const absl::StatusOr<LoadOptions> options = flags.input.Options();
  if (!options.ok()) return options.status();
  absl::StatusOr<std::vector<Problem>> problems =
      CheckFile(flags.model, *options);
  if (!problems.ok()) return problems.status();
  for (Problem& problem : *problems)
    problem.cause = frontend::NameFlags(problem.cause);
  absl::Status printed =
      PrintResult(flags.json ? ProblemsAsJson(*problems) : AsText(*problems));
  if (!printed.ok()) return printed;
  return IsSound(*problems) ? ExitStatus::kDone : ExitStatus::kDifferent;
}

}  // namespace

Command AddCheck(CLI::App& app) {
  const auto flags = std::make_shared<Flags>();
  CLI::App* parser =
      app.add_subcommand("check", "Say whether TensorFlow would load a model");
  parser
      ->add_option("MODEL", flags->model,
                   "A model or MLIR, or - for standard input")
      ->required();
  parser->add_flag("--json", flags->json, "Write JSON");
  flags->input.AddTo(*parser);
  flags->input.AddCheckpointTo(
      *parser,
      "Hold the variables to this checkpoint instead of the model's own");
  return {parser, [flags] { return Run(*flags); }};
}

}  // namespace graphlift::cli
