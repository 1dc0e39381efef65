#include "converter/export/export_model.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "converter/export/export_function.h"
#include "mlir_bridge/graph/module_ops.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/module_layout.h"
#include "mlir_bridge/values/shared_context.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"

namespace graphlift {
namespace {

using GraphDef = proto::GraphDef;

absl::Status LowerRest(mlir::Operation* op, llvm::StringRef name, int depth,
                       google::protobuf::Message& rest) {
  return AtPlace(
      Within(LowerMessage(op->getAttr(name), depth, rest), "attribute", name),
      PlaceOf(op));
}

// Null if the module has only functions, or nothing.
absl::StatusOr<tfg::GraphOp> FindGraph(mlir::ModuleOp module) {
  tfg::GraphOp found;
  for (mlir::Operation& op : *module.getBody()) {
    const auto graph = llvm::dyn_cast<tfg::GraphOp>(op);
    if (graph && found)
      return AtPlace(Invalid("a module can hold only one tfg.graph"),
                     PlaceOf(&op));
    if (graph) found = graph;
    if (!graph && !llvm::isa<tfg::FuncOp>(op)) {
      return AtPlace(
          Invalid(Quoted(op.getName().getStringRef()),
                  " has no GraphDef form; expected tfg.graph or tfg.func"),
          PlaceOf(&op));
    }
  }
  return found;
}

void LowerVersions(tf_type::VersionAttr version, GraphDef& graph) {
  proto::VersionDef versions;
  versions.set_producer(version.getProducer());
  versions.set_min_consumer(version.getMinConsumer());
  for (const int32_t bad : version.getBadConsumers())
    versions.add_bad_consumers(bad);
  if (versions.ByteSizeLong() != 0)
    graph.mutable_versions()->MergeFrom(versions);
}

absl::Status AppendFunction(tfg::FuncOp function, int depth, const OpTable& ops,
                            ExportState& state, absl::Cord& library) {
  absl::StatusOr<absl::Cord> exported =
      ExportFunction(function, depth, ops, state);
  absl::Status status = exported.status();
  status.Update(CheckText(function.getGradient().value_or("")));
  if (!status.ok())
    return AtPlace(Within(status, "function", function.getSymName()),
                   PlaceOf(function));
  AppendField(proto::FunctionDefLibrary::kFunctionFieldNumber,
              *std::move(exported), library);
  return absl::OkStatus();
}

// Appends the `library` field, and takes it out of `rest`.
absl::Status ExportLibrary(mlir::ModuleOp module, Hint gradient_order,
                           int depth, const OpTable& ops, ExportState& state,
                           GraphDef& rest, absl::Cord& out) {
  std::vector<mlir::Operation*> functions;
  llvm::append_range(functions, module.getOps<tfg::FuncOp>());
  absl::Cord library;
  RETURN_IF_ERROR(state.WriteRuns(
      functions, kFunctionsInRun,
      [&](auto run, ExportState& own, absl::Cord& bytes) -> absl::Status {
        for (mlir::Operation* function : run) {
          RETURN_IF_ERROR(AppendFunction(llvm::cast<tfg::FuncOp>(function),
                                         depth + 1, ops, own, bytes));
        }
        return absl::OkStatus();
      },
      library));
  google::protobuf::RepeatedPtrField<proto::GradientDef> gradients;
  for (tfg::FuncOp function : module.getOps<tfg::FuncOp>()) {
    if (const std::optional<llvm::StringRef> name = function.getGradient()) {
      proto::GradientDef& gradient = *gradients.Add();
      gradient.set_function_name(function.getSymName());
      gradient.set_gradient_func(*name);
    }
  }
  if (library.empty() && !rest.has_library()) return absl::OkStatus();
  gradients.MergeFrom(rest.library().gradient());
  RestoreOrder(
      gradient_order,
      [](const proto::GradientDef& each) -> std::string_view {
        return each.function_name();
      },
      gradients);
  rest.mutable_library()->mutable_gradient()->Swap(&gradients);
  library.Append(MoveToCord(SerializeDeterministically(rest.library())));
  rest.clear_library();
  AppendField(GraphDef::kLibraryFieldNumber, std::move(library), out);
  return absl::OkStatus();
}

// Few functions are called as ops, and describing the others would take long.
absl::StatusOr<OpTable> OpsOfNodesIn(mlir::ModuleOp module,
                                     const proto::OpList& given) {
  const absl::btree_set<std::string> in_use = OpsInUse(module);
  return OpsOf(module, given,
               [&](std::string_view op) { return in_use.contains(op); });
}

absl::StatusOr<absl::Cord> ExportGraph(mlir::ModuleOp module, int depth,
                                       const proto::OpList& given_ops,
                                       ExportState& state) {
  ASSIGN_OR_RETURN(tfg::GraphOp graph, FindGraph(module));
  ASSIGN_OR_RETURN(const OpTable ops, OpsOfNodesIn(module, given_ops));
  absl::Cord out;
  GraphDef rest;
  Hint hints;
  if (graph) {
    hints = HintsOf(graph);
    state.WarnOfDropped(graph, graph->getDiscardableAttrDictionary(),
                        [](llvm::StringRef name) { return name == kRestAttr; });
    RETURN_IF_ERROR(LowerRest(graph, kRestAttr, depth, rest));
    LowerVersions(graph.getVersion(), rest);
    InputSpeller speller(graph.getBlock(), ops);
    RETURN_IF_ERROR(speller.AssignNames());
    RETURN_IF_ERROR(state.WriteRuns(
        OpsIn(graph.getBlock()), kNodesInRun,
        [&](auto run, ExportState& own, absl::Cord& bytes) {
          InputSpeller copy = speller;
          return own.WriteNodes(run, copy, GraphDef::kNodeFieldNumber,
                                depth + 1, bytes);
        },
        out));
  }
  RETURN_IF_ERROR(ExportLibrary(module, hints[hint::kGradientOrder], depth + 1,
                                ops, state, rest, out));
  out.Append(MoveToCord(SerializeDeterministically(rest)));
  return out;
}

absl::StatusOr<absl::Cord> ExportMetaGraph(mlir::ModuleOp module, int depth,
                                           const proto::OpList& ops,
                                           ExportState& state) {
  proto::MetaGraphDef rest;
  RETURN_IF_ERROR(LowerRest(module, kMetaGraphAttr, depth, rest));
  if (rest.has_graph_def()) {
    return Invalid(
        "the graph of a MetaGraph is the module's body, not a field of ",
        std::string_view(kMetaGraphAttr));
  }
  absl::Cord out;
  if (rest.has_meta_info_def()) {
    AppendField(proto::MetaGraphDef::kMetaInfoDefFieldNumber,
                MoveToCord(SerializeDeterministically(rest.meta_info_def())),
                out);
    rest.clear_meta_info_def();
  }
  if (!module.getBody()->empty()) {
    ASSIGN_OR_RETURN(absl::Cord graph,
                     ExportGraph(module, depth + 1, ops, state));
    AppendField(proto::MetaGraphDef::kGraphDefFieldNumber, std::move(graph),
                out);
  }
  out.Append(MoveToCord(SerializeDeterministically(rest)));
  return out;
}

absl::StatusOr<absl::Cord> ExportSavedModel(mlir::ModuleOp module,
                                            const proto::OpList& ops,
                                            ExportState& state) {
  proto::SavedModel rest;
  RETURN_IF_ERROR(LowerRest(module, kSavedModelAttr, /*depth=*/0, rest));
  if (!module->hasAttr(kMetaGraphAttr) &&
      !llvm::all_of(*module.getBody(), llvm::IsaPred<mlir::ModuleOp>)) {
    return Invalid(
        "the graph of a SavedModel must be in a module with the attribute ",
        std::string_view(kMetaGraphAttr));
  }
  absl::Cord out = MoveToCord(SerializeDeterministically(rest));
  for (const mlir::ModuleOp holder : GraphModules(module)) {
    ASSIGN_OR_RETURN(absl::Cord meta_graph,
                     ExportMetaGraph(holder, /*depth=*/1, ops, state));
    AppendField(proto::SavedModel::kMetaGraphsFieldNumber,
                std::move(meta_graph), out);
  }
  return out;
}

// A misspelled `graphlift.meta_graph` must not quietly give a GraphDef.
void WarnOfDroppedModuleAttrs(mlir::ModuleOp module, const ExportState& state) {
  state.WarnOfDropped(module, module->getDiscardableAttrDictionary(),
                      [&](llvm::StringRef name) {
                        if (name == kVariablesAttr)
                          return module->getParentOp() == nullptr;
                        return llvm::is_contained(
                            {kFormatAttr, kHasHintsAttr, kSavedModelAttr,
                             kMetaGraphAttr, kOpsAttr},
                            name);
                      });
  for (const mlir::ModuleOp nested : module.getOps<mlir::ModuleOp>()) {
    WarnOfDroppedModuleAttrs(nested, state);
  }
}

absl::StatusOr<Model> ExportKind(mlir::ModuleOp module,
                                 const proto::OpList& ops, ExportState& state) {
  RETURN_IF_ERROR(CheckFormatVersion(module));
  WarnOfDroppedModuleAttrs(module, state);
  ModelKind kind = ModelKind::kGraphDef;
  absl::Cord bytes;
  if (module->hasAttr(kSavedModelAttr)) {
    kind = ModelKind::kSavedModel;
    ASSIGN_OR_RETURN(bytes, ExportSavedModel(module, ops, state));
  } else if (module->hasAttr(kMetaGraphAttr)) {
    kind = ModelKind::kMetaGraph;
    ASSIGN_OR_RETURN(bytes, ExportMetaGraph(module, /*depth=*/0, ops, state));
  } else if (module.getBody()->empty()) {
    return Invalid(
        "the module holds no graph: expected a tfg.graph or a tfg.func");
  } else {
    ASSIGN_OR_RETURN(bytes, ExportGraph(module, /*depth=*/0, ops, state));
  }
  if (bytes.size() >= kMessageSizeLimit) return TooLarge("the model");
  return Model(kind, std::move(bytes),
               {.path = FileOf(module), .is_mlir = true});
}

}  // namespace

absl::StatusOr<Model> ExportModel(mlir::ModuleOp module,
                                  const proto::OpList& ops,
                                  const WarningHandler& warn) {
  ExportState state = {.warn = warn};
  absl::StatusOr<Model> model = ExportKind(module, ops, state);
  if (!model.ok()) return AtPlace(model.status(), FileOf(module));
  if (warn && module->hasAttr(kHasHintsAttr) && !HintsOf(module)[hint::kKept]) {
    warn(FormatWarning(FileOf(module),
                       "the IR's locations were dropped, and with them the "
                       "source's spelling and any debug info, names of "
                       "dimensions and unknown fields of its nodes; give "
                       "mlir-opt --mlir-print-debuginfo to keep them"));
  }
  return model;
}

}  // namespace graphlift
