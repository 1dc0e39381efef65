// Runs passes in their environment.

#ifndef GRAPHLIFT_CONVERTER_API_RUN_PASSES_H_
#define GRAPHLIFT_CONVERTER_API_RUN_PASSES_H_

#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "graphlift/passes.h"
#include "mlir/Pass/Pass.h"
#include "mlir_bridge/graph/environment.h"

namespace graphlift {

Environment EnvironmentOf(const PipelineOptions& options);

// Gives a pass of the catalogue its environment, and returns it.
std::unique_ptr<mlir::Pass> Equip(std::unique_ptr<mlir::Pass> pass,
                                  const PipelineOptions& options);

// `module` must be valid, and is verified after each pass.
absl::Status RunPasses(mlir::ModuleOp module,
                       std::vector<std::unique_ptr<mlir::Pass>> passes,
                       const PipelineOptions& options);

}  // namespace graphlift

#endif  // GRAPHLIFT_CONVERTER_API_RUN_PASSES_H_
