// The steps of ir_file.h for an input that is open, as standard input is once.

#ifndef GRAPHLIFT_CONVERTER_API_LOAD_INPUT_H_
#define GRAPHLIFT_CONVERTER_API_LOAD_INPUT_H_

#include "absl/status/statusor.h"
#include "graphlift/ir_file.h"
#include "proto/os/input_file.h"

namespace graphlift {

// The input must hold MLIR.
absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> DecodeInput(
    const InputFile& input, mlir::MLIRContext* context);

// As `LoadModel`.
absl::StatusOr<Model> LoadInput(const InputFile& input,
                                const LoadOptions& options);

// As `DecodeInput`, for IR that is to give a model.
absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> DecodeTensorFlowIr(
    const InputFile& input, const LoadOptions& options,
    mlir::MLIRContext* context);

}  // namespace graphlift

#endif  // GRAPHLIFT_CONVERTER_API_LOAD_INPUT_H_
