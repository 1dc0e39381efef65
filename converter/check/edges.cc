// Whether each input exists and fits, and the nodes can run in some order.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "converter/check/findings.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/graph/colocations.h"
#include "mlir_bridge/graph/ref_types.h"
#include "mlir_bridge/graph/walk.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/ops/op_info.h"
#include "proto/ops/tensor_name.h"
#include "proto/tensor/dtype.h"

namespace graphlift::check {
namespace {

// Says why the tensor does not exist, or nothing.
std::string WhyMissing(mlir::Value value, Findings& findings) {
  const Source source = SourceOf(value);
  if (source.node == nullptr) return "";
  if (tfg::IsExternal(source.node)) {
    return source.name().empty() ? "has no value"
                                 : absl::StrCat("is ", Quoted(source.name()),
                                                ", and there is no such node");
  }
  const ArgLayout* outputs =
      source.port == kControlPort ? nullptr : findings.OutputsOf(source.node);
  if (outputs == nullptr) return "";
  int64_t count = outputs->size();
  if (auto selection = value.getDefiningOp<tfg::GetResultOp>();
      selection && !selection.getName().empty()) {
    const ArgLayout::Arg* output = outputs->FindOutput(selection.getName());
    if (output == nullptr) {
      return absl::StrCat("is the output ", Quoted(selection.getName()), " of ",
                          Quoted(source.name()),
                          ", which has none of that name");
    }
    if (selection.getWhole()) return "";
    count = output->count;
  }
  return source.port < count
             ? ""
             : absl::StrCat("is output ", source.port, " of ",
                            Quoted(source.name()), ", which has only ", count);
}

// In a function, TensorFlow reads "node:output:0", and no "node:0" or "node".
bool LacksOutputName(mlir::OpOperand& use, Findings& findings) {
  const Source source = SourceOf(use.get());
  if (source.node == nullptr || source.port == kControlPort) return false;
  if (auto selection = use.get().getDefiningOp<tfg::GetResultOp>())
    return selection.getName().empty();
  const auto port = HintsOf(use.getOwner())[hint::kPorts]
                        .Item(use.getOperandNumber())
                        .As<mlir::StringAttr>();
  return port && findings.OutputsOf(source.node) != nullptr &&
         PortNumber(port.getValue()) == source.port;
}

// In a generic function, one input may stand for a whole list.
bool MayBeList(mlir::Value value) {
  if (auto selection = value.getDefiningOp<tfg::GetResultOp>())
    return selection.getWhole();
  const Hint argument(SourceOf(value).argument);
  return argument[tfg::kArgNumberAttrAttr] ||
         argument[tfg::kArgTypeListAttrAttr];
}

void CheckType(mlir::Operation* user, std::string_view role, size_t index,
               mlir::Type wanted, Findings& findings) {
  const mlir::Value value = user->getOperand(index);
  const proto::DataType expected =
      wanted ? DataTypeOf(wanted) : proto::DT_INVALID;
  const proto::DataType given = findings.TypeOf(value);
  if (expected == given || expected == proto::DT_INVALID ||
      given == proto::DT_INVALID)
    return;
  findings.Error(user, role, " ", index, " must be of ", DataTypeName(expected),
                 ", and ", Quoted(SourceOf(value).name()), " gives ",
                 DataTypeName(given));
}

void CheckInputs(mlir::Operation* node, Findings& findings) {
  if (HintsOf(node)[hint::kControlPositions])
    findings.Error(node, "a control input stands before a data input");
  const mlir::OperandRange inputs = tfg::DataOperands(node);
  const std::optional<ArgLayout> layout = findings.graph().inputs(node);
  if (!layout || (BodyOf(node).is_generic() && llvm::any_of(inputs, MayBeList)))
    return;
  if (layout->size() != std::ssize(inputs)) {
    findings.Error(node, "it has ", inputs.size(),
                   inputs.size() == 1 ? " input" : " inputs",
                   ", and its op takes ", layout->size());
    return;
  }
  for (size_t i = 0; i < inputs.size(); ++i)
    CheckType(node, "input", i, layout->ElementType(i), findings);
}

void CheckColocations(Body body, Findings& findings) {
  std::optional<llvm::DenseMap<llvm::StringRef, mlir::Operation*>> by_name;
  for (mlir::Operation* node : body.Nodes()) {
    for (const llvm::StringRef name :
         ColocatedNames(node->getDiscardableAttr(kColocationKey))) {
      if (!by_name) by_name = body.NodesByName();
      mlir::Operation* other = by_name->lookup(name);
      if (other == nullptr || tfg::IsExternal(other))
        findings.Error(node, "it is colocated with ", Quoted(name),
                       ", and there is no such node");
    }
  }
}

// `nodes` has each after its inputs.
void CheckFrames(llvm::ArrayRef<mlir::Operation*> nodes, Findings& findings) {
  const auto enters = [](mlir::Operation* node) {
    return DataflowOf(node) == Dataflow::kEnter;
  };
  if (llvm::none_of(nodes, enters)) return;
  // Frame 0 lies outside all loops.
  std::vector<int> parents = {0};
  llvm::DenseMap<std::pair<int, mlir::Attribute>, int> children;
  // Lacks what follows a fault, so that each is told once.
  llvm::DenseMap<mlir::Operation*, int> frames = {{nullptr, 0}};
  for (mlir::Operation* node : nodes) {
    llvm::SmallDenseSet<int> sources;
    for (const mlir::Value input : node->getOperands()) {
      if (const auto known = frames.find(SourceOf(input).node);
          known != frames.end())
        sources.insert(known->second);
    }
    if (node->getNumOperands() == 0) sources.insert(0);
    if (sources.size() > 1) {
      findings.Warn(
          node,
          "it fails if it runs: its inputs are not of one loop; a "
          "tensor comes in through an Enter, and out through an Exit");
    }
    if (sources.size() != 1) continue;
    int frame = *sources.begin();
    if (enters(node)) {
      const auto [child, is_new] = children.try_emplace(
          {frame, node->getAttr("frame_name")}, parents.size());
      if (is_new) parents.push_back(frame);
      frame = child->second;
    }
    frames[node] = DataflowOf(node) == Dataflow::kExit ? parents[frame] : frame;
  }
}

}  // namespace

void CheckEdges(Body body, Findings& findings) {
  for (mlir::Operation& op : body.block()) {
    if (llvm::isa<tfg::GetResultOp>(op) || tfg::IsExternal(&op)) continue;
    const bool is_node = tfg::IsNode(&op);
    for (const auto [index, value] : llvm::enumerate(op.getOperands())) {
      std::string why = WhyMissing(value, findings);
      if (why.empty() && body.function() &&
          LacksOutputName(op.getOpOperand(index), findings)) {
        why = absl::StrCat("does not name an output of ",
                           Quoted(SourceOf(value).name()),
                           ", as in 'node:output:0'");
      }
      if (!why.empty())
        findings.Error(&op, is_node ? "input " : "result ", index, " ", why);
    }
    if (is_node) {
      CheckInputs(&op, findings);
    } else if (!body.is_generic()) {
      for (size_t i = 0; i < tfg::DataOperands(&op).size(); ++i)
        CheckType(&op, "result", i,
                  body.function().getFunctionType().getResult(i), findings);
    }
  }
  const std::vector<mlir::Operation*> nodes = body.Nodes();
  for (const auto [position, input] : FindMissingRefs(body, findings.graph())) {
    findings.Error(nodes[position], "input ", input,
                   " must be a reference, such as a VariableV2 gives");
  }
  llvm::DenseSet<mlir::Operation*> on_cycle;
  const std::vector<mlir::Operation*> order =
      EarliestFirst(body, [&](mlir::Operation* node) {
        if (on_cycle.insert(node).second)
          findings.Error(
              node, "it depends on itself, other than through a NextIteration");
      });
  CheckFrames(order, findings);
  // In a function, TensorFlow lets a colocation name a node of the caller.
  if (!body.function()) CheckColocations(body, findings);
}

}  // namespace graphlift::check
