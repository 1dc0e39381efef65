#include "mlir_bridge/passes/inline_calls/callee.h"

#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "mlir_bridge/graph/colocations.h"
#include "mlir_bridge/graph/walk.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/tensor/dtype.h"

namespace graphlift::passes {
namespace {

using NodeSet = llvm::SetVector<mlir::Operation*>;

void AddSources(mlir::ValueRange values, PostOrder& order) {
  for (const mlir::Value value : values) {
    if (mlir::Operation* node = SourceOf(value).node) order.Add(node);
  }
}

absl::Status CheckArguments(tfg::FuncOp function) {
  for (unsigned i = 0; i < function.getNumDataArguments(); ++i) {
    const mlir::Value argument = function.getDataArgument(i);
    const proto::DataType type =
        LowerDataType(argument.getType()).value_or(proto::DT_INVALID);
    if (type == proto::DT_INVALID || IsRefType(type) ||
        function.getDataArgumentAttrs(i).contains(tfg::kArgIsRefAttr)) {
      return Within(Invalid("it is a reference, or has no type"), "argument",
                    SourceOf(argument).name());
    }
  }
  return absl::OkStatus();
}

absl::Status CheckNode(mlir::Operation* node, const Graph& graph) {
  if (tfg::IsExternal(node)) {
    return tfg::NodeName(node).empty()
               ? Invalid("one of its outputs has no value")
               : Invalid("it has no node ", Quoted(tfg::NodeName(node)));
  }
  // It would run even where the call does not.
  if (DataflowOf(node) == Dataflow::kControlTrigger)
    return Invalid("node ", Quoted(tfg::NodeName(node)),
                   " is a ControlTrigger");
  if (graph.op(node) == nullptr && !tfg::DataResults(node).empty()) {
    return Invalid("the op ", Quoted(tfg::TensorFlowOpName(node->getName())),
                   " is unknown; define it with the option `ops`");
  }
  return absl::OkStatus();
}

// An edge from a node in a branch would stop its consumer along with it, and
// none may leave a loop. So only what the function returns can wait for those.
absl::Status CheckSteeredDuties(const Callee& callee, const NodeSet& duties) {
  PostOrder returned;
  AddSources(callee.function.get().getBlock().back().getOperands(), returned);
  EffectMap upstream = callee.outline.effects;
  SpreadEffects(callee.outline.nodes, upstream);
  for (mlir::Operation* node : duties) {
    if (returned.Contains(node) || (upstream[node] & kSteers) == 0) continue;
    return Invalid("node ", Quoted(tfg::NodeName(node)),
                   " has a side effect in a branch or a loop, and no output "
                   "waits for it");
  }
  return absl::OkStatus();
}

void FindWhatOutputsFollow(Callee& callee, const NodeSet& duties) {
  llvm::DenseMap<mlir::Operation*, Bits> later_outputs;
  // A Merge does not wait for all its inputs.
  if ((callee.effects & kSteers) == 0) {
    for (const auto [i, output] : llvm::enumerate(callee.outputs()))
      later_outputs[output.getDefiningOp()] |= Bit(i);
  }
  callee.after_duties = callee.after_reads = ~Bits{0};
  for (mlir::Operation* node : llvm::reverse(callee.outline.nodes)) {
    const Bits later = later_outputs.lookup(node);
    for (const mlir::Value input : node->getOperands())
      later_outputs[input.getDefiningOp()] |= later;
    if (duties.contains(node)) callee.after_duties &= later;
    if ((callee.outline.effects[node] & kReads) != 0)
      callee.after_reads &= later;
  }
}

}  // namespace

void FindEffects(Outline& outline, const Graph& graph) {
  for (mlir::Operation* node : outline.nodes)
    outline.effects[node] = EffectsOf(node, graph);
  for (const Call& call : outline.calls)
    outline.effects[call.node] = call.callee->effects & kTouchesState;
  if (outline.calls.empty()) return;

  PostOrder before_write;
  llvm::DenseSet<llvm::StringRef> colocated;
  for (mlir::Operation* node : outline.nodes) {
    if ((outline.effects[node] & kWrites) != 0)
      AddSources(node->getOperands(), before_write);
    RewriteColocations(node, [&](llvm::StringRef name) {
      colocated.insert(name);
      return std::optional<llvm::StringRef>();
    });
  }
  for (Call& call : outline.calls) {
    call.write_follows = before_write.Contains(call.node);
    call.keeps_name = colocated.contains(tfg::NodeName(call.node));
  }
}

absl::Status Analyze(Callee& callee, const Graph& graph) {
  RETURN_IF_ERROR(CheckArguments(*callee.function));
  Outline& outline = callee.outline;
  FindEffects(outline, graph);

  NodeSet duties;
  for (mlir::Operation* node : outline.nodes) {
    if ((outline.effects[node] & kWrites) != 0) duties.insert(node);
  }
  for (const mlir::Value token :
       tfg::ControlOperands(&callee.function->getBlock().back())) {
    if (mlir::Operation* node = token.getDefiningOp()) duties.insert(node);
  }
  callee.has_duties = !duties.empty();

  PostOrder needed;
  AddSources(callee.outputs(), needed);
  for (mlir::Operation* node : duties) AddSources(node->getOperands(), needed);
  for (mlir::Operation* node : duties) {
    if (!needed.Contains(node)) callee.loose_ends.push_back(node);
  }
  for (mlir::Operation* node : callee.loose_ends) needed.Add(node);
  for (mlir::Operation* node : needed.nodes()) {
    RETURN_IF_ERROR(CheckNode(node, graph));
    callee.effects |= outline.effects.lookup(node);
  }
  for (const auto [i, output] : llvm::enumerate(callee.outputs())) {
    if (!PlainElement(output.getType()))
      return Invalid("the type of its output ", i, " is not known");
  }
  std::erase_if(outline.nodes,
                [&](mlir::Operation* node) { return !needed.Contains(node); });
  std::erase_if(outline.calls,
                [&](const Call& call) { return !needed.Contains(call.node); });

  if ((callee.effects & kSteers) != 0)
    RETURN_IF_ERROR(CheckSteeredDuties(callee, duties));
  FindWhatOutputsFollow(callee, duties);
  return absl::OkStatus();
}

}  // namespace graphlift::passes
