#include <memory>
#include <string>
#include <utility>

#include "converter/cli/command.h"
#include "converter/cli/entry_flags.h"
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
  ImportOptions import;
  EntryFlags entry;
};

absl::StatusOr<ExitStatus> Run(const Flags& flags) {
  const absl::Status spared = flags.input.CheckSpared(
      flags.model,
      {.path = flags.output, .weights = flags.ir.Options().weights});
  if (!spared.ok()) return spared;
  absl::StatusOr<LoadOptions> options = flags.input.Options();
  if (!options.ok()) return options.status();
  const absl::StatusOr<EntryOptions> entry =
      flags.entry.Options(flags.import.entry);
  if (!entry.ok()) return entry.status();
  ImportOptions import = flags.import;
  import.entry = *entry;
  import.ops = options->ops;
  import.warn = PrintMessage;
  if (import.dialect == Dialect::kLinalg) {
    // Freezing reads only the values that it needs.
    import.checkpoint = std::exchange(options->read.checkpoint, "");
    options->read.variables = false;
  }
  const absl::StatusOr<Model> model = ReadModel(flags.model, options->read);
  if (!model.ok()) return model.status();
  auto module = Import(*model, NewContext(), import);
  if (!module.ok()) return module.status();
  return DoneUnless(
      WriteIr(module->release(), flags.output, flags.ir.Options()));
}

void AddDialectFlags(CLI::App& parser, Flags& flags) {
  AddChoice<Dialect>(parser, "--dialect", flags.import.dialect,
                     {{"tfg", Dialect::kTfg},
                      {"executor", Dialect::kExecutor},
                      {"linalg", Dialect::kLinalg}},
                     "tfg (the default) is exact; executor is what "
                     "TensorFlow's compiler passes take; linalg is frozen, for "
                     "stock MLIR to compile");
  const std::string group = "With --dialect=executor";
  flags.entry.AddTo(parser, group);
  parser
      .add_flag("--prune", flags.import.entry.prune,
                "Leave out the nodes that no output needs")
      ->group(group);
  parser
      .add_flag("--graph-as-function", flags.import.entry.graph_as_function,
                "Take the inputs and outputs from the _Arg and _Retval nodes")
      ->group(group);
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
  parser->add_flag("--infer-shapes", flags->import.infer_shapes,
                   "Give each tensor the shape that the inputs imply");
  AddDialectFlags(*parser, *flags);
  return {parser, [flags] { return Run(*flags); }};
}

}  // namespace graphlift::cli
