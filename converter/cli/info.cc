#include <memory>
#include <string>
#include <utility>

#include "converter/cli/command.h"
#include "converter/cli/entry_flags.h"
#include "converter/cli/flags.h"
#include "graphlift/inspect.h"
#include "graphlift/shapes.h"
#include "graphlift/signature.h"

namespace graphlift::cli {
namespace {

struct Flags {
  std::string model;
  std::string signature;
  InputFlags input;
  DescribeOptions describe;
  bool infer_shapes = false;
};

absl::StatusOr<ExitStatus> Run(Flags flags) {
  absl::StatusOr<LoadOptions> options = flags.input.Options();
  if (!options.ok()) return options.status();
  options->allow_elided = true;
  flags.describe.ops = options->ops;
  flags.describe.warn = PrintMessage;
  absl::StatusOr<Model> model = LoadToLookAt(flags.model, *options);
  if (model.ok() && !flags.signature.empty()) {
    model = ExtractSignature(
        *model, {.signature = flags.signature, .ops = options->ops});
  }
  if (model.ok() && flags.infer_shapes) {
    auto layers = MeasureLayers(*model, {.ops = options->ops});
    if (!layers.ok()) return layers.status();
    flags.describe.layers = *std::move(layers);
    model = InferShapes(*model, {.ops = options->ops});
  }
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
  AddSignatureFlag(*parser, flags->signature,
                   "Show what this signature computes, inlined and pruned");
  parser->add_flag("--json", flags->describe.json, "Write JSON");
  parser->add_flag("--infer-shapes", flags->infer_shapes,
                   "Show inferred shapes, and each layer's parameters and "
                   "multiply-adds");
  flags->input.AddTo(*parser);
  flags->input.AddCheckpointTo(
      *parser, "List this checkpoint instead of the model's own");
  return {parser, [flags] { return Run(*flags); }};
}

}  // namespace graphlift::cli
