#include "graphlift/convert.h"

#include <utility>

#include "converter/api/known_ops.h"
#include "converter/api/linalg.h"
#include "converter/api/tensorflow_dialects.h"
#include "converter/export/export_model.h"
#include "converter/import/import_model.h"
#include "converter/linalg/lower.h"
#include "graphlift/passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir_bridge/dialect/tf_executor.h"
#include "mlir_bridge/dialect/tfg.h"
#include "mlir_bridge/graph/module_kind.h"
#include "mlir_bridge/values/diagnostics.h"
#include "mlir_bridge/values/lifted_checkpoint.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/status.h"
#include "proto/saved_model/model_checkpoint.h"

namespace graphlift {
namespace {

absl::StatusOr<Model> ExportTfg(mlir::ModuleOp module,
                                const ExportOptions& options) {
  ASSIGN_OR_RETURN(const Model message,
                   ExportModel(module, options.ops, options.warn));
  ModelSource source = message.source();
  ASSIGN_OR_RETURN(source.checkpoint, LowerCheckpoint(module));
  source.is_frozen = IsMarkedFrozen(module);
  for (const mlir::ModuleOp graph : GraphModules(module)) {
    RETURN_IF_ERROR(AtPlace(
        Within(LowerMessage(graph->getAttr(kOpsAttr), /*depth=*/0, source.ops),
               "attribute", kOpsAttr),
        source.path));
  }
  Model model(message.kind(), message.bytes(), std::move(source));
  WarnOfUnfitValues(model, options.warn);
  return model;
}

}  // namespace

void RegisterTensorFlowDialects(mlir::DialectRegistry& registry) {
  registry
      .insert<tf_type::TfTypeDialect, tfg::TfgDialect, tf_executor::TfDialect,
              tf_executor::TfExecutorDialect, tf_executor::TfSavedModelDialect,
              mlir::func::FuncDialect, mlir::arith::ArithDialect>();
}

void RegisterDialects(mlir::DialectRegistry& registry) {
  RegisterTensorFlowDialects(registry);
  linalg::RegisterUpstreamDialects(registry);
}

absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> Import(
    const Model& model, mlir::MLIRContext* context,
    const ImportOptions& options) {
  RETURN_IF_ERROR(AtPlace(CheckDialectOptions(options), model.source().path));
  if (options.dialect == Dialect::kLinalg) {
    auto lowered = ImportLinalg(model, context, options);
    RETURN_IF_ERROR(AtPlace(lowered.status(), model.source().path));
    return lowered;
  }
  const EntryOptions& entry = options.entry;
  if (options.dialect == Dialect::kTfg &&
      (!entry.inputs.empty() || !entry.outputs.empty() ||
       !entry.control_outputs.empty() || !entry.signature.empty() ||
       !entry.function.empty() || entry.prune || entry.graph_as_function)) {
    return AtPlace(Invalid("the tfg dialect has no entry function; use the "
                           "option `dialect` set to executor, or another"),
                   model.source().path);
  }
  if (options.dialect == Dialect::kExecutor && model.source().checkpoint) {
    return AtPlace(
        Invalid("the executor dialect cannot hold the values of variables; "
                "freeze the model first, or read it without the option "
                "`variables` and the option `checkpoint`"),
        model.source().path);
  }
  if (!options.lift_variables && model.source().checkpoint && options.warn) {
    options.warn(FormatWarning(
        model.source().path,
        "with the option `lift_variables` set to false, the IR does not hold "
        "the values that the model carries"));
  }
  ASSIGN_OR_RETURN(
      mlir::OwningOpRef<mlir::ModuleOp> module,
      ImportModel(model, KnownOps(model, options.ops), options.warn, context));
  if (options.infer_shapes) {
    RETURN_IF_ERROR(
        RunPipeline(*module, "infer-shapes", {.warn = options.warn}));
  }
  RETURN_IF_ERROR(AtPlace(LiftCheckpoint(model, *module), model.source().path));
  if (options.dialect == Dialect::kExecutor ||
      options.dialect == Dialect::kSavedModel) {
    return ToTensorFlowDialect(*module, model.source().folder, options);
  }
  return module;
}

absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> Import(
    const proto::GraphDef& graph, mlir::MLIRContext* context,
    const ImportOptions& options) {
  ASSIGN_OR_RETURN(const Model model, Model::FromMessage(graph));
  return Import(model, context, options);
}

absl::StatusOr<Model> Export(mlir::ModuleOp module,
                             const ExportOptions& options) {
  if (!module) return AtPlace(Invalid("the module is null"), "");
  if (!options.assume_verified) RETURN_IF_ERROR(Verify(module));
  ASSIGN_OR_RETURN(const ModuleKind kind, KindOf(module));
  if (kind == ModuleKind::kTfg) return ExportTfg(module, options);
  ASSIGN_OR_RETURN(const mlir::OwningOpRef<mlir::ModuleOp> converted,
                   FromTensorFlowDialect(module, kind, options));
  return ExportTfg(*converted, options);
}

}  // namespace graphlift
