#include "converter/check/check_module.h"

#include <iterator>
#include <utility>

#include "converter/check/findings.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/shapes/inference.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/status.h"
#include "proto/ops/op_table.h"

namespace graphlift::check {
namespace {

// Of the release that the built-in ops are from.
constexpr int kGraphVersion = 2129;

void CheckVersions(tfg::GraphOp graph, Findings& findings) {
  const tf_type::VersionAttr version = graph.getVersion();
  if (version.getMinConsumer() > kGraphVersion ||
      llvm::is_contained(version.getBadConsumers(), kGraphVersion)) {
    findings.Error(graph, "its versions rule out ", BuiltinOpsSource(),
                   ", whose graph version is ", kGraphVersion);
  }
  if (version.getProducer() < 0)
    findings.Error(graph, "its producer is negative");
}

void CheckNodes(Findings& findings) {
  CheckOps(findings);
  for (const Body body : findings.graph().bodies()) {
    CheckEdges(body, findings);
    CheckCalls(body, findings);
  }
}

std::vector<Problem> CheckGraph(const Graph& graph,
                                const ModuleOptions& options) {
  Findings findings(graph);
  for (tfg::GraphOp main : graph.module().getOps<tfg::GraphOp>())
    CheckVersions(main, findings);
  CheckNodes(findings);
  const shapes::Inference as_loaded(graph, {.as_loaded = true});
  for (const auto& [node, cause] : as_loaded.contradictions())
    findings.Error(node, cause);
  CheckMetaGraph(as_loaded, findings);
  if (options.follows_calls) {
    const shapes::Inference as_run(graph);
    for (const auto& [node, cause] : as_run.contradictions()) {
      if (!findings.HasError(node))
        findings.Warn(node, "it fails if it runs: ", cause);
    }
  }
  return std::move(findings).Take();
}

}  // namespace

absl::StatusOr<std::vector<Problem>> CheckModule(mlir::ModuleOp module,
                                                 const ModuleOptions& options) {
  std::vector<Problem> problems;
  for (const mlir::ModuleOp graph_module : GraphModules(module)) {
    ASSIGN_OR_RETURN(const Graph graph, Graph::Open(graph_module, options.ops));
    llvm::move(CheckGraph(graph, options), std::back_inserter(problems));
  }
  return problems;
}

llvm::DenseMap<mlir::Operation*, std::string> FindErrors(const Graph& graph) {
  Findings findings(graph);
  CheckNodes(findings);
  return findings.first_errors();
}

}  // namespace graphlift::check
