// The arguments and results that a signature of a MetaGraph gives `@main`.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_SIGNATURE_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_SIGNATURE_H_

#include "absl/status/statusor.h"
#include "graphlift/executor_options.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphlift::executor {

// `options`, with inputs and outputs in the place of its signature.
absl::StatusOr<EntryOptions> FromSignature(const EntryOptions& options,
                                           mlir::ModuleOp module);

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_SIGNATURE_H_
