#include "graphlift/passes.h"

#include <memory>
#include <utility>

#include "mlir/IR/Diagnostics.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir_bridge/graph/module_ops.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/parse_pipeline.h"
#include "mlir_bridge/passes/passes.h"
#include "mlir_bridge/values/diagnostics.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

absl::Status RunPass(mlir::ModuleOp module, std::unique_ptr<mlir::Pass> pass,
                     const PipelineOptions& options) {
  const std::string name = pass->getArgument().str();
  mlir::MLIRContext* context = module.getContext();
  std::string summary;
  const DiagnosticCapture capture(
      context, {.file = PlaceOf(module), .warn = options.warn});
  const mlir::ScopedDiagnosticHandler remarks(
      context, [&](mlir::Diagnostic& diagnostic) {
        if (diagnostic.getSeverity() != mlir::DiagnosticSeverity::Remark)
          return mlir::failure();
        summary = diagnostic.str();
        return mlir::success();
      });
  mlir::PassManager manager(context, mlir::ModuleOp::getOperationName());
  // `Verify` does the same without printing weights into its message.
  manager.enableVerifier(false);
  manager.addPass(std::move(pass));
  if (mlir::failed(manager.run(module))) return capture.Failure();
  RETURN_IF_ERROR(Within(Verify(module), "after pass", name));
  if (options.report) options.report(name, summary);
  return absl::OkStatus();
}

absl::Status RunPasses(mlir::ModuleOp module,
                       std::vector<std::unique_ptr<mlir::Pass>> passes,
                       const PipelineOptions& options) {
  RETURN_IF_ERROR(Verify(module));
  const auto environment = std::make_shared<const Environment>(
      options.ops, options.folder, options.warn);
  for (std::unique_ptr<mlir::Pass>& pass : passes) {
    static_cast<passes::GraphPass&>(*pass).set_environment(environment);
    RETURN_IF_ERROR(RunPass(module, std::move(pass), options));
  }
  for (const mlir::ModuleOp graph_module : GraphModules(module))
    RETURN_IF_ERROR(CarryUsedOps(graph_module, options.ops));
  return absl::OkStatus();
}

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
    mlir::registerPass(entry.create);
}

absl::Status CheckPipeline(std::string_view pipeline) {
  return AtPlace(ParsePipeline(pipeline).status(), kPipelinePlace);
}

absl::Status RunPipeline(mlir::ModuleOp module, std::string_view pipeline,
                         const PipelineOptions& options) {
  if (!module) return AtPlace(Invalid("the module is null"), "");
  auto passes = ParsePipeline(pipeline);
  RETURN_IF_ERROR(AtPlace(passes.status(), kPipelinePlace));
  return AtPlace(RunPasses(module, *std::move(passes), options),
                 PlaceOf(module));
}

}  // namespace graphlift
