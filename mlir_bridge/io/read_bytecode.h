// Reads MLIR bytecode, ours or another tool's.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_READ_BYTECODE_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_READ_BYTECODE_H_

#include "absl/status/statusor.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "proto/os/input_file.h"

namespace graphlift {

// Does not verify. The module's blobs share the bytes of `input`.
absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> ReadBytecode(
    const InputFile& input, mlir::MLIRContext* context);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_READ_BYTECODE_H_
