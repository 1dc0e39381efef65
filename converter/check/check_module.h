// Finds the problems of a valid `tfg` module.

#ifndef GRAPHLIFT_CONVERTER_CHECK_CHECK_MODULE_H_
#define GRAPHLIFT_CONVERTER_CHECK_CHECK_MODULE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "graphlift/problem.h"
#include "graphlift/proto/graph.pb.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir_bridge/graph/graph.h"

namespace graphlift::check {

struct ModuleOptions {
  const proto::OpList& ops;
  // Also follows shapes through calls, for what fails only when it runs.
  bool follows_calls = true;
};

absl::StatusOr<std::vector<Problem>> CheckModule(mlir::ModuleOp module,
                                                 const ModuleOptions& options);

// The first error of each node or `return` that has one, apart from shapes.
llvm::DenseMap<mlir::Operation*, std::string> FindErrors(const Graph& graph);

}  // namespace graphlift::check

#endif  // GRAPHLIFT_CONVERTER_CHECK_CHECK_MODULE_H_
