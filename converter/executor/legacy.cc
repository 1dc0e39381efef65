#include "converter/executor/legacy.h"

#include <utility>

#include "converter/executor/to_tfg/node_namer.h"
#include "converter/executor/to_tfg/to_tfg.h"
#include "mlir_bridge/dialect/tf_executor.h"
#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/graph/body_edit.h"
#include "mlir_bridge/graph/resource_names.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"

namespace graphlift::executor {
namespace {

constexpr llvm::StringLiteral kSharedName = "shared_name";

bool MakesNameableResource(const OpInfo* op) {
  return op != nullptr && !op->is_function() && op->FindAttr(kSharedName) &&
         (op->gives_ref() ||
          llvm::any_of(op->definition().output_arg(), [](const auto& output) {
            return output.type() == proto::DT_RESOURCE;
          }));
}

absl::Status ConvertFedInput(mlir::Operation* node, const EntryInput& input,
                             BodyEdit& nodes) {
  for (mlir::OpOperand* use : UsesOf(node)) {
    if (const int64_t port = SourceOf(use->get()).port; port > 0) {
      return Invalid("only its output 0 can be fed, and ",
                     Quoted(tfg::NodeName(use->getOwner())), " reads output ",
                     port);
    }
  }
  const mlir::TypeAttr type =
      input.dtype
          ? mlir::TypeAttr::get(LiftDataType(*input.dtype, node->getContext()))
          : Hint(FindAttr(node, "output_types")).Item(0).As<mlir::TypeAttr>();
  if (!type) return Invalid("it has no 'output_types'; use the option `dtype`");
  NodeSpec spec = {.op = "Placeholder", .device = tfg::NodeDevice(node)};
  spec.attrs.set("dtype", type);
  mlir::Operation* placeholder = nodes.AddInPlaceOf(node, std::move(spec));
  nodes.Rewire(node, placeholder->getResult(0),
               tfg::ControlResult(placeholder));
  return absl::OkStatus();
}

}  // namespace

void NameResources(const Graph& graph) {
  NameSet taken(graph.context());
  std::vector<mlir::Operation*> unnamed;
  for (const Body body : graph.bodies()) {
    for (mlir::Operation* node : body.Nodes()) {
      PinResourceName(node);
      const auto name =
          Hint(FindAttr(node, kSharedName)).As<mlir::StringAttr>();
      if (name && !name.empty()) {
        taken.Insert(name);
      } else if (!body.function() && MakesNameableResource(graph.op(node))) {
        // One in a function belongs to each instance of that, and stays so.
        unnamed.push_back(node);
      }
    }
  }
  // TensorFlow keeps names that start with an underscore for itself.
  for (mlir::Operation* node : unnamed)
    SetAttr(node, kSharedName, {taken.Take(tfg::NodeName(node).ltrim('_'))});
}

absl::Status ConvertLegacyFedInputs(const std::vector<EntryInput>& inputs,
                                    GraphEdit& graph) {
  BodyEdit nodes(*graph.main(), graph);
  for (const EntryInput& input : inputs) {
    mlir::Operation* node = nodes.Find(nodes.body().NodeIn(input.name));
    if (node == nullptr || !IsOp(node, {"LegacyFedInput"})) continue;
    RETURN_IF_ERROR(AtNode(ConvertFedInput(node, input, nodes), node));
  }
  nodes.Commit();
  return absl::OkStatus();
}

absl::Status CheckIsFunctional(mlir::ModuleOp module) {
  for (auto function : module.getOps<mlir::func::FuncOp>()) {
    for (auto graph : function.getOps<tf_executor::GraphOp>()) {
      for (mlir::Operation& op : graph.getBody().front().without_terminator()) {
        if (llvm::isa<tf_executor::IslandOp, tf_executor::ControlTriggerOp>(op))
          continue;
        return AtFunction(
            Invalid("node ", Quoted(NameIn(op.getLoc())), ": its op ",
                    Quoted(op.getName().stripDialect()),
                    " is control flow of TensorFlow 1, which graphlift cannot "
                    "make functional; leave out the option `upgrade_legacy` to "
                    "keep it as it is"),
            function);
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace graphlift::executor
