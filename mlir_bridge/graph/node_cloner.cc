#include "mlir_bridge/graph/node_cloner.h"

#include <optional>
#include <string>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/graph/colocations.h"
#include "mlir_bridge/graph/devices.h"
#include "mlir_bridge/graph/resource_names.h"
#include "mlir_bridge/values/locations.h"

namespace graphlift {
namespace {

constexpr llvm::StringLiteral kFrameKey = "frame_name";

// Null unless the node enters a loop.
mlir::StringAttr FrameOf(mlir::Operation* node) {
  if (DataflowOf(node) != Dataflow::kEnter) return nullptr;
  return node->getAttrOfType<mlir::StringAttr>(kFrameKey);
}

void DropInputHints(mlir::Operation* node) {
  mlir::NamedAttrList hints(HintsOf(node).As<mlir::DictionaryAttr>());
  if (hints.empty()) return;
  hints.erase(hint::kPorts);
  hints.erase(hint::kControlPositions);
  SetHints(node, hints.getDictionary(node->getContext()));
}

// Gives the node the one opaque result that it has in a generic function.
void MakeOpaque(mlir::Operation* node, const Graph& graph) {
  const auto opaque = tf_type::OpaqueTensorType::get(node->getContext());
  const std::optional<ArgLayout> layout = graph.outputs(node);
  mlir::OpBuilder builder(node->getContext());
  builder.setInsertionPointAfter(node);
  for (mlir::OpResult result : tfg::DataResults(node)) {
    if (result.use_empty() || !layout) continue;
    const ArgLayout::Arg& output = layout->ArgAt(result.getResultNumber());
    auto selection = tfg::GetResultOp::create(
        builder, builder.getUnknownLoc(), opaque, node->getResult(0),
        output.definition->name(), result.getResultNumber() - output.first);
    result.replaceAllUsesExcept(selection, selection);
  }
  ChangeResults(node, {opaque});
}

}  // namespace

NodeCloner::NodeCloner(BodyEdit& target)
    : target_(target), frames_(target.body().context()) {
  for (mlir::Operation* node : target.body().Nodes()) {
    if (const mlir::StringAttr frame = FrameOf(node)) frames_.Insert(frame);
  }
}

NodeCloner::Copies NodeCloner::Clone(llvm::ArrayRef<mlir::Operation*> nodes,
                                     const Site& site, Arguments arguments) {
  Copies copies;
  llvm::DenseMap<mlir::StringAttr, mlir::StringAttr> frames;
  llvm::SmallVector<mlir::Operation*> colocated;
  for (mlir::Operation* node : nodes) {
    mlir::Operation* copy = copies[node] = CloneUnconnected(node, site);
    if (copy->hasAttr(kColocationKey)) colocated.push_back(copy);
    if (const mlir::StringAttr frame = FrameOf(node)) {
      mlir::StringAttr& own = frames[frame];
      if (!own) own = frames_.Take(site.scope.str() + frame.str());
      SetAttr(copy, kFrameKey, {own});
    }
  }
  for (mlir::Operation* node : nodes) {
    Values operands;
    for (const mlir::Value value : node->getOperands()) {
      const auto result = llvm::dyn_cast<mlir::OpResult>(value);
      operands.push_back(
          result
              ? copies[result.getOwner()]->getResult(result.getResultNumber())
              : arguments(llvm::cast<mlir::BlockArgument>(value)));
    }
    // Two arguments may have one source.
    llvm::SmallDenseSet<mlir::Value> controls;
    llvm::erase_if(operands, [&](mlir::Value value) {
      return tfg::IsControl(value) && !controls.insert(value).second;
    });
    copies[node]->setOperands(operands);
  }
  if (colocated.empty()) return copies;

  llvm::DenseMap<llvm::StringRef, mlir::Value> by_name;
  tfg::FuncOp function = BodyOf(nodes.front()).function();
  for (unsigned i = 0; i < function.getNumDataArguments(); ++i) {
    const mlir::Value argument = function.getDataArgument(i);
    by_name.try_emplace(SourceOf(argument).name(), argument);
  }
  for (mlir::Operation* node : nodes)
    by_name[tfg::NodeName(node)] = tfg::ControlResult(copies[node]);
  for (mlir::Operation* copy : colocated) {
    RewriteColocations(copy, [&](llvm::StringRef name) {
      mlir::Value value = by_name.lookup(name);
      if (const auto argument =
              llvm::dyn_cast_if_present<mlir::BlockArgument>(value)) {
        value = arguments(argument);
      }
      return std::optional(value ? SourceOf(value).name() : "");
    });
  }
  return copies;
}

mlir::Operation* NodeCloner::Add(NodeSpec spec, const Site& site) {
  if (spec.name.empty()) spec.name = TakeName(site.scope, spec.op);
  spec.device = site.device;
  mlir::OpBuilder builder(site.next);
  return CreateNode(builder, spec);
}

void NodeCloner::Finish() {
  target_.Commit();
  if (!target_.body().is_generic()) return;
  for (mlir::Operation* node : target_.body().Nodes()) {
    if (node->getNumResults() != 2 ||
        !llvm::isa<tf_type::OpaqueTensorType>(node->getResult(0).getType())) {
      MakeOpaque(node, target_.graph());
    }
  }
}

mlir::StringAttr NodeCloner::TakeName(llvm::StringRef scope,
                                      llvm::StringRef name) {
  std::string whole = (scope + name).str();
  if (!IsValidNodeName(whole)) {
    for (char& c : whole) {
      if (!IsValidNodeName(std::string{'a', c})) c = '_';
    }
    whole = llvm::StringRef(whole).ltrim("_-/>").str();
    if (whole.empty()) whole = "node";
  }
  return target_.names().Take(whole);
}

mlir::Operation* NodeCloner::CloneUnconnected(mlir::Operation* node,
                                              const Site& site) {
  const std::string op = tfg::TensorFlowOpName(node->getName());
  const llvm::StringRef name = tfg::NodeName(node);
  const std::string device = InheritDevice(tfg::NodeDevice(node), site.device);
  mlir::OpBuilder builder(site.next);
  mlir::Operation* copy = CreateNode(
      builder, {.op = op,
                .name = name,
                .device = device,
                .results = llvm::to_vector(tfg::DataResults(node).getTypes()),
                .attrs = tfg::AttrsWithProperties(node),
                .location = node->getLoc()});
  if (!name.empty()) PinResourceName(copy);
  SetNodeName(copy, TakeName(site.scope, name.empty() ? op : name));
  DropInputHints(copy);
  CopyTrace(node, copy);
  return copy;
}

void NodeCloner::CopyTrace(mlir::Operation* node, mlir::Operation* copy) {
  proto::GraphDef& rest = target_.graph().rest();
  if (!rest.has_debug_info()) return;
  const auto key_of = [](mlir::Operation* op) {
    return (tfg::NodeName(op) + "@" + BodyOf(op).function_name()).str();
  };
  const auto copy_entry = [&](auto& map) {
    const auto found = map.find(key_of(node));
    if (found == map.end()) return;
    auto entry = found->second;
    map[key_of(copy)] = std::move(entry);
  };
  copy_entry(*rest.mutable_debug_info()->mutable_traces());
  copy_entry(*rest.mutable_debug_info()->mutable_name_to_trace_id());
}

}  // namespace graphlift
