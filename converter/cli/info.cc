#include <memory>
#include <string>

#include "converter/cli/command.h"
#include "converter/cli/flags.h"
#include "graphlift/inspect.h"

namespace graphlift::cli {
namespace {

struct Flags {
  std::string model;
  InputFlags input;
  DescribeOptions describe;
};

absl::StatusOr<ExitStatus> Run(Flags flags) {
  absl::StatusOr<LoadOptions> options = flags.input.Options();
  if (!options.ok()) return options.status();
  options->allow_elided = true;
  flags.describe.ops = options->ops;
  flags.describe.warn = PrintMessage;
  const absl::StatusOr<Model> model = LoadToLookAt(flags.model, *options);
  if (!model.ok()) return model.status();
  const absl::StatusOr<std::string> text =
      DescribeModel(*model, flags.describe);
  if (!text.ok()) return text.status();
  return DoneUnless(PrintResult(*text));
}

}  // namespace

Command AddInfo(CLI::App& app) {
  const auto flags = std::make_shared<Flags>();
  CLI::App* parser = app.add_subcommand(
      "info", "Show a model's signatures, inputs, outputs, ops and weights");
  parser
      ->add_option("MODEL", flags->model,
                   "A model or MLIR, or - for standard input")
      ->required();
  parser->add_flag("--json", flags->describe.json, "Write JSON");
  flags->input.AddTo(*parser);
  flags->input.AddCheckpointTo(
      *parser, "List this checkpoint instead of the model's own");
  return {parser, [flags] { return Run(*flags); }};
}

}  // namespace graphlift::cli
