// The way from `tfg` to the dialects of TensorFlow's compiler, and back.

#ifndef GRAPHLIFT_CONVERTER_API_TENSORFLOW_DIALECTS_H_
#define GRAPHLIFT_CONVERTER_API_TENSORFLOW_DIALECTS_H_

#include <string>

#include "absl/status/statusor.h"
#include "graphlift/convert.h"
#include "mlir_bridge/graph/module_kind.h"

namespace graphlift {

// Those in which a model may be written, `tfg` too.
void RegisterTensorFlowDialects(mlir::DialectRegistry& registry);

// Fails for an option of one of these dialects that `options.dialect` lacks.
absl::Status CheckDialectOptions(const ImportOptions& options);

// Leaves `module` fit only to be destroyed. `folder` is the model's, if any.
absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> ToTensorFlowDialect(
    mlir::ModuleOp module, const std::string& folder,
    const ImportOptions& options);

absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> FromTensorFlowDialect(
    mlir::ModuleOp module, ModuleKind kind, const ExportOptions& options);

}  // namespace graphlift

#endif  // GRAPHLIFT_CONVERTER_API_TENSORFLOW_DIALECTS_H_
