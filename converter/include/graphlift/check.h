// Whether TensorFlow would load a model. docs/check.md lists what is checked.

#ifndef GRAPHLIFT_CHECK_H_
#define GRAPHLIFT_CHECK_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "graphlift/ir_file.h"
#include "graphlift/model.h"
#include "graphlift/problem.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphlift {

struct CheckOptions {
  // Definitions of custom ops, beyond those that the model carries.
  proto::OpList ops;
};

// These give every problem, in the order of the graph. They fail only for what
// cannot be read.
//
// The checkpoint and the assets of a SavedModel's folder are checked too.
absl::StatusOr<std::vector<Problem>> Check(const Model& model,
                                           const CheckOptions& options = {});
// Takes a model or MLIR, whose problems have their lines.
absl::StatusOr<std::vector<Problem>> CheckFile(const std::string& path,
                                               const LoadOptions& options = {});

// Passes on the first few errors of a valid `tfg` module as warnings. A module
// of another dialect has none.
void WarnOfProblems(mlir::ModuleOp module, const CheckOptions& options,
                    const WarningHandler& warn);

}  // namespace graphlift

#endif  // GRAPHLIFT_CHECK_H_
