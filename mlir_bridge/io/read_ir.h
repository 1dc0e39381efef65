// Reads MLIR text or bytecode.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_READ_IR_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_READ_IR_H_

#include "absl/status/statusor.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "proto/os/input_file.h"

namespace graphlift {

// Gives a verified module that has its weights. Each op that was read from text
// has its real place in its location, and no unregistered op has properties.
absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> DecodeIr(
    const InputFile& input, mlir::MLIRContext* context);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_READ_IR_H_
