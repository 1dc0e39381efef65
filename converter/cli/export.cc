#include <filesystem>
#include <memory>
#include <string>

#include "converter/cli/command.h"
#include "converter/cli/flags.h"
#include "graphlift/check.h"
#include "graphlift/convert.h"
#include "graphlift/ir_file.h"

namespace graphlift::cli {
namespace {

struct Flags {
  std::string ir;
  std::string output = "-";
  InputFlags input;
  ModelOutputFlags model;
  EntryNodes entry = EntryNodes::kPlaceholders;
};

// Checking takes longer than exporting, so a large graph is left to `check`.
bool IsQuickToCheck(mlir::ModuleOp module) {
  constexpr int kMostOps = 8000;
  int count = 0;
  return !module
              .walk([&](mlir::Operation*) {
                return ++count > kMostOps ? mlir::WalkResult::interrupt()
                                          : mlir::WalkResult::advance();
              })
              .wasInterrupted();
}

// A module of `tf_saved_model` that has nothing but functions, of which one is
// the entry, is also one of the executor dialect. A plain file gets that graph.
void PreferGraph(mlir::ModuleOp module, const std::filesystem::path& output) {
  if (!output.has_filename() || output.stem() == "saved_model") return;
  int entries = 0;
  bool has_main = false;
  for (mlir::Operation& op : *module.getBody()) {
    if (op.getName().getStringRef() != "func.func") return;
    entries += op.hasAttr("tf.entry_function") ? 1 : 0;
    has_main |= op.getAttrOfType<mlir::StringAttr>("sym_name") == "main";
  }
  if (has_main || entries == 1) module->removeAttr("tf_saved_model.semantics");
}

absl::StatusOr<ExitStatus> Run(const Flags& flags) {
  absl::Status spared = flags.input.CheckSpared(
      flags.ir,
      {.path = flags.output, .copy_from = flags.model.Options().copy_from});
  if (!spared.ok()) return spared;
  const absl::StatusOr<LoadOptions> options = flags.input.Options();
  if (!options.ok()) return options.status();
  auto module = ReadIr(flags.ir, NewContext());
  if (!module.ok()) return module.status();
  PreferGraph(**module, flags.output);
  const mlir::ModuleOp ir = module->release();
  absl::StatusOr<Model> model = Export(ir, {.ops = options->ops,
                                            .assume_verified = true,
                                            .entry = flags.entry,
                                            .warn = PrintMessage});
  if (model.ok()) model = SelectFromModel(*model, options->read);
  if (!model.ok()) return model.status();
  if (IsQuickToCheck(ir))
    WarnOfProblems(ir, {.ops = options->ops}, PrintMessage);
  return DoneUnless(WriteModel(*model, flags.output, flags.model.Options()));
}

}  // namespace

Command AddExport(CLI::App& app) {
  const auto flags = std::make_shared<Flags>();
  CLI::App* parser =
      app.add_subcommand("export", "Lower MLIR back into a model");
  parser
      ->add_option("IR", flags->ir,
                   "MLIR text or bytecode, or - for standard input")
      ->required();
  parser
      ->add_option("-o,--output", flags->output,
                   "The .pb, .pbtxt or .json file, or DIR/ for a SavedModel "
                   "folder; by default standard output")
      ->type_name("MODEL");
  flags->input.AddTo(*parser);
  parser->remove_option(parser->get_option("--kind"));  // The IR says which.
  flags->model.AddTo(*parser);
  AddChoice<EntryNodes>(
      *parser, "--entry", flags->entry,
      {{"placeholders", EntryNodes::kPlaceholders},
       {"arg-retval", EntryNodes::kArgRetval}},
      "In the executor dialect, @main's arguments and results become nodes "
      "that a session feeds and fetches (the default), or _Arg and _Retval");
  return {parser, [flags] { return Run(*flags); }};
}

}  // namespace graphlift::cli
