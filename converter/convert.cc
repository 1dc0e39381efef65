#include "graphlift/convert.h"

#include "converter/export/export_model.h"
#include "converter/import/import_model.h"
#include "mlir_bridge/diagnostics.h"
#include "mlir_bridge/dialect/tfg.h"
#include "proto/status.h"

namespace graphlift {

void RegisterDialects(mlir::DialectRegistry& registry) {
  registry.insert<tf_type::TfTypeDialect, tfg::TfgDialect>();
}

absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> Import(
    const Model& model, mlir::MLIRContext* context,
    const ImportOptions& options) {
  return ImportModel(model, options.ops, options.warn, context);
}

absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> Import(
    const proto::GraphDef& graph, mlir::MLIRContext* context,
    const ImportOptions& options) {
  ASSIGN_OR_RETURN(const Model model, Model::FromMessage(graph));
  return Import(model, context, options);
}

absl::StatusOr<Model> Export(mlir::ModuleOp module,
                             const ExportOptions& options) {
  if (!options.assume_verified) RETURN_IF_ERROR(Verify(module));
  return ExportModel(module, options.ops, options.warn);
}

}  // namespace graphlift
