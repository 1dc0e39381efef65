// The passes of `Freeze`, for what goes on with their IR.

#ifndef GRAPHLIFT_CONVERTER_API_FREEZE_MODULE_H_
#define GRAPHLIFT_CONVERTER_API_FREEZE_MODULE_H_

#include "absl/status/statusor.h"
#include "graphlift/freeze.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "mlir_bridge/passes/freeze/select_entry.h"

namespace graphlift {

// Tells the entry in `keys`, unless that is null.
absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> FreezeModule(
    const Model& model, mlir::MLIRContext* context,
    const FreezeOptions& options, passes::EntryKeys* keys = nullptr);

}  // namespace graphlift

#endif  // GRAPHLIFT_CONVERTER_API_FREEZE_MODULE_H_
