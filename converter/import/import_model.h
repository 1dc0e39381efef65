// Imports a GraphDef, a MetaGraph or a SavedModel into the `tfg` dialect.

#ifndef GRAPHLIFT_CONVERTER_IMPORT_IMPORT_MODEL_H_
#define GRAPHLIFT_CONVERTER_IMPORT_IMPORT_MODEL_H_

#include "absl/status/statusor.h"
#include "graphlift/model.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace graphlift {

absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> ImportModel(
    const Model& model, const proto::OpList& ops, const WarningHandler& warn,
    mlir::MLIRContext* context);

}  // namespace graphlift

#endif  // GRAPHLIFT_CONVERTER_IMPORT_IMPORT_MODEL_H_
