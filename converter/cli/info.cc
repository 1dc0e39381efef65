#include <memory>
#include <string>

#include "converter/cli/command.h"
#include "converter/cli/entry_flags.h"
#include "converter/cli/flags.h"
#include "converter/frontend/look.h"

namespace graphlift::cli {
namespace {

struct Flags {
  std::string model;
  InputFlags input;
  frontend::InfoRequest info;
};

absl::StatusOr<ExitStatus> Run(Flags flags) {
  absl::StatusOr<LoadOptions> options = flags.input.Options();
  if (!options.ok()) return options.status();
  options->allow_elided = true;
  flags.info.describe.ops = options->ops;
  flags.info.describe.warn = PrintMessage;
  const absl::StatusOr<Model> model = LoadToLookAt(flags.model, *options);
  if (!model.ok()) return model.status();
  const absl::StatusOr<std::string> text = Describe(*model, flags.info);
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
  AddSignatureFlag(*parser, flags->info.signature,
                   "Show what this signature computes, inlined and pruned");
  parser->add_flag("--json", flags->info.describe.json, "Write JSON");
  parser->add_flag("--infer-shapes", flags->info.infer_shapes,
                   "Show inferred shapes, and each layer's parameters and "
                   "multiply-adds");
  flags->input.AddTo(*parser);
  flags->input.AddCheckpointTo(
      *parser, "List this checkpoint instead of the model's own");
  return {parser, [flags] { return Run(*flags); }};
}

}  // namespace graphlift::cli
