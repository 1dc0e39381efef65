#include "mlir_bridge/passes/prune/unused_functions.h"

#include <algorithm>
#include <string>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/graph/calls.h"

namespace graphlift::passes {
namespace {

// Grappler may swap a call for any function that has the same value here.
constexpr llvm::StringLiteral kInterfaceAttr = "tf.api_implements";

void ReachFrom(Body body, NameFinder& names, CallGraph& calls) {
  const auto reach = [&](mlir::StringAttr name) { calls.Reach(name); };
  for (mlir::Operation* node : body.Nodes()) {
    calls.Reach(tfg::TensorFlowOpName(node->getName()));
    names.Search(node, reach);
  }
  if (body.function()) names.Search(body.function(), reach);
}

void ReachFrom(const proto::SavedObjectGraph& objects, CallGraph& calls) {
  for (const auto& [name, function] : objects.concrete_functions())
    calls.Reach(name);
  for (const proto::SavedObject& object : objects.nodes()) {
    for (const std::string& name : object.function().concrete_functions())
      calls.Reach(name);
    calls.Reach(object.bare_concrete_function().concrete_function_name());
    calls.Reach(object.captured_tensor().concrete_function());
  }
}

void DropGradients(const CallGraph& calls, proto::FunctionDefLibrary& library,
                   Report& report) {
  const auto drop_unless_reached = [&](auto& entries, auto key) {
    const auto is_unused = [&](const auto& entry) {
      return !calls.HasReached((entry.*key)());
    };
    const auto end = std::remove_if(entries.begin(), entries.end(), is_unused);
    report.Count("dropped # gradient(s)", entries.end() - end);
    entries.erase(end, entries.end());
  };
  drop_unless_reached(*library.mutable_gradient(),
                      &proto::GradientDef::function_name);
  drop_unless_reached(*library.mutable_registered_gradients(),
                      &proto::RegisteredGradient::registered_op_type);
}

}  // namespace

void DropUnusedFunctions(GraphEdit& edit,
                         llvm::function_ref<void(Body)> prepare) {
  CallGraph calls;
  for (tfg::FuncOp function : edit.module().getOps<tfg::FuncOp>()) {
    if (const auto name =
            function->getAttrOfType<mlir::StringAttr>(kInterfaceAttr)) {
      calls.Link(name.getValue(), function.getSymName());
    }
  }
  const proto::FunctionDefLibrary& library = edit.rest().library();
  for (const proto::GradientDef& entry : library.gradient())
    calls.Link(entry.function_name(), entry.gradient_func());
  for (const proto::RegisteredGradient& entry : library.registered_gradients())
    calls.Link(entry.registered_op_type(), entry.gradient_func());

  NameFinder names({.strings = true});
  if (edit.main()) ReachFrom(*edit.main(), names, calls);
  ReachFrom(edit.meta_graph().object_graph_def(), calls);
  calls.Search([&](llvm::StringRef name) {
    const tfg::FuncOp function = edit.function(name);
    if (!function) return;
    prepare(Body(function));
    ReachFrom(Body(function), names, calls);
  });

  for (tfg::FuncOp function :
       llvm::make_early_inc_range(edit.module().getOps<tfg::FuncOp>())) {
    if (calls.HasReached(function.getSymName())) continue;
    edit.Remove(function);
    edit.report().Count("dropped # function(s)");
  }
  if (edit.rest().has_library())
    DropGradients(calls, *edit.rest().mutable_library(), edit.report());
}

}  // namespace graphlift::passes
