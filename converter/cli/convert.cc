#include <filesystem>
#include <memory>
#include <string>
#include <system_error>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "converter/cli/command.h"
#include "converter/cli/entry_flags.h"
#include "converter/cli/flags.h"
#include "graphlift/model_file.h"
#include "graphlift/signature.h"

namespace graphlift::cli {
namespace {

struct Flags {
  std::string model;
  std::string output = "-";
  InputFlags input;
  EntryFlags entry;
  ModelOutputFlags written;
};

void WarnOfFilesLeftBehind(const Model& model, const std::string& output) {
  const std::filesystem::path folder = model.source().folder;
  if (folder.empty() || output.ends_with('/')) return;
  for (const std::string part : {"variables", "assets"}) {
    std::error_code error;
    if (std::filesystem::is_empty(folder / part, error) || error ||
        (part == "variables" && model.source().checkpoint)) {
      continue;
    }
    PrintMessage(absl::StrCat(output == "-" ? "<stdout>" : output,
                              ": warning: a file does not hold the model's ",
                              part, "; --from ", folder.native(),
                              " gives them to a folder that is made from it"));
  }
}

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
  const absl::StatusOr<EntryOptions> entry = flags.entry.Options({});
  if (!entry.ok()) return entry.status();
  const ModelKind kind = KindFor(flags.output);
  if (kind == ModelKind::kGraphDef && flags.entry.IsGiven()) {
    return absl::InvalidArgumentError(
        "error: inputs and outputs make a signature, which only a SavedModel "
        "holds; end the output in '/', or cut a graph with `freeze`");
  }
  WriteOptions write = flags.written.Options();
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
  if (is_folder && write.copy_from.empty())
    write.copy_from = model->source().folder;
  if (kind != ModelKind::kGraphDef) {
    model = Repackage(entry->outputs.empty()
                          ? WithOwnSignature(*model, flags.model, *options)
                          : *model,
                      {.kind = kind,
                       .entry = *entry,
                       .ops = options->ops,
                       .warn = PrintMessage});
    if (!model.ok()) return model.status();
  }
  const absl::Status written = WriteModel(*model, flags.output, write);
  if (written.ok()) WarnOfFilesLeftBehind(*model, flags.output);
  return DoneUnless(written);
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
  flags->entry.AddTo(*parser, "The signature of a SavedModel for serving");
  flags->input.AddTo(*parser);
  flags->input.AddCheckpointTo(
      *parser, "The variables' values; by default the model's own");
  flags->written.AddTo(*parser);
  return {parser, [flags] { return Run(*flags); }};
}

}  // namespace graphlift::cli
