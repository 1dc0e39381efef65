#include <memory>
#include <string>

#include "converter/cli/command.h"
#include "converter/cli/dialect_flags.h"
#include "converter/cli/flags.h"
#include "graphlift/convert.h"
#include "graphlift/ir_file.h"

namespace graphlift::cli {
namespace {

struct Flags {
  std::string model;
  std::string output = "-";
  InputFlags input;
  IrOutputFlags ir;
  DialectFlags dialect;
};

absl::StatusOr<ExitStatus> Run(const Flags& flags) {
  const absl::Status spared = flags.input.CheckSpared(
      flags.model,
      {.path = flags.output, .weights = flags.ir.Options().weights});
  if (!spared.ok()) return spared;
  const absl::StatusOr<LoadOptions> options = flags.input.Options();
  if (!options.ok()) return options.status();
  absl::StatusOr<ImportOptions> import = flags.dialect.Options();
  if (!import.ok()) return import.status();
  import->ops = options->ops;
  import->warn = PrintMessage;
  const absl::StatusOr<Model> model = ReadModel(flags.model, options->read);
  if (!model.ok()) return model.status();
  auto module = Import(*model, NewContext(), *import);
  if (!module.ok()) return module.status();
  return DoneUnless(
      WriteIr(module->release(), flags.output, flags.ir.Options()));
}

}  // namespace

Command AddImport(CLI::App& app) {
  const auto flags = std::make_shared<Flags>();
  CLI::App* parser = app.add_subcommand("import", "Lift a model into MLIR");
  parser
      ->add_option(
          "MODEL", flags->model,
          "A GraphDef, MetaGraph or SavedModel, or - for standard input")
      ->required();
  parser
      ->add_option("-o,--output", flags->output,
                   "The .mlir or .mlirbc file; by default standard output")
      ->type_name("IR");
  flags->input.AddTo(*parser);
  flags->input.AddVariablesTo(*parser,
                              "Lift the values in the model's checkpoint too");
  flags->input.AddCheckpointTo(*parser);
  flags->ir.AddTo(*parser);
  flags->dialect.AddTo(*parser);
  return {parser, [flags] { return Run(*flags); }};
}

}  // namespace graphlift::cli
