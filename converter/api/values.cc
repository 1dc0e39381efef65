#include "graphlift/values.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "converter/export/input_speller.h"
#include "converter/export/node_writer.h"
#include "converter/import/node_reader.h"
#include "mlir_bridge/dialect/tfg.h"
#include "mlir_bridge/graph/arg_layout.h"
#include "mlir_bridge/graph/create_node.h"
#include "mlir_bridge/graph/module_ops.h"
#include "mlir_bridge/values/lift_value.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/lower_value.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/tensor/dtype.h"

namespace graphlift {
namespace {

void RemoveRefTypes(proto::AttrValue& value) {
  if (value.has_type()) value.set_type(RemoveRef(value.type()));
  if (!value.has_list()) return;
  for (int& dtype : *value.mutable_list()->mutable_type())
    dtype = RemoveRef(static_cast<proto::DataType>(dtype));
}

void RemoveRefTypes(AttrValueMap& values) {
  for (auto& [key, value] : values) RemoveRefTypes(value);
}

mlir::DictionaryAttr WithoutIgnored(mlir::DictionaryAttr attrs,
                                    const LowerOptions& options) {
  mlir::NamedAttrList kept(attrs);
  for (const std::string& name : options.ignore)
    kept.erase(tfg::MlirAttrName(name));
  return kept.getDictionary(attrs.getContext());
}

// The definitions of `names` for a node of `owner`.
absl::StatusOr<OpTable> FindOps(llvm::ArrayRef<std::string> names,
                                mlir::Operation* owner,
                                const proto::OpList& given) {
  return OpsOf(
      owner ? owner->getParentOfType<mlir::ModuleOp>() : nullptr, given,
      [&](llvm::StringRef op) { return llvm::is_contained(names, op); });
}

absl::StatusOr<llvm::SmallVector<mlir::Type>> DataResultTypes(
    const LiftedNode& node, const mlir::OpBuilder& builder,
    const LiftOptions& options) {
  const mlir::Type opaque =
      tf_type::OpaqueTensorType::get(builder.getContext());
  mlir::Block* body = builder.getInsertionBlock();
  mlir::Operation* owner = body ? body->getParentOp() : nullptr;
  if (auto function = llvm::dyn_cast_if_present<tfg::FuncOp>(owner);
      function && function.getGeneric()) {
    return llvm::SmallVector<mlir::Type>{opaque};
  }
  ASSIGN_OR_RETURN(const OpTable ops,
                   FindOps(std::string(node.op), owner, options.ops));
  const OpInfo* op = ops.Find(node.op);
  const std::optional<ArgLayout> layout =
      op ? ArgLayout::OfOutputs(*op, node.attrs) : std::nullopt;
  constexpr int64_t kMostResults = 1 << 20;
  const int64_t count = layout ? layout->size() : options.results;
  if (count < 0 || count > kMostResults)
    return Invalid("it would have ", count, " results");
  llvm::SmallVector<mlir::Type> types(count, opaque);
  for (int64_t result = 0; layout && result < count; ++result)
    types[result] = layout->ValueType(result);
  return types;
}

absl::StatusOr<mlir::Operation*> BuildNode(const proto::NodeDef& node,
                                           mlir::ValueRange inputs,
                                           mlir::OpBuilder& builder,
                                           const LiftOptions& options) {
  if (node.ByteSizeLong() >= kMessageSizeLimit) return TooLarge("the node");
  if (llvm::is_contained(inputs, mlir::Value()))
    return Invalid("an input is null");
  if (!std::ranges::is_sorted(llvm::to_vector(inputs), {}, tfg::IsControl)) {
    return Invalid("control inputs must follow data inputs");
  }
  absl::Cord source = MoveToCord(SerializeDeterministically(node));
  const std::string_view bytes = source.Flatten();
  std::vector<std::string_view> replaced_inputs;
  NodeReader reader(source, builder.getContext());
  RETURN_IF_ERROR(reader.Read(bytes, /*depth=*/0, replaced_inputs).status());
  const LiftedNode lifted = reader.TakeNodes().front();
  ASSIGN_OR_RETURN(llvm::SmallVector<mlir::Type> types,
                   DataResultTypes(lifted, builder, options));
  return CreateNode(
      builder, {.op = std::string(lifted.op),
                .inputs = inputs,
                .results = std::move(types),
                .attrs = lifted.attrs,
                .location = HintLocation(lifted.hints, builder.getContext())});
}

absl::StatusOr<proto::NodeDef> SerializeAndParse(mlir::Operation* node,
                                                 const LowerOptions& options) {
  if (!tfg::IsNode(node) || tfg::IsExternal(node) ||
      !llvm::isa_and_present<tfg::GraphOp, tfg::FuncOp>(node->getParentOp())) {
    return Invalid("it is no node of a graph or a function");
  }
  if (llvm::is_contained(node->getOperands(), mlir::Value()))
    return Invalid("an input is null");
  OpTable ops;
  // Only the inputs of a function's nodes depend on op definitions.
  if (llvm::isa<tfg::FuncOp>(node->getParentOp())) {
    llvm::SmallVector<std::string> producers;
    for (const mlir::Value input : tfg::DataOperands(node)) {
      if (mlir::Operation* producer = input.getDefiningOp())
        producers.push_back(tfg::TensorFlowOpName(producer->getName()));
    }
    ASSIGN_OR_RETURN(ops, FindOps(producers, node->getParentOp(), options.ops));
  }
  InputSpeller speller(*node->getBlock(), ops);
  const LocationParts location = SplitLocation(node->getLoc());
  ASSIGN_OR_RETURN(const absl::Span<const std::string> inputs,
                   speller.SpellInputs(node, Hint(location.hints)));
  absl::Cord field;
  RETURN_IF_ERROR(NodeWriter().Write(
      {.op = node,
       .attrs = WithoutIgnored(tfg::AttrsWithProperties(node), options),
       .location = location,
       .name = speller.NameOf(node),
       .inputs = inputs,
       .depth = 1},
      proto::GraphDef::kNodeFieldNumber, field));
  proto::GraphDef graph;
  RETURN_IF_ERROR(MergeWire(field.Flatten(), /*depth=*/0, graph));
  return std::move(*graph.mutable_node(0));
}

}  // namespace

mlir::Attribute LiftAttrValue(const proto::AttrValue& value,
                              mlir::MLIRContext* context) {
  context->loadDialect<tfg::TfgDialect>();
  return ValueLifter(context).Lift(value).attr;
}

mlir::DictionaryAttr LiftAttrValues(const AttrValueMap& values,
                                    mlir::MLIRContext* context) {
  context->loadDialect<tfg::TfgDialect>();
  return ValueLifter(context).Lift(values).attr;
}

absl::StatusOr<proto::AttrValue> LowerAttrValue(mlir::Attribute attr,
                                                const LowerOptions& options) {
  if (!attr) return AtPlace(Invalid("the attribute is null"), "");
  proto::AttrValue value;
  RETURN_IF_ERROR(AtPlace(LowerValue(attr, {}, /*depth=*/0, value), ""));
  if (options.remove_ref_types) RemoveRefTypes(value);
  return value;
}

absl::StatusOr<AttrValueMap> LowerAttrValues(mlir::DictionaryAttr attrs,
                                             const LowerOptions& options) {
  AttrValueMap values;
  if (!attrs) return values;
  RETURN_IF_ERROR(AtPlace(
      LowerValues(WithoutIgnored(attrs, options), "", {}, /*depth=*/0, values),
      ""));
  if (options.remove_ref_types) RemoveRefTypes(values);
  return values;
}

absl::StatusOr<mlir::Operation*> LiftNode(const proto::NodeDef& node,
                                          mlir::ValueRange inputs,
                                          mlir::OpBuilder& builder,
                                          const LiftOptions& options) {
  builder.getContext()->loadDialect<tfg::TfgDialect>();
  const absl::StatusOr<mlir::Operation*> built =
      BuildNode(node, inputs, builder, options);
  RETURN_IF_ERROR(AtPlace(Within(built.status(), "node", node.name()), ""));
  return *built;
}

absl::StatusOr<proto::NodeDef> LowerNode(mlir::Operation* node,
                                         const LowerOptions& options) {
  if (node == nullptr) return AtPlace(Invalid("the node is null"), "");
  absl::StatusOr<proto::NodeDef> lowered = SerializeAndParse(node, options);
  if (!lowered.ok())
    return AtPlace(Within(lowered.status(), "node", tfg::NodeName(node)),
                   PlaceOf(node));
  if (options.remove_ref_types) RemoveRefTypes(*lowered->mutable_attr());
  return lowered;
}

}  // namespace graphlift
