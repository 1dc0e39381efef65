#include "converter/api/tensorflow_dialects.h"

#include <memory>
#include <string_view>
#include <utility>

#include "converter/api/run_passes.h"
#include "converter/executor/executor.h"
#include "converter/executor/legacy.h"
#include "converter/executor/names.h"
#include "converter/executor/splat.h"
#include "converter/saved_model/names.h"
#include "converter/saved_model/saved_model.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir_bridge/passes/freeze/entry_nodes.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

using OwningModule = mlir::OwningOpRef<mlir::ModuleOp>;

// Adds a call of `entry.function` to the graph, and makes that the entry.
absl::Status CallFunction(GraphEdit& edit, EntryOptions& entry) {
  const auto is_named = [](const EntryInput& in) { return !in.name.empty(); };
  if (!entry.signature.empty() || !entry.outputs.empty() ||
      entry.graph_as_function || llvm::any_of(entry.inputs, is_named)) {
    return Invalid(
        "give a signature, a function, or inputs and outputs, but only one of "
        "these");
  }
  BodyEdit nodes(*edit.main(), edit);
  passes::Captures captures(/*checkpoint=*/"", nodes);
  ASSIGN_OR_RETURN(passes::Endpoints endpoints,
                   passes::AddCall(entry.function, captures, nodes));
  if (!entry.inputs.empty() && entry.inputs.size() != endpoints.inputs.size()) {
    return Invalid(entry.inputs.size(), " types or shapes are given for the ",
                   endpoints.inputs.size(), " inputs of the function");
  }
  edit.DropObjectGraph();
  RETURN_IF_ERROR(passes::MakeEntryNodes(nodes, endpoints));
  entry.inputs.resize(endpoints.inputs.size());
  for (auto [input, endpoint] : llvm::zip(entry.inputs, endpoints.inputs))
    input.name = endpoint.tensor;
  for (const passes::Endpoint& output : endpoints.outputs) {
    (output.dtype == proto::DT_INVALID ? entry.control_outputs : entry.outputs)
        .push_back(output.tensor);
  }
  entry.prune = true;
  return absl::OkStatus();
}

// The edits of the graph that come before it is cut.
absl::Status Prepare(mlir::ModuleOp module, const Environment& environment,
                     const ImportOptions& options, EntryOptions& entry) {
  const llvm::SmallVector<mlir::ModuleOp> graphs = GraphModules(module);
  // The conversion itself refuses several graphs.
  if (graphs.size() != 1 ||
      (entry.function.empty() && !options.upgrade_legacy &&
       !entry.convert_legacy_fed_inputs)) {
    return absl::OkStatus();
  }
  Report report;
  ASSIGN_OR_RETURN(const std::unique_ptr<GraphEdit> edit,
                   GraphEdit::Open(graphs.front(), environment, report));
  if (!edit->main()) return Invalid("the model has no graph");
  if (options.upgrade_legacy) executor::NameResources(*edit);
  if (entry.convert_legacy_fed_inputs)
    RETURN_IF_ERROR(executor::ConvertLegacyFedInputs(entry.inputs, *edit));
  if (!entry.function.empty()) RETURN_IF_ERROR(CallFunction(*edit, entry));
  edit->Commit();
  for (const std::string& cause : report.warnings()) {
    if (options.warn) options.warn(FormatWarning(PlaceOf(module), cause));
  }
  return absl::OkStatus();
}

absl::StatusOr<OwningModule> Convert(mlir::ModuleOp module,
                                     const std::string& folder,
                                     const ImportOptions& options) {
  const Environment environment = EnvironmentOf(
      {.ops = options.ops, .warn = options.warn, .folder = folder});
  EntryOptions entry = options.entry;
  OwningModule converted;
  if (options.dialect == Dialect::kSavedModel) {
    ASSIGN_OR_RETURN(
        converted,
        saved_model::FromTfg(module,
                             {.entry = entry,
                              .lift_variables = options.lift_variables,
                              .has_inferred_shapes = options.infer_shapes},
                             environment));
  } else {
    RETURN_IF_ERROR(Prepare(module, environment, options, entry));
    ASSIGN_OR_RETURN(
        converted,
        executor::FromTfg(module, {entry, options.warn, options.infer_shapes}));
  }
  if (options.upgrade_legacy)
    RETURN_IF_ERROR(executor::CheckIsFunctional(*converted));
  if (options.splat_weights) executor::SplatWeights(*converted);
  return converted;
}

// Release 1.0.0 exports a module that is just an entry and its functions as a
// graph, whatever its attributes say, so only tags make that a SavedModel.
bool IsPlainGraph(mlir::ModuleOp module) {
  if (module->hasAttr(saved_model::kTagsAttr)) return false;
  int entries = 0;
  bool has_main = false;
  for (mlir::Operation& op : *module.getBody()) {
    auto function = llvm::dyn_cast<mlir::func::FuncOp>(op);
    if (!function) return false;
    entries += function->hasAttr(executor::kEntryAttr) ? 1 : 0;
    has_main |= function.getSymName() == executor::kMain;
  }
  return has_main || entries == 1;
}

}  // namespace

absl::Status CheckDialectOptions(const ImportOptions& options) {
  if (!options.checkpoint.empty() && options.dialect != Dialect::kLinalg) {
    return Invalid(
        "the option `checkpoint` needs the option `dialect` set to linalg; "
        "for another, give it when the model is read");
  }
  const bool is_executor = options.dialect == Dialect::kExecutor;
  const bool is_saved_model = options.dialect == Dialect::kSavedModel;
  const EntryOptions& entry = options.entry;
  const struct {
    bool is_set;
    std::string_view name;
    bool suits_executor;
    bool suits_saved_model;
  } rows[] = {
      {entry.convert_legacy_fed_inputs, "`convert_legacy_fed_inputs`", true,
       false},
      {!entry.exported_names.empty(), "`exported_names`", false, true},
      {entry.object_graph, "`object_graph`", false, true},
      {!options.lift_variables, "`lift_variables` set to false", false, true},
      {options.upgrade_legacy, "`upgrade_legacy`", true, true},
      {options.splat_weights, "`splat_weights`", true, true},
  };
  for (const auto& row : rows) {
    if (!row.is_set || (is_executor && row.suits_executor) ||
        (is_saved_model && row.suits_saved_model)) {
      continue;
    }
    return Invalid("the option ", row.name,
                   " needs the option `dialect` set to ",
                   row.suits_executor ? "executor" : "saved-model");
  }
  return absl::OkStatus();
}

absl::StatusOr<OwningModule> ToTensorFlowDialect(mlir::ModuleOp module,
                                                 const std::string& folder,
                                                 const ImportOptions& options) {
  absl::StatusOr<OwningModule> converted = Convert(module, folder, options);
  if (!converted.ok()) return AtPlace(converted.status(), PlaceOf(module));
  return converted;
}

absl::StatusOr<OwningModule> FromTensorFlowDialect(
    mlir::ModuleOp module, ModuleKind kind, const ExportOptions& options) {
  // Only a GraphDef has such nodes.
  return kind == ModuleKind::kSavedModel &&
                 options.entry != EntryNodes::kArgRetval &&
                 !IsPlainGraph(module)
             ? saved_model::ToTfg(module, options.ops, options.warn)
             : executor::ToTfg(module, options.entry, options.ops,
                               options.warn);
}

}  // namespace graphlift
