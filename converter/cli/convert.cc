#include <filesystem>
#include <memory>
#include <string>
#include <system_error>

#include "absl/status/status.h"
#include "converter/cli/command.h"
#include "converter/cli/entry_flags.h"
#include "converter/cli/flags.h"
#include "converter/frontend/save.h"
#include "graphlift/model_file.h"

namespace graphlift::cli {
namespace {

struct Flags {
  std::string model;
  std::string output = "-";
  InputFlags input;
  frontend::EntryText entry;
  ModelOutputFlags written;
};

// TensorFlow.js and TensorBoard keep a signature beside the graph.
Model WithOwnSignature(const Model& graph, const std::string& path,
                       LoadOptions options) {
  if (std::error_code ignored;
      graph.kind() != ModelKind::kGraphDef || options.read.kind ||
      !std::filesystem::is_regular_file(graph.source().path, ignored)) {
    return graph;
  }
  options.read.kind = ModelKind::kMetaGraph;
  options.read.warn = nullptr;
  return LoadModel(path, options).value_or(graph);
}

absl::StatusOr<ExitStatus> Run(const Flags& flags) {
  const absl::StatusOr<EntryOptions> entry = ParseEntry(flags.entry);
  if (!entry.ok()) return entry.status();
  absl::Status fits = frontend::CheckEntryFits(flags.entry, flags.output);
  if (!fits.ok()) return fits;
  const WriteOptions write = flags.written.Options();
  const bool is_folder = flags.output.ends_with('/');
  const absl::StatusOr<LoadOptions> options = flags.input.Options();
  if (!options.ok()) return options.status();
  // Only another encoding of the whole model may take the model's place.
  const bool loses_nothing =
      !flags.entry.IsGiven() && write.copy_from.empty() &&
      options->read.checkpoint.empty() && options->read.tags.empty() &&
      !options->read.graph_only;
  absl::Status spared = flags.input.CheckSpared(
      flags.model,
      {.path = flags.output,
       .copy_from = write.copy_from.empty() ? flags.model : write.copy_from,
       .edits = is_folder && loses_nothing ? flags.model : ""});
  if (!spared.ok()) return spared;
  absl::StatusOr<Model> model = LoadModel(flags.model, *options);
  if (!model.ok()) return model.status();
  if (frontend::KindFor(flags.output) != ModelKind::kGraphDef &&
      entry->outputs.empty()) {
    model = WithOwnSignature(*model, flags.model, *options);
  }
  return DoneUnless(
      frontend::Save(*model, flags.output,
                     {.entry = *entry, .ops = options->ops, .write = write}));
}

}  // namespace

Command AddConvert(CLI::App& app) {
  const auto flags = std::make_shared<Flags>();
  CLI::App* parser =
      app.add_subcommand("convert", "Change a model's encoding or container");
  parser
      ->add_option("MODEL", flags->model,
                   "A model, a .meta file, a TensorFlow.js graph model, an "
                   "event file or MLIR, or - for standard input")
      ->required();
  parser
      ->add_option(
          "-o,--output", flags->output,
          "A .pb, .pbtxt or .json file, X.meta with its checkpoint, or "
          "DIR/ for a SavedModel; by default text on standard output")
      ->type_name("MODEL");
  AddEntryFlags(*parser, flags->entry,
                "The signature of a SavedModel for serving");
  flags->input.AddTo(*parser);
  flags->input.AddCheckpointTo(
      *parser, "The variables' values; by default the model's own");
  flags->written.AddTo(*parser);
  return {parser, [flags] { return Run(*flags); }};
}

}  // namespace graphlift::cli
