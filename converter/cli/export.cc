#include <memory>
#include <string>

#include "converter/cli/command.h"
#include "converter/cli/flags.h"
#include "converter/frontend/save.h"
#include "graphlift/check.h"
#include "graphlift/convert.h"
#include "graphlift/ir_file.h"
#include "mlir/IR/Builders.h"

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

// A module of `tf_saved_model` that is just an entry and its functions exports
// as a graph, unless it has tags.
void AskForSavedModel(mlir::ModuleOp module) {
  constexpr llvm::StringLiteral kTags = "graphlift.tags";
  if (module->hasAttr("tf_saved_model.semantics") && !module->hasAttr(kTags))
    module->setAttr(kTags, mlir::Builder(module).getStrArrayAttr({"serve"}));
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
  if (frontend::KindFor(flags.output) == ModelKind::kSavedModel &&
      flags.entry != EntryNodes::kArgRetval) {
    AskForSavedModel(**module);
  }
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
