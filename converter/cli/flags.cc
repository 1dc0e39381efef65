#include "converter/cli/flags.h"

#include "converter/cli/command.h"

namespace graphlift::cli {

void AddCheckpointFlag(CLI::App& parser, std::string& checkpoint,
                       const std::string& help) {
  parser.add_option("--checkpoint", checkpoint, help)->type_name("PREFIX|DIR");
}

void InputFlags::AddTo(CLI::App& parser) {
  AddChoice<ModelKind>(parser, "--kind", read_.kind,
                       {{"graphdef", ModelKind::kGraphDef},
                        {"metagraph", ModelKind::kMetaGraph},
                        {"savedmodel", ModelKind::kSavedModel}},
                       "The kind of model, where its content is ambiguous");
  parser
      .add_option("--tags", read_.tags,
                  "Take only the MetaGraph with these tags")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("TAG,...");
  parser.add_flag("--graph-only", read_.graph_only,
                  "Take only the GraphDef of a MetaGraph or SavedModel");
  parser
      .add_option("--ops", op_lists_,
                  "An OpList that defines custom ops; may be repeated")
      ->allow_extra_args(false)
      ->type_name("FILE");
}

void InputFlags::AddVariablesTo(CLI::App& parser, const std::string& help) {
  parser.add_flag("--variables", read_.variables, help);
}

void InputFlags::AddCheckpointTo(CLI::App& parser, const std::string& help) {
  AddCheckpointFlag(parser, read_.checkpoint, help);
}

absl::StatusOr<LoadOptions> InputFlags::Options() const {
  LoadOptions options = {.read = read_};
  options.read.warn = PrintMessage;
  for (const std::string& path : op_lists_) {
    const absl::StatusOr<proto::OpList> ops = ReadOpList(path);
    if (!ops.ok()) return ops.status();
    options.ops.MergeFrom(*ops);
  }
  return options;
}

absl::Status InputFlags::CheckSpared(const std::string& input,
                                     const PlannedOutput& output) const {
  std::vector<std::string> inputs = op_lists_;
  inputs.push_back(input);
  PlannedOutput planned = output;
  if (!read_.checkpoint.empty()) planned.checkpoint = read_.checkpoint;
  return CheckSparesInputs(planned, inputs);
}

absl::StatusOr<Model> LoadToLookAt(const std::string& path,
                                   const LoadOptions& options) {
  LoadOptions whole = options;
  whole.read.tags.clear();
  whole.read.graph_only = false;
  const absl::StatusOr<Model> model = LoadModel(path, whole);
  if (!model.ok()) return model.status();
  return SelectToLookAt(*model, options.read);
}

absl::StatusOr<Model> SelectToLookAt(const Model& model,
                                     const ReadOptions& options) {
  const absl::StatusOr<Model> tagged =
      SelectFromModel(model, {.tags = options.tags, .warn = options.warn});
  if (!tagged.ok()) return tagged.status();
  return SelectFromModel(*tagged, {.graph_only = options.graph_only,
                                   .variables = options.variables,
                                   .checkpoint = options.checkpoint});
}

void ModelOutputFlags::AddTo(CLI::App& parser) {
  AddChoice<Encoding>(
      parser, "--encoding", write_.encoding,
      {{"binary", Encoding::kBinary},
       {"text", Encoding::kText},
       {"json", Encoding::kJson}},
      "The model's encoding, instead of the one that its extension stands for");
  parser
      .add_option("--from", write_.copy_from,
                  "The SavedModel whose variables and assets a folder gets")
      ->type_name("DIR");
  parser.add_flag("--allow-loss", write_.allow_loss,
                  "Write a file even if it cannot hold everything");
}

WriteOptions ModelOutputFlags::Options() const {
  WriteOptions options = write_;
  options.warn = PrintMessage;
  return options;
}

void IrOutputFlags::AddTo(CLI::App& parser) {
  AddChoice<WeightStorage>(
      parser, "--weights", write_.weights,
      {{"inline", WeightStorage::kInline},
       {"numbers", WeightStorage::kNumbers},
       {"external", WeightStorage::kExternal}},
      "Keep large tensors in the text as hex (the default) "
      "or as numbers, or in a .safetensors file beside it");
  CLI::Option* generic = parser.add_flag_callback(
      "--generic", [this] { write_.format = IrFormat::kGenericText; },
      "Write the generic form, which stock MLIR tools read");
  parser
      .add_flag_callback(
          "--bytecode", [this] { write_.format = IrFormat::kBytecode; },
          "Write bytecode, as for a name that ends in .mlirbc")
      ->excludes(generic);
}

WriteIrOptions IrOutputFlags::Options() const {
  WriteIrOptions options = write_;
  options.warn = PrintMessage;
  return options;
}

mlir::MLIRContext* NewContext() {
  // One thread builds the IR, and is faster without the context's locks.
  auto* context = new mlir::MLIRContext(mlir::MLIRContext::Threading::DISABLED);
  context->disableMultithreading();  // Only this reaches the uniquers.
  return context;
}

}  // namespace graphlift::cli
