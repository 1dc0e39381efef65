// Whether each node has a name, an op and a device that TensorFlow accepts.

#include <string>
#include <string_view>

#include "converter/check/findings.h"
#include "llvm/ADT/DenseSet.h"
#include "mlir_bridge/graph/devices.h"
#include "mlir_bridge/graph/name_set.h"
#include "proto/base/nearest_names.h"
#include "proto/base/status.h"
#include "proto/ops/op_table.h"

namespace graphlift::check {
namespace {

// Each suggestion takes a search of all ops.
constexpr size_t kMostSuggestions = 100;

std::string DescribeUnknown(const Graph& graph, const std::string& op,
                            bool suggests) {
  NearestNames nearest(op);
  if (suggests) {
    for (const std::string_view name : BuiltinOpNames()) nearest.Consider(name);
    for (const Body body : graph.bodies()) {
      if (body.function()) nearest.Consider(body.function_name());
    }
  }
  return absl::StrCat("there is no op ", Quoted(op), nearest.Suggestion(),
                      "; the option `ops` defines custom ones");
}

void CheckNames(Body body, Findings& findings) {
  tfg::FuncOp function = body.function();
  llvm::DenseSet<llvm::StringRef> arguments;
  if (function) {
    if (FindBuiltinOp(function.getSymName()) != nullptr)
      findings.Error(function, "one of TensorFlow's ops has this name");
    for (unsigned i = 0; i < function.getNumDataArguments(); ++i)
      arguments.insert(SourceOf(function.getDataArgument(i)).name());
  }
  for (mlir::Operation* node : body.Nodes()) {
    if (const llvm::StringRef device = tfg::NodeDevice(node);
        !IsDeviceName(device)) {
      findings.Error(node, Quoted(device), " is no name of a device");
    }
    // Export gives a name to a node that has none.
    if (!node->getDiscardableAttr(tfg::kNameAttr)) continue;
    const llvm::StringRef name = tfg::NodeName(node);
    // In a function, any character of a name may come first.
    if (!IsValidNodeName(function ? ("f/" + name).str() : name.str()))
      findings.Error(node, "TensorFlow does not accept this name");
    if (!name.empty() && arguments.contains(name))
      findings.Error(node, "an argument has the same name");
  }
}

}  // namespace

void CheckOps(Findings& findings) {
  const Graph& graph = findings.graph();
  int producer = 0;
  for (tfg::GraphOp main : graph.module().getOps<tfg::GraphOp>())
    producer = main.getVersion().getProducer();
  llvm::DenseMap<mlir::OperationName, std::string> unknown;
  for (const Body body : graph.bodies()) {
    CheckNames(body, findings);
    for (mlir::Operation* node : body.Nodes()) {
      const OpInfo* op = graph.op(node);
      if (op == nullptr) {
        std::string& cause = unknown[node->getName()];
        if (cause.empty()) {
          cause = DescribeUnknown(graph, tfg::TensorFlowOpName(node->getName()),
                                  unknown.size() <= kMostSuggestions);
        }
        findings.Error(node, cause);
        continue;
      }
      if (const proto::OpDef& definition = op->definition();
          definition.has_deprecation() &&
          producer >= definition.deprecation().version()) {
        findings.Error(node, "the op ", Quoted(op->name()),
                       " was removed in graph version ",
                       definition.deprecation().version(), ", and this is ",
                       producer);
      }
      CheckAttributes(node, *op, findings);
    }
  }
}

}  // namespace graphlift::check
