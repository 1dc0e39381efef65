// The import of a model as `Dialect::kLinalg`.

#ifndef GRAPHLIFT_CONVERTER_API_LINALG_H_
#define GRAPHLIFT_CONVERTER_API_LINALG_H_

#include "absl/status/statusor.h"
#include "graphlift/convert.h"

namespace graphlift {

absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> ImportLinalg(
    const Model& model, mlir::MLIRContext* context,
    const ImportOptions& options);

}  // namespace graphlift

#endif  // GRAPHLIFT_CONVERTER_API_LINALG_H_
