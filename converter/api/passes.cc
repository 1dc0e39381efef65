#include "graphlift/passes.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "absl/container/btree_set.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir_bridge/graph/graph_edit.h"
#include "mlir_bridge/passes/parse_pipeline.h"
#include "mlir_bridge/passes/passes.h"
#include "mlir_bridge/values/diagnostics.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

// Passes see nothing but the IR, so it carries the user's definitions while
// they run.
class LentOps {
 public:
  absl::Status Lend(mlir::ModuleOp graph_module, const proto::OpList& ops) {
    proto::OpList carried;
    RETURN_IF_ERROR(Within(
        LowerMessage(graph_module->getAttr(kOpsAttr), /*depth=*/0, carried),
        "attribute", kOpsAttr));
    absl::btree_set<std::string> known;
    for (const proto::OpDef& op : carried.op()) known.insert(op.name());
    Loan& loan = loans_.emplace_back(graph_module);
    for (const proto::OpDef& op : ops.op()) {
      if (!known.insert(op.name()).second) continue;
      loan.names.insert(op.name());
      *carried.add_op() = op;
    }
    Store(carried, graph_module);
    return absl::OkStatus();
  }

  absl::Status TakeBackUnused() {
    for (const Loan& loan : loans_) {
      proto::OpList carried;
      RETURN_IF_ERROR(
          LowerMessage(loan.module->getAttr(kOpsAttr), /*depth=*/0, carried));
      const absl::btree_set<std::string> used = OpsInUse(loan.module);
      const auto is_unused = [&](const proto::OpDef& op) {
        return loan.names.contains(op.name()) && !used.contains(op.name());
      };
      auto& list = *carried.mutable_op();
      list.erase(std::remove_if(list.begin(), list.end(), is_unused),
                 list.end());
      Store(carried, loan.module);
    }
    return absl::OkStatus();
  }

 private:
  struct Loan {
    mlir::ModuleOp module;
    absl::btree_set<std::string> names;
  };

  static void Store(const proto::OpList& ops, mlir::ModuleOp module) {
    if (ops.op().empty()) {
      module->removeAttr(kOpsAttr);
    } else {
      module->setAttr(kOpsAttr, LiftMessage(ops, module.getContext()));
    }
  }

  std::vector<Loan> loans_;
};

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
  LentOps lent;
  if (!options.ops.op().empty()) {
    for (const mlir::ModuleOp graph_module : GraphModules(module))
      RETURN_IF_ERROR(lent.Lend(graph_module, options.ops));
  }
  for (std::unique_ptr<mlir::Pass>& pass : passes)
    RETURN_IF_ERROR(RunPass(module, std::move(pass), options));
  return lent.TakeBackUnused();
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
