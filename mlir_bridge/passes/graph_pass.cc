#include "mlir_bridge/passes/graph_pass.h"

#include <string>

#include "absl/strings/str_join.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/nearest_names.h"
#include "proto/base/status.h"

namespace graphlift::passes {

void GraphPass::runOnOperation() {
  Report report;
  const mlir::Location place = JoinLocation(
      {.place = SplitLocation(getOperation().getLoc()).place}, &getContext());
  const std::string pass = "pass " + Quoted(getArgument()) + ": ";
  failure_ = Within(Run(report), "pass", getArgument());
  if (!failure_.ok()) {
    mlir::emitError(place, std::string(failure_.message()));
    return signalPassFailure();
  }
  for (const std::string& cause : report.warnings()) {
    if (environment_->warn) {
      environment_->warn(FormatWarning(PlaceOf(place), pass + cause));
    } else {
      mlir::emitWarning(place, pass + cause);
    }
  }
  mlir::emitRemark(place, report.Summary());
}

absl::Status GraphPass::Run(Report& report) {
  RETURN_IF_ERROR(CheckFormatVersion(getOperation()));
  Graphs graphs;
  for (const mlir::ModuleOp graph_module : GraphModules(getOperation())) {
    ASSIGN_OR_RETURN(graphs.emplace_back(),
                     GraphEdit::Open(graph_module, *environment_, report));
  }
  RETURN_IF_ERROR(Check(graphs));
  for (const auto& edit : graphs) {
    const absl::Status status = Apply(*edit);
    if (!status.ok() && graphs.size() > 1) {
      const auto& tags = edit->meta_graph().meta_info_def().tags();
      return Within(status, "MetaGraph", absl::StrJoin(tags, ","));
    }
    RETURN_IF_ERROR(status);
    edit->Commit();
  }
  return absl::OkStatus();
}

std::vector<Body> GraphPass::AllBodies(const Graphs& graphs) {
  std::vector<Body> bodies;
  for (const auto& edit : graphs) llvm::append_range(bodies, edit->bodies());
  return bodies;
}

absl::Status NoSuchNode(llvm::StringRef name, llvm::ArrayRef<Body> bodies) {
  NearestNames nearest(name);
  for (const Body body : bodies) {
    for (mlir::Operation* node : body.Nodes()) {
      if (!tfg::NodeName(node).empty()) nearest.Consider(tfg::NodeName(node));
    }
  }
  return Invalid("there is no node ", Quoted(name), nearest.Suggestion());
}

}  // namespace graphlift::passes
