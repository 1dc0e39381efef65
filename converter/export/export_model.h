// Exports the `tfg` dialect as a GraphDef, a MetaGraph or a SavedModel.

#ifndef GRAPHLIFT_CONVERTER_EXPORT_EXPORT_MODEL_H_
#define GRAPHLIFT_CONVERTER_EXPORT_EXPORT_MODEL_H_

#include "absl/status/statusor.h"
#include "graphlift/model.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphlift {

// `module` must have been verified. It is only read.
absl::StatusOr<Model> ExportModel(mlir::ModuleOp module,
                                  const proto::OpList& ops,
                                  const WarningHandler& warn);

}  // namespace graphlift

#endif  // GRAPHLIFT_CONVERTER_EXPORT_EXPORT_MODEL_H_
