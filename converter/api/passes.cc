#include "graphlift/passes.h"

#include <memory>
#include <utility>

#include "converter/api/run_passes.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir_bridge/passes/parse_pipeline.h"
#include "mlir_bridge/passes/passes.h"
#include "mlir_bridge/values/diagnostics.h"
#include "mlir_bridge/values/locations.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

constexpr std::string_view kPipelinePlace = "<pipeline>";

}  // namespace

std::vector<PassDescription> ListPasses() {
  std::vector<PassDescription> descriptions;
  for (const passes::CatalogEntry& entry : passes::kCatalog) {
    const std::unique_ptr<mlir::Pass> pass = entry.create();
    descriptions.push_back({.name = pass->getArgument().str(),
                            .usage = UsageOf(entry),
                            .summary = pass->getDescription().str()});
  }
  return descriptions;
}

void RegisterPasses() {
  for (const passes::CatalogEntry& entry : passes::kCatalog)
    mlir::registerPass([entry] { return Equip(entry.create(), {}); });
}

absl::Status CheckPipeline(std::string_view pipeline) {
  return AtPlace(ParsePipeline(pipeline).status(), kPipelinePlace);
}

absl::Status RunPipeline(mlir::ModuleOp module, std::string_view pipeline,
                         const PipelineOptions& options) {
  if (!module) return AtPlace(Invalid("the module is null"), "");
  auto passes = ParsePipeline(pipeline);
  RETURN_IF_ERROR(AtPlace(passes.status(), kPipelinePlace));
  RETURN_IF_ERROR(Verify(module));
  return AtPlace(RunPasses(module, *std::move(passes), options),
                 PlaceOf(module));
}

}  // namespace graphlift
