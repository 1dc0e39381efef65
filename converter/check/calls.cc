// Whether the functions that nodes name exist, and fit them.

#include "mlir_bridge/graph/calls.h"

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "converter/check/findings.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/shapes/branches.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/tensor/dtype.h"

namespace graphlift::check {
namespace {

// `types` is the node's list attribute, and `declared` the function's side.
void CheckSide(mlir::Operation* node, tfg::FuncOp function,
               std::string_view verb, llvm::ArrayRef<mlir::Type> declared,
               size_t stride, llvm::StringRef key, Findings& findings) {
  const auto types = llvm::dyn_cast_if_present<mlir::ArrayAttr>(
      findings.graph().attr(node, key));
  if (!types) return;
  const std::string name = Quoted(function.getSymName());
  if (types.size() * stride != declared.size()) {
    findings.Error(node, "the function ", name, " ", verb, " ",
                   declared.size() / stride, " tensors, and ", Quoted(key),
                   " lists ", types.size());
    return;
  }
  for (const auto [index, item] : llvm::enumerate(types)) {
    const auto type = llvm::dyn_cast<mlir::TypeAttr>(item);
    const proto::DataType own = DataTypeOf(declared[index * stride]);
    if (!type || DataTypeOf(type.getValue()) == own) continue;
    findings.Error(node, "the function ", name, " ", verb, " ",
                   DataTypeName(own), " at position ", index, ", and ",
                   Quoted(key), " lists ",
                   DataTypeName(DataTypeOf(type.getValue())));
    return;
  }
}

// Without `results`, the function gives one predicate.
void CheckFit(mlir::Operation* node, mlir::Attribute target,
              llvm::StringRef arguments, llvm::StringRef results,
              Findings& findings) {
  tfg::FuncOp function = findings.graph().function(FunctionName(target));
  if (!function || function.getGeneric() || findings.HasError(node)) return;
  const mlir::FunctionType type = function.getFunctionType();
  CheckSide(node, function, "takes", type.getInputs(), 2, arguments, findings);
  if (!results.empty()) {
    CheckSide(node, function, "gives", type.getResults(), 1, results, findings);
  } else if (type.getNumResults() != 1) {
    findings.Error(node, "its condition gives ", type.getNumResults(),
                   " tensors, not one");
  }
}

}  // namespace

void CheckCalls(Body body, Findings& findings) {
  const Graph& graph = findings.graph();
  for (mlir::Operation* node : body.Nodes()) {
    for (const mlir::StringAttr callee : Callees(node)) {
      // An op may stand where a function does.
      if (!callee.empty() && graph.ops().Find(callee.strref()) == nullptr)
        findings.Error(node, "there is no function ", Quoted(callee.strref()));
    }
    if (IsOp(node, {"PartitionedCall", "StatefulPartitionedCall"})) {
      CheckFit(node, node->getAttr("f"), "Tin", "Tout", findings);
    } else if (IsOp(node, {"While", "StatelessWhile"})) {
      CheckFit(node, node->getAttr("cond"), "T", "", findings);
      CheckFit(node, node->getAttr("body"), "T", "T", findings);
    } else if (shapes::HasBranches(node)) {
      llvm::DenseSet<mlir::Attribute> seen;
      for (const mlir::Attribute branch : shapes::BranchesOf(node)) {
        if (branch && seen.insert(branch).second)
          CheckFit(node, branch, "Tin", "Tout", findings);
      }
    }
  }
  tfg::FuncOp function = body.function();
  if (!function) return;
  if (const mlir::FlatSymbolRefAttr gradient = function.getGradientAttr();
      gradient && !graph.function(gradient.getValue())) {
    findings.Warn(function, "its gradient ", Quoted(gradient.getValue()),
                  " is missing");
  }
  if (const auto shapes =
          function->getAttrOfType<mlir::ArrayAttr>("tf._input_shapes");
      shapes && !shapes.empty() &&
      shapes.size() != function.getNumDataArguments()) {
    findings.Warn(function, "'_input_shapes' has ", shapes.size(),
                  " shapes for ", function.getNumDataArguments(), " arguments");
  }
}

}  // namespace graphlift::check
