#include "mlir_bridge/passes/freeze/handle_uses.h"

#include <string>
#include <utility>

#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/passes/freeze/stored_values.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/ops/conventions.h"

namespace graphlift::passes {
namespace {

// An op that reads through its first input, and the one that takes a value.
struct Reader {
  llvm::StringLiteral op;
  llvm::StringLiteral on_values;
  llvm::StringLiteral type_key;  // Where that one has the value's type.
  llvm::StringLiteral kept_key = "";
};

constexpr Reader kReaders[] = {
    {"ReadVariableOp", "Identity", "T"},
    {"ResourceGather", "GatherV2", "Tparams", "Tindices"},
    {"ResourceGatherNd", "GatherNd", "Tparams", "Tindices"},
    {"VariableShape", "Shape", "T", "out_type"},
};

bool Writes(llvm::StringRef op) {
  return op.contains("Assign") || op.contains("Apply") ||
         op.contains("Scatter") || op.contains("CountUpTo") ||
         op.starts_with("Destroy");
}

absl::Status Refuse(mlir::Operation* node, const Handle& handle) {
  const std::string op = tfg::TensorFlowOpName(node->getName());
  return Invalid("the variable ", Quoted(handle.variable),
                 " cannot become a constant, since the op ", Quoted(op),
                 Writes(op) ? " writes it" : " needs the variable itself");
}

mlir::TypeAttr ElementAttr(mlir::TensorType type) {
  return mlir::TypeAttr::get(type.getElementType());
}

absl::Status RewriteReader(mlir::Operation* node, const Reader& reader,
                           const Handle& handle, BodyEdit& nodes) {
  const Graph& graph = nodes.graph();
  const auto read = Hint(graph.attr(node, "dtype")).As<mlir::TypeAttr>();
  if (read && PlainElement(read.getValue()) != handle.type.getElementType()) {
    return Invalid("it reads the variable ", Quoted(handle.variable),
                   " as another type than that has");
  }
  mlir::NamedAttrList attrs;
  attrs.set(reader.type_key, ElementAttr(handle.type));
  if (const mlir::Attribute kept = FindAttr(node, reader.kept_key))
    attrs.set(reader.kept_key, kept);
  if (reader.on_values == "GatherV2") {
    const mlir::Attribute stated = graph.attr(node, "batch_dims");
    const int32_t batch_dims =
        stated ? LowerInteger<int32_t>(stated).value_or(-1) : 0;
    if (batch_dims < 0) return Refuse(node, handle);
    mlir::Builder builder(node->getContext());
    NodeSpec axis = ConstSpec(mlir::DenseIntElementsAttr::get(
        mlir::RankedTensorType::get({}, builder.getI32Type()), batch_dims));
    const std::string name = tfg::NodeName(node).str() + "/axis";
    axis.name = name;
    axis.device = tfg::NodeDevice(node);
    // A constant belongs to no loop and no branch unless an edge puts it there.
    if (mlir::Operation* source = node->getOperand(0).getDefiningOp();
        source != nullptr && source->getNumOperands() != 0) {
      axis.controls = {tfg::ControlResult(source)};
    }
    node->insertOperands(tfg::DataOperands(node).size(),
                         nodes.Add(std::move(axis), node)->getResult(0));
    attrs.set("Taxis", mlir::TypeAttr::get(builder.getI32Type()));
    if (batch_dims != 0) attrs.set("batch_dims", stated);
  }
  Retarget(node, reader.on_values, attrs, tfg::DataResults(node).getTypes());
  return absl::OkStatus();
}

// For an op that only asks about the variable, and waits for it.
void DropInput(mlir::Operation* node, BodyEdit& nodes) {
  const mlir::Value input = node->getOperand(0);
  mlir::Operation* source = input.getDefiningOp();
  // The token of a Switch is live on both branches.
  if (source != nullptr && DataflowOf(source) == Dataflow::kSwitch)
    source = nodes.Add(IdentitySpec(input), node);
  node->eraseOperand(0);
  if (source != nullptr)
    node->insertOperands(node->getNumOperands(), tfg::ControlResult(source));
}

// The results that give out the input at `position`, if the op only forwards.
mlir::ResultRange ForwardedAs(mlir::Operation* node, unsigned position) {
  const mlir::ResultRange results = tfg::DataResults(node);
  const Dataflow flow = DataflowOf(node);
  if (IsOp(node, {"IdentityN"}) && position < results.size())
    return results.slice(position, 1);
  if (flow == Dataflow::kSwitch && position == 0) return results;
  const bool forwards =
      flow == Dataflow::kMerge ||
      (position == 0 &&
       (IsOp(node, {"Identity", "RefIdentity", "StopGradient", "Snapshot"}) ||
        flow == Dataflow::kEnter || flow == Dataflow::kExit ||
        flow == Dataflow::kNextIteration));
  return results.take_front(forwards ? 1 : 0);
}

// Only an input that is declared as a reference takes one. Any other reads it.
absl::Status RewriteRefUse(mlir::Operation* node, BodyEdit& nodes,
                           Handles& handles) {
  const std::optional<ArgLayout> inputs = nodes.graph().inputs(node);
  std::optional<Handle> forwarded;
  for (const auto [i, input] : llvm::enumerate(tfg::DataOperands(node))) {
    const auto found = handles.find(input);
    if (found == handles.end()) continue;
    if (nodes.graph().op(node) == nullptr) {
      const std::string op = tfg::TensorFlowOpName(node->getName());
      if (Writes(op)) return Refuse(node, found->second);
      nodes.graph().report().Warn(absl::StrCat(
          "the unknown op ", Quoted(op), " is taken to only read the variable ",
          Quoted(found->second.variable), "; the option `ops` can define it"));
    }
    if (!inputs || !inputs->IsRef(i)) continue;
    if (ForwardedAs(node, i).empty()) return Refuse(node, found->second);
    forwarded = found->second;
  }
  if (!forwarded) return absl::OkStatus();
  node = ChangeOp(node, node->getName().stripDialect().drop_front(/*"Ref"*/ 3),
                  tfg::DataResults(node).getTypes());
  for (const mlir::OpResult result : ForwardedAs(node, 0))
    handles[result] = *forwarded;
  return absl::OkStatus();
}

}  // namespace

absl::Status RewriteUse(mlir::Operation* node, BodyEdit& nodes,
                        Handles& handles) {
  const mlir::OperandRange inputs = tfg::DataOperands(node);
  if (const auto found = handles.find(inputs[0]); found != handles.end()) {
    const Handle handle = found->second;
    for (const Reader& reader : kReaders) {
      if (IsOp(node, {reader.op}))
        return RewriteReader(node, reader, handle, nodes);
    }
    if (IsOp(node, {"VarIsInitializedOp", "IsVariableInitialized"})) {
      mlir::Builder builder(node->getContext());
      const NodeSpec yes = ConstSpec(mlir::DenseIntElementsAttr::get(
          mlir::RankedTensorType::get({}, builder.getI1Type()), true));
      DropInput(node, nodes);
      Retarget(node, yes.op, yes.attrs, yes.results);
      return absl::OkStatus();
    }
    if (IsOp(node, {"DisableCopyOnRead"})) {
      DropInput(node, nodes);
      Retarget(node, "NoOp", {}, {});
      return absl::OkStatus();
    }
  }

  llvm::SmallDenseMap<int64_t, mlir::TensorType> types;
  for (const auto [i, input] : llvm::enumerate(inputs)) {
    const auto found = handles.find(input);
    if (found == handles.end() || found->second.is_ref) continue;
    const Handle handle = found->second;
    if (ForwardedAs(node, i).empty()) return Refuse(node, handle);
    for (const mlir::OpResult result : ForwardedAs(node, i))
      PassOn(result, handle, handles);
    types[i] = handle.type;
  }
  if (types.empty()) return RewriteRefUse(node, nodes, handles);
  const std::optional<ArgLayout> layout = nodes.graph().inputs(node);
  if (!layout) return Invalid("an attribute that counts its inputs is missing");
  SetArgTypes(node, *layout, types);
  RemoveAttr(node, kOutputShapesKey);
  node->removeDiscardableAttr(tfg::kFullTypeAttr);
  return absl::OkStatus();
}

void SetArgTypes(mlir::Operation* node, const ArgLayout& layout,
                 const llvm::SmallDenseMap<int64_t, mlir::TensorType>& types) {
  for (const ArgLayout::Arg& arg : layout.args()) {
    const std::string& list_key = arg.definition->type_list_attr();
    llvm::SmallVector<mlir::Attribute> list;
    if (!list_key.empty())
      llvm::append_range(list, llvm::cast<mlir::ArrayAttr>(arg.types));
    bool has_changed = false;
    for (int64_t i = 0; i < arg.count; ++i) {
      const mlir::TensorType type = types.lookup(arg.first + i);
      if (!type) continue;
      if (!list_key.empty()) {
        list[i] = ElementAttr(type);
        has_changed = true;
      } else if (!arg.definition->type_attr().empty()) {
        SetAttr(node, arg.definition->type_attr(), {ElementAttr(type)});
      }
    }
    if (has_changed)
      SetAttr(node, list_key, {mlir::ArrayAttr::get(node->getContext(), list)});
  }
}

void PassOn(mlir::OpResult result, const Handle& handle, Handles& handles) {
  result.setType(mlir::UnrankedTensorType::get(handle.type.getElementType()));
  handles[result] = handle;
}

absl::Status CheckMerge(mlir::Operation* merge, const Handles& handles) {
  const auto is_handle = [&](mlir::Value value) {
    return handles.contains(value) && !handles.at(value).is_ref;
  };
  const mlir::OperandRange inputs = tfg::DataOperands(merge);
  const auto first = llvm::find_if(inputs, is_handle);
  if (first == inputs.end()) return absl::OkStatus();
  const Handle& handle = handles.at(*first);
  const auto is_alike = [&](mlir::Value value) {
    return is_handle(value) && handles.at(value).type == handle.type;
  };
  if (llvm::all_of(inputs, is_alike)) return absl::OkStatus();
  return Invalid("it merges the variable ", Quoted(handle.variable),
                 " with another kind of resource");
}

}  // namespace graphlift::passes
