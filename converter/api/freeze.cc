#include "graphlift/freeze.h"

#include <memory>
#include <utility>
#include <vector>

#include "converter/api/entry_steps.h"
#include "converter/api/freeze_module.h"
#include "converter/api/lockless_context.h"
#include "converter/api/run_passes.h"
#include "graphlift/convert.h"
#include "mlir_bridge/passes/inline_calls/inline_calls.h"
#include "mlir_bridge/passes/passes.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/status.h"

namespace graphlift {

absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> FreezeModule(
    const Model& model, mlir::MLIRContext* context,
    const FreezeOptions& options, passes::EntryKeys* keys) {
  ASSIGN_OR_RETURN(mlir::OwningOpRef<mlir::ModuleOp> module,
                   Import(model, context, {.ops = options.ops}));
  if (GraphModules(*module).size() == 1) Wrap(*module, options.kind);

  std::vector<std::unique_ptr<mlir::Pass>> steps;
  ASSIGN_OR_RETURN(steps.emplace_back(),
                   SelectEntryStep(options.entry, options.checkpoint, keys));
  steps.push_back(
      passes::createBindVariables({.checkpoint = options.checkpoint}));
  steps.push_back(passes::CreateInlineCalls(passes::StayingCalls::kSilent));
  steps.push_back(passes::createFoldConstants());
  steps.push_back(passes::createInlineCalls());  // The branches that are taken.
  steps.push_back(passes::createDropIdleControl());
  steps.push_back(options.kind == ModelKind::kGraphDef
                      ? passes::createStripMetaGraph()
                      : passes::createPrune());
  if (llvm::any_of(options.entry.inputs, [](const EntryInput& input) {
        return input.shape.has_value();
      }))
    steps.push_back(passes::createInferShapes({.annotate = true}));
  RETURN_IF_ERROR(RunPasses(*module, std::move(steps),
                            {.ops = options.ops,
                             .warn = options.warn,
                             .folder = model.source().folder}));
  return module;
}

absl::StatusOr<Model> Freeze(const Model& model, const FreezeOptions& options) {
  LocklessContext context;
  const auto module = FreezeModule(model, &context, options);
  absl::StatusOr<Model> frozen =
      !module.ok() ? module.status()
                   : Export(**module, {.ops = options.ops,
                                       .assume_verified = true,
                                       .warn = options.warn});
  RETURN_IF_ERROR(AtPlace(frozen.status(), model.source().path));
  return frozen;
}

}  // namespace graphlift
