#include "graphlift/freeze.h"

#include <filesystem>
#include <memory>
#include <string>
#include <system_error>

#include "converter/cli/command.h"
#include "converter/cli/entry_flags.h"
#include "converter/cli/flags.h"
#include "converter/frontend/save.h"
#include "graphlift/model_file.h"

namespace graphlift::cli {
namespace {

struct Flags {
  std::string model;
  std::string output;
  std::string checkpoint;
  InputFlags input;
  frontend::EntryText entry;
  ModelOutputFlags written;
};

bool HasAssets(const Model& model) {
  const std::filesystem::path folder = model.source().folder;
  std::error_code error;
  return !folder.empty() &&
         !std::filesystem::is_empty(folder / "assets", error) && !error;
}

absl::StatusOr<ExitStatus> Run(const Flags& flags) {
  const absl::StatusOr<EntryOptions> entry = ParseEntry(flags.entry);
  if (!entry.ok()) return entry.status();
  // A frozen folder keeps no variables, even where it is its own source.
  const std::string copy_from =
      flags.output.ends_with('/') ? "" : flags.written.Options().copy_from;
  absl::Status spared =
      flags.input.CheckSpared(flags.model, {.path = flags.output,
                                            .copy_from = copy_from,
                                            .checkpoint = flags.checkpoint});
  if (!spared.ok()) return spared;
  const absl::StatusOr<LoadOptions> options = flags.input.Options();
  if (!options.ok()) return options.status();
  const absl::StatusOr<Model> model = LoadModel(flags.model, *options);
  if (!model.ok()) return model.status();
  const absl::StatusOr<Model> frozen =
      Freeze(*model, {.entry = *entry,
                      .checkpoint = flags.checkpoint,
                      .kind = frontend::KindFor(flags.output),
                      .ops = options->ops,
                      .warn = PrintMessage});
  if (!frozen.ok()) return frozen.status();
  WriteOptions write = flags.written.Options();
  if (write.copy_from.empty() && flags.output.ends_with('/'))
    write.copy_from = model->source().folder;
  // `Freeze` itself tells what a bare graph loses.
  if (frozen->kind() != ModelKind::kGraphDef && !flags.output.ends_with('/') &&
      HasAssets(*model)) {
    PrintMessage(flags.output +
                 ": warning: the model's assets are only copied to a folder, "
                 "whose name ends in '/'");
  }
  return DoneUnless(WriteModel(*frozen, flags.output, write));
}

}  // namespace

Command AddFreeze(CLI::App& app) {
  const auto flags = std::make_shared<Flags>();
  CLI::App* parser = app.add_subcommand(
      "freeze",
      "Turn a model's variables into constants, and inline its calls");
  parser
      ->add_option("MODEL", flags->model,
                   "A SavedModel, a .meta file beside its checkpoint, or any "
                   "model or MLIR")
      ->required();
  parser
      ->add_option(
          "-o,--output", flags->output,
          "A .pb, .pbtxt or .json file for the bare graph, or DIR/ for "
          "a SavedModel with its signature, initializers and assets")
      ->required()
      ->type_name("MODEL");
  const std::string group =
      "The entry, by default the only or default signature";
  AddEntryFlags(*parser, flags->entry, group);
  AddCheckpointFlag(*parser, flags->checkpoint,
                    "The variables' values; by default the model's own");
  flags->input.AddTo(*parser);
  flags->written.AddTo(*parser);
  return {parser, [flags] { return Run(*flags); }};
}

}  // namespace graphlift::cli
