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
  frontend::EntryText entry;
};

absl::StatusOr<ExitStatus> Run(const Flags& flags) {
  absl::Status spared = flags.input.CheckSpared(
      flags.model,
      {.path = flags.output, .weights = flags.ir.Options().weights});
  if (!spared.ok()) return spared;
  absl::StatusOr<LoadOptions> options = flags.input.Options();
  if (!options.ok()) return options.status();
  const absl::StatusOr<EntryOptions> entry =
      ParseEntry(flags.entry, flags.import.entry);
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
  AddChoice<Dialect>(
      parser, "--dialect", flags.import.dialect,
      {{"tfg", Dialect::kTfg},
       {"executor", Dialect::kExecutor},
       {"linalg", Dialect::kLinalg},
       {"saved-model", Dialect::kSavedModel}},
      "tfg (the default) is exact; linalg is frozen, for stock MLIR to "
      "compile; executor is what TensorFlow's compiler passes take; "
      "saved-model adds signatures, variables and assets to that");
  std::string group = "With --dialect=executor or --dialect=linalg";
  AddEntryFlags(parser, flags.entry, group);
  parser
      .add_flag("--prune", flags.import.entry.prune,
                "Leave out the nodes that no output needs")
      ->group(group);
  group = "With --dialect=executor";
  parser
      .add_flag("--graph-as-function", flags.import.entry.graph_as_function,
                "Take the inputs and outputs from the _Arg and _Retval nodes")
      ->group(group);
  parser
      .add_flag("--convert-legacy-fed-inputs",
                flags.import.entry.convert_legacy_fed_inputs,
                "Take each LegacyFedInput among the inputs for a Placeholder")
      ->group(group);
}

void AddSavedModelFlags(CLI::App& parser, ImportOptions& import) {
  std::string group =
      "With --dialect=saved-model, which also takes --signature and --function";
  const auto add = [&](const char* flag, bool& target, const char* help) {
    parser.add_flag(flag, target, help)->group(group);
  };
  parser
      .add_option("--exported-names", import.entry.exported_names,
                  "The signatures or functions to export; by default all")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("NAME,...")
      ->group(group);
  add("--object-graph", import.entry.object_graph,
      "Export the functions of the object graph, and no signatures");
  add("!--no-lift-variables", import.lift_variables,
      "Leave variables as ops, and their values in the checkpoint");
  group = "With --dialect=executor or --dialect=saved-model";
  add("--upgrade-legacy", import.upgrade_legacy,
      "Name each resource, and refuse a graph with Switch and Merge");
  add("--splat-weights", import.splat_weights,
      "Replace the weights, to share the model without them");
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
  AddSavedModelFlags(*parser, flags->import);
  return {parser, [flags] { return Run(*flags); }};
}

}  // namespace graphlift::cli
