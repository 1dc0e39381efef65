// From the text of a pipeline to passes.
//
// MLIR's own parser needs the global registry, takes a nested pipeline that
// would match nothing, and does not survive an unclosed bracket in an option.
// So only the options of each pass are left to MLIR.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_PARSE_PIPELINE_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_PARSE_PIPELINE_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "mlir/Pass/Pass.h"
#include "mlir_bridge/passes/passes.h"

namespace graphlift {

// Also takes the pipeline within "builtin.module(...)". The cause of a failure
// has no place.
absl::StatusOr<std::vector<std::unique_ptr<mlir::Pass>>> ParsePipeline(
    std::string_view pipeline);

// "rename-op{from=A to=B}"
std::string UsageOf(const passes::CatalogEntry& entry);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_PARSE_PIPELINE_H_
