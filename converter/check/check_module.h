// Finds the problems of a valid `tfg` module.

#ifndef GRAPHLIFT_CONVERTER_CHECK_CHECK_MODULE_H_
#define GRAPHLIFT_CONVERTER_CHECK_CHECK_MODULE_H_

#include <vector>

#include "absl/status/statusor.h"
#include "graphlift/problem.h"
#include "graphlift/proto/graph.pb.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphlift::check {

struct ModuleOptions {
  const proto::OpList& ops;
  // Also follows shapes through calls, for what fails only when it runs.
  bool follows_calls = true;
};

absl::StatusOr<std::vector<Problem>> CheckModule(mlir::ModuleOp module,
                                                 const ModuleOptions& options);

}  // namespace graphlift::check

#endif  // GRAPHLIFT_CONVERTER_CHECK_CHECK_MODULE_H_
