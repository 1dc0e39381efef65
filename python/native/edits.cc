// What takes a model through MLIR: importing, passes and freezing.

#include "python/native/call.h"

// The rest follows Python's headers.
#include <filesystem>
#include <optional>

#include "converter/frontend/entry_text.h"
#include "graphlift/check.h"
#include "graphlift/convert.h"
#include "graphlift/freeze.h"
#include "graphlift/ir_file.h"
#include "graphlift/passes.h"

namespace graphlift::python {
namespace {

using OwningModule = mlir::OwningOpRef<mlir::ModuleOp>;
using std::filesystem::path;

struct Importing {
  frontend::EntryText entry;
  ImportOptions options;
};

// Gives `use` the model's IR, in a context that ends with the call.
template <typename Use>
auto WithModule(const Model& model, Importing importing,
                const WarningHandler& warn, const Use& use)
    -> decltype(use(mlir::ModuleOp())) {
  ImportOptions& options = importing.options;
  const absl::StatusOr<EntryOptions> entry =
      ParseEntry(importing.entry, options.entry);
  if (!entry.ok()) return entry.status();
  options.entry = *entry;
  options.warn = warn;
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  context.disableMultithreading();  // Only this reaches the uniquers.
  const absl::StatusOr<OwningModule> module = Import(model, &context, options);
  if (!module.ok()) return module.status();
  return use(**module);
}

// An edited model still has the folder and the ops of its original.
absl::StatusOr<Model> Inherit(const Model& original,
                              const absl::StatusOr<Model>& edited) {
  if (!edited.ok()) return edited;
  ModelSource source = original.source();
  source.text.Clear();
  source.checkpoint = edited->source().checkpoint;
  source.is_frozen = edited->source().is_frozen;
  if (edited->kind() != ModelKind::kSavedModel) source.folder.clear();
  return Joined(Model(edited->kind(), edited->bytes(), std::move(source)));
}

nb::bytes ToIr(const Model& model, const Importing& importing, IrFormat format,
               WeightStorage weights) {
  return ToBytes(Call([&](const WarningHandler& warn) {
    return WithModule(model, importing, warn, [&](mlir::ModuleOp module) {
      return SerializeIr(module, format, weights);
    });
  }));
}

void SaveIr(const Model& model, const path& output,
            const std::optional<path>& origin, const Importing& importing,
            std::optional<IrFormat> format, WeightStorage weights) {
  Call([&](const WarningHandler& warn) {
    std::vector<std::string> inputs;
    if (origin) inputs.push_back(*origin);
    // IR may take the place of the IR that it was read from.
    const bool edits = origin && model.source().is_mlir &&
                       importing.options.dialect != Dialect::kLinalg;
    absl::Status spared = CheckSparesInputs(
        {.path = output, .weights = weights, .edits = edits ? *origin : ""},
        inputs);
    if (!spared.ok()) return spared;
    return WithModule(model, importing, warn, [&](mlir::ModuleOp module) {
      return WriteIr(module, output,
                     {.format = format, .weights = weights, .warn = warn});
    });
  });
}

Model Optimize(const Model& model, const std::string& pipeline) {
  Report({}, CheckPipeline(pipeline));
  const ModelSource& source = model.source();
  return Call([&](const WarningHandler& warn) {
    return WithModule(
        model, {}, warn, [&](mlir::ModuleOp module) -> absl::StatusOr<Model> {
          // A pass may bring in an op that the IR does not carry yet.
          absl::Status ran = RunPipeline(
              module, pipeline,
              {.ops = source.ops, .warn = warn, .folder = source.folder});
          if (!ran.ok()) return ran;
          WarnOfProblems(module, {.ops = source.ops}, warn);
          return Inherit(
              model, Export(module, {.assume_verified = true, .warn = warn}));
        });
  });
}

Model FreezeModel(const Model& model, const frontend::EntryText& text,
                  const path& checkpoint, ModelKind kind) {
  return Call([&](const WarningHandler& warn) -> absl::StatusOr<Model> {
    const absl::StatusOr<EntryOptions> entry = ParseEntry(text);
    if (!entry.ok()) return entry.status();
    return Inherit(model, Freeze(model, {.entry = *entry,
                                         .checkpoint = checkpoint,
                                         .kind = kind,
                                         .warn = warn}));
  });
}

void Construct(Importing* self, Dialect dialect,
               const frontend::EntryText& entry, const path& checkpoint,
               std::vector<std::string> exported_names, bool prune,
               bool graph_as_function, bool convert_legacy_fed_inputs,
               bool object_graph, bool infer_shapes, bool lift_variables,
               bool upgrade_legacy, bool splat_weights) {
  new (self) Importing{
      entry,
      {.dialect = dialect,
       .entry = {.prune = prune,
                 .graph_as_function = graph_as_function,
                 .convert_legacy_fed_inputs = convert_legacy_fed_inputs,
                 .exported_names = std::move(exported_names),
                 .object_graph = object_graph},
       .infer_shapes = infer_shapes,
       .checkpoint = checkpoint,
       .lift_variables = lift_variables,
       .upgrade_legacy = upgrade_legacy,
       .splat_weights = splat_weights}};
}

}  // namespace

void BindEdits(nb::module_& module) {
  using nb::literals::operator""_a;
  nb::enum_<Dialect>(module, "Dialect")
      .value("tfg", Dialect::kTfg)
      .value("executor", Dialect::kExecutor)
      .value("linalg", Dialect::kLinalg)
      .value("saved_model", Dialect::kSavedModel);
  nb::enum_<IrFormat>(module, "Format")
      .value("text", IrFormat::kText)
      .value("generic", IrFormat::kGenericText)
      .value("bytecode", IrFormat::kBytecode);
  nb::enum_<WeightStorage>(module, "Storage")
      .value("inline", WeightStorage::kInline)
      .value("numbers", WeightStorage::kNumbers)
      .value("external", WeightStorage::kExternal);
  nb::class_<Importing>(module, "Importing")
      .def("__init__", Construct, "dialect"_a, "entry"_a, "checkpoint"_a,
           "exported_names"_a, "prune"_a, "graph_as_function"_a,
           "convert_legacy_fed_inputs"_a, "object_graph"_a, "infer_shapes"_a,
           "lift_variables"_a, "upgrade_legacy"_a, "splat_weights"_a);
  module.def("to_ir", ToIr);
  module.def("save_ir", SaveIr, "model"_a, "output"_a, "origin"_a.none(),
             "importing"_a, "format"_a.none(), "weights"_a);
  module.def("optimize", Optimize);
  module.def("freeze", FreezeModel);
}

}  // namespace graphlift::python
