#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "converter/cli/command.h"
#include "converter/cli/flags.h"
#include "graphlift/check.h"
#include "graphlift/convert.h"
#include "graphlift/ir_file.h"
#include "graphlift/passes.h"

namespace graphlift::cli {
namespace {

struct Flags {
  std::string source;
  std::string output = "-";
  std::vector<std::string> pipelines;
  bool is_quiet = false;
  InputFlags input;
  ModelOutputFlags model;
  IrOutputFlags ir;
};

// The output's name decides. Standard output gets MLIR unless a flag asks for a
// model's encoding.
absl::StatusOr<bool> WritesIr(const Flags& flags) {
  const WriteOptions model = flags.model.Options();
  const WriteIrOptions ir = flags.ir.Options();
  const bool writes_ir =
      flags.output == "-"
          ? !model.encoding
          : absl::EndsWithIgnoreCase(flags.output, ".mlir") ||
                absl::EndsWithIgnoreCase(flags.output, ".mlirbc");
  if (writes_ir &&
      (model.encoding || model.allow_loss || !model.copy_from.empty())) {
    return absl::InvalidArgumentError(
        "error: --encoding, --from and --allow-loss are for a model, but the "
        "output is MLIR");
  }
  if (!writes_ir && (ir.format || ir.weights != WeightStorage::kInline)) {
    return absl::InvalidArgumentError(
        "error: --weights, --generic and --bytecode are for MLIR, but the "
        "output is a model; name it .mlir or .mlirbc");
  }
  return writes_ir;
}

absl::Status WriteAsModel(mlir::ModuleOp module, const std::string& folder,
                          const Flags& flags) {
  const absl::StatusOr<Model> model =
      Export(module, {.assume_verified = true, .warn = PrintMessage});
  if (!model.ok()) return model.status();
  WriteOptions options = flags.model.Options();
  if (options.copy_from.empty() && flags.output.ends_with('/'))
    options.copy_from = folder;
  return WriteModel(*model, flags.output, options);
}

void PrintReport(std::string_view pass, std::string_view summary) {
  absl::FPrintF(stderr, "%s: %s\n", pass, EscapeForDisplay(summary));
}

absl::StatusOr<ExitStatus> Run(const Flags& flags) {
  // Mistakes in the command show before a large model is read.
  const std::string pipeline = absl::StrJoin(flags.pipelines, ",");
  if (absl::Status status = CheckPipeline(pipeline); !status.ok())
    return status;
  const absl::StatusOr<bool> writes_ir = WritesIr(flags);
  if (!writes_ir.ok()) return writes_ir.status();
  std::string copy_from = flags.model.Options().copy_from;
  if (copy_from.empty()) copy_from = flags.source;
  absl::Status spared = flags.input.CheckSpared(
      flags.source, {.path = flags.output,
                     .weights = flags.ir.Options().weights,
                     .copy_from = copy_from,
                     .edits = flags.source});
  if (!spared.ok()) return spared;
  const absl::StatusOr<LoadOptions> options = flags.input.Options();
  if (!options.ok()) return options.status();

  auto loaded = LoadModule(flags.source, NewContext(), *options);
  if (!loaded.ok()) return loaded.status();
  const mlir::ModuleOp module = loaded->module.release();
  PipelineOptions run = {
      .ops = options->ops, .warn = PrintMessage, .folder = loaded->folder};
  if (!flags.is_quiet) run.report = PrintReport;
  if (absl::Status status = RunPipeline(module, pipeline, run); !status.ok())
    return status;
  WarnOfProblems(module, {.ops = options->ops}, PrintMessage);
  return DoneUnless(*writes_ir
                        ? WriteIr(module, flags.output, flags.ir.Options())
                        : WriteAsModel(module, loaded->folder, flags));
}

std::string PassList() {
  std::string text = "PASSES:";
  for (const PassDescription& pass : ListPasses()) {
    constexpr size_t kColumn = 31;
    const bool fits = pass.usage.size() <= kColumn;
    if (!fits) absl::StrAppend(&text, "\n  ", pass.usage);
    absl::StrAppendFormat(&text, "\n  %-*s %s", kColumn, fits ? pass.usage : "",
                          pass.summary);
  }
  return text;
}

}  // namespace

Command AddOpt(CLI::App& app) {
  const auto flags = std::make_shared<Flags>();
  CLI::App* parser = app.add_subcommand("opt", "Edit a model with passes");
  parser
      ->add_option("INPUT", flags->source,
                   "A model or MLIR, or - for standard input")
      ->required();
  parser
      ->add_option("-o,--output", flags->output,
                   "A .pb, .pbtxt, .json, .mlir or .mlirbc file, or DIR/ for a "
                   "SavedModel folder; by default MLIR on standard output")
      ->type_name("OUTPUT");
  parser
      ->add_option("-p,--passes", flags->pipelines,
                   "The passes, as 'PASS{option=value},PASS'; may be repeated")
      ->allow_extra_args(false)
      ->required()
      ->type_name("PIPELINE");
  parser->add_flag("-q,--quiet", flags->is_quiet,
                   "Do not report what each pass changed");
  flags->input.AddTo(*parser);
  flags->input.AddVariablesTo(*parser,
                              "Lift the values in the model's checkpoint too");
  flags->input.AddCheckpointTo(*parser);
  flags->model.AddTo(*parser);
  flags->ir.AddTo(*parser);
  parser->footer(PassList());
  return {parser, [flags] { return Run(*flags); }};
}

}  // namespace graphlift::cli
