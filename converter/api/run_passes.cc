#include "converter/api/run_passes.h"

#include <string>
#include <utility>

#include "converter/export/export_model.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Pass/PassManager.h"
#include "mlir_bridge/graph/module_ops.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/values/diagnostics.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/status.h"
#include "proto/checkpoint/variables.h"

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
  const auto& ran = static_cast<passes::GraphPass&>(*pass);
  manager.addPass(std::move(pass));
  if (mlir::failed(manager.run(module)))
    return ran.failure().ok() ? capture.Failure() : ran.failure();
  RETURN_IF_ERROR(Within(Verify(module), "after pass", name));
  if (options.report) options.report(name, summary);
  return absl::OkStatus();
}

}  // namespace

Environment EnvironmentOf(const PipelineOptions& options) {
  const auto find_variables =
      [ops = options.ops](
          mlir::ModuleOp module) -> absl::StatusOr<GraphVariables> {
    ASSIGN_OR_RETURN(const Model model, ExportModel(module, ops, nullptr));
    ASSIGN_OR_RETURN(std::vector<GraphVariables> found, FindVariables(model));
    return found.empty() ? GraphVariables() : std::move(found.front());
  };
  return {options.ops, options.folder, options.warn, find_variables};
}

std::unique_ptr<mlir::Pass> Equip(std::unique_ptr<mlir::Pass> pass,
                                  const PipelineOptions& options) {
  static_cast<passes::GraphPass&>(*pass).set_environment(
      std::make_shared<const Environment>(EnvironmentOf(options)));
  return pass;
}

absl::Status RunPasses(mlir::ModuleOp module,
                       std::vector<std::unique_ptr<mlir::Pass>> passes,
                       const PipelineOptions& options) {
  for (std::unique_ptr<mlir::Pass>& pass : passes)
    RETURN_IF_ERROR(RunPass(module, Equip(std::move(pass), options), options));
  for (const mlir::ModuleOp graph_module : GraphModules(module))
    RETURN_IF_ERROR(CarryUsedOps(graph_module, options.ops));
  return absl::OkStatus();
}

}  // namespace graphlift
