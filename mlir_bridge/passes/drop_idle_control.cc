#include <cstdint>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/graph/calls.h"
#include "mlir_bridge/graph/create_node.h"
#include "mlir_bridge/graph/effects.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/passes.h"
#include "mlir_bridge/values/types.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_DROPIDLECONTROL
#include "mlir_bridge/passes/passes.h.inc"

namespace {

// The functions that may write through a handle, themselves or by a call.
CallGraph FindWriters(const Graph& graph) {
  const auto may_be_handle = [](mlir::Value input) {
    const proto::DataType dtype = DataTypeOf(input.getType());
    return dtype == proto::DT_RESOURCE || dtype == proto::DT_INVALID;
  };
  CallGraph writers;
  for (const Body body : graph.bodies()) {
    if (!body.function()) continue;
    for (mlir::Operation* node : body.Nodes()) {
      const auto callees = Callees(node);
      bool writes = callees.empty() && (EffectsOf(node, graph) & kWrites) != 0;
      if (const OpInfo* op = graph.op(node); op && op->is_function())
        writes = true;
      for (const mlir::StringAttr callee : callees) {
        writes |= !graph.function(callee);
        writers.Link(callee, body.function_name());
      }
      if (writes && llvm::any_of(tfg::DataOperands(node), may_be_handle))
        writers.Reach(body.function_name());
    }
  }
  writers.Search();
  return writers;
}

bool OnlyReads(mlir::OpOperand* use, const Graph& graph,
               const CallGraph& writers) {
  mlir::Operation* user = use->getOwner();
  if (tfg::IsControl(use->get())) return true;
  if (!tfg::IsNode(user)) return false;
  if (EffectsOf(user, graph) == kReads) return true;
  const auto positions =
      Hint(FindAttr(user, "_read_only_resource_inputs")).As<mlir::ArrayAttr>();
  const auto passes_it_on = [](mlir::Value result) {
    return !result.use_empty() &&
           DataTypeOf(result.getType()) == proto::DT_RESOURCE;
  };
  // The attribute is stale once somebody has edited the functions.
  const auto bears_it_out = [&](mlir::StringAttr callee) {
    return graph.function(callee) && !writers.HasReached(callee);
  };
  const auto callees = Callees(user);
  return positions && !callees.empty() && llvm::all_of(callees, bears_it_out) &&
         llvm::is_contained(positions,
                            mlir::Builder(graph.context())
                                .getI64IntegerAttr(use->getOperandNumber())) &&
         llvm::none_of(tfg::DataResults(user), passes_it_on);
}

// The handles of the variables that nothing in the model writes.
llvm::DenseSet<mlir::Operation*> FindSteadyVariables(const Graph& graph) {
  struct Variable {
    std::vector<mlir::Operation*> handles;
    bool may_change = false;
  };
  const CallGraph writers = FindWriters(graph);
  llvm::DenseMap<mlir::Attribute, Variable> by_shared_name;
  for (const Body body : graph.bodies()) {
    for (mlir::Operation* node : body.Nodes()) {
      if (!IsOp(node, {"VarHandleOp"})) continue;
      const mlir::Attribute name = FindAttr(node, "shared_name");
      Variable& variable =
          by_shared_name[name ? name : mlir::StringAttr::get(graph.context())];
      variable.handles.push_back(node);
      variable.may_change |= llvm::any_of(UsesOf(node), [&](auto* use) {
        return !OnlyReads(use, graph, writers);
      });
    }
  }
  llvm::DenseSet<mlir::Operation*> steady;
  for (const auto& [name, variable] : by_shared_name) {
    if (!variable.may_change) steady.insert_range(variable.handles);
  }
  return steady;
}

bool IsControlFlow(mlir::Operation* node) {
  return IsOp(node, {"While", "If", "Case", "StatelessWhile", "StatelessIf",
                     "StatelessCase"});
}

// Tells the nodes that depend on no state but such variables, and change none.
class IdleReads {
 public:
  explicit IdleReads(const Graph& graph)
      : graph_(graph), steady_(FindSteadyVariables(graph)) {
    for (const Body body : graph.bodies()) {
      if (!body.function()) continue;
      for (mlir::Operation* node : body.Nodes()) Inspect(node, body);
    }
    busy_.Search();
  }

  bool Contains(mlir::Operation* node) const {
    const auto is_steady = [&](mlir::Value input) {
      return DataTypeOf(input.getType()) != proto::DT_RESOURCE ||
             steady_.contains(SourceOf(input).node);
    };
    const auto is_quiet = [&](mlir::StringAttr callee) {
      return graph_.function(callee) && !busy_.HasReached(callee);
    };
    const mlir::OperandRange inputs = tfg::DataOperands(node);
    if (IsControlFlow(node)) {
      return !BodyOf(node).is_generic() && llvm::all_of(inputs, is_steady) &&
             llvm::all_of(Callees(node), is_quiet);
    }
    return !inputs.empty() && steady_.contains(SourceOf(inputs[0]).node) &&
           EffectsOf(node, graph_) == kReads;
  }

 private:
  void Inspect(mlir::Operation* node, Body body) {
    const OpInfo* op = graph_.op(node);
    const auto callees = Callees(node);
    // A handle that is made here is not among the caller's inputs.
    bool is_busy =
        op == nullptr || op->is_function() ||
        (op->definition().is_stateful() && tfg::DataOperands(node).empty());
    if (!IsControlFlow(node))
      is_busy |= !callees.empty() || (EffectsOf(node, graph_) & kWrites) != 0;
    for (const mlir::StringAttr callee : callees) {
      is_busy |= !graph_.function(callee);
      busy_.Link(callee, body.function_name());
    }
    if (is_busy) busy_.Reach(body.function_name());
  }

  const Graph& graph_;
  llvm::DenseSet<mlir::Operation*> steady_;
  // The functions that do more than read their arguments. Links lead to
  // callers.
  CallGraph busy_;
};

int64_t DropIdleEdges(const Graph& graph, Body body,
                      const IdleReads& idle_reads) {
  const std::vector<mlir::Operation*> nodes = body.Nodes();
  EffectMap effects = EffectsIn(body, graph);
  for (mlir::Operation* node : nodes) {
    if (idle_reads.Contains(node)) effects[node] = 0;
  }
  SpreadEffects(nodes, effects);
  const auto is_idle = [&](mlir::Value value) {
    return effects.lookup(SourceOf(value).node) == 0;
  };
  int64_t dropped = 0;
  for (mlir::Operation* node : nodes) {
    // A Merge fires with any input, so each of its edges counts.
    if (DataflowOf(node) == Dataflow::kMerge) continue;
    Values kept(node->getOperands());
    llvm::erase_if(kept, [&](mlir::Value value) {
      return tfg::IsControl(value) && is_idle(value);
    });
    if (kept.size() == node->getNumOperands()) continue;
    dropped += node->getNumOperands() - kept.size();
    node->setOperands(kept);
  }
  return dropped;
}

class DropIdleControl : public impl::DropIdleControlBase<DropIdleControl> {
  absl::Status Apply(GraphEdit& edit) override {
    const IdleReads idle_reads(edit);
    for (const Body body : edit.bodies())
      edit.report().Count("dropped # control edge(s)",
                          DropIdleEdges(edit, body, idle_reads));
    return absl::OkStatus();
  }
};

}  // namespace
}  // namespace graphlift::passes
