#include "mlir_bridge/graph/create_node.h"

#include "mlir_bridge/dialect/tfg.h"
#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/values/types.h"

namespace graphlift {
namespace {

mlir::Operation* Create(mlir::OpBuilder& builder, mlir::OperationName op,
                        const NodeSpec& spec) {
  mlir::OperationState state(
      spec.location ? mlir::Location(spec.location) : builder.getUnknownLoc(),
      op, spec.inputs, spec.results, spec.attrs);
  state.addOperands(spec.controls);
  state.addTypes(builder.getType<tf_type::ControlType>());
  if (!spec.name.empty())
    state.attributes.set(tfg::kNameAttr, builder.getStringAttr(spec.name));
  if (!spec.device.empty())
    state.attributes.set(tfg::kDeviceAttr, builder.getStringAttr(spec.device));
  return builder.create(state);
}

mlir::Operation* Rebuild(mlir::Operation* node, mlir::OperationName op,
                         mlir::TypeRange data_results) {
  mlir::OpBuilder builder(node);
  mlir::Operation* rebuilt = Create(builder, op,
                                    {.inputs = node->getOperands(),
                                     .results = llvm::to_vector(data_results),
                                     .attrs = tfg::AttrsWithProperties(node),
                                     .location = node->getLoc()});
  for (auto [before, after] :
       llvm::zip(tfg::DataResults(node), tfg::DataResults(rebuilt))) {
    before.replaceAllUsesWith(after);
  }
  tfg::ControlResult(node).replaceAllUsesWith(tfg::ControlResult(rebuilt));
  node->erase();
  return rebuilt;
}

}  // namespace

mlir::Operation* CreateNode(mlir::OpBuilder& builder, const NodeSpec& spec) {
  return Create(builder, {tfg::MlirOpName(spec.op), builder.getContext()},
                spec);
}

NodeSpec IdentitySpec(mlir::ValueRange values, mlir::ValueRange controls) {
  NodeSpec spec = {.op = values.size() == 1 ? "Identity" : "IdentityN",
                   .inputs = values,
                   .controls = controls};
  llvm::SmallVector<mlir::Attribute> types;
  for (const mlir::Value value : values) {
    const mlir::Type element = PlainElement(value.getType());
    types.push_back(mlir::TypeAttr::get(element));
    spec.results.push_back(mlir::UnrankedTensorType::get(element));
  }
  spec.attrs.set("T", types.size() == 1
                          ? types[0]
                          : mlir::ArrayAttr::get(types[0].getContext(), types));
  return spec;
}

NodeSpec NoOpSpec(mlir::ValueRange controls) {
  return {.op = "NoOp", .controls = controls};
}

mlir::Operation* ChangeResults(mlir::Operation* node,
                               mlir::TypeRange data_results) {
  return Rebuild(node, node->getName(), data_results);
}

mlir::Operation* ChangeOp(mlir::Operation* node, llvm::StringRef op,
                          mlir::TypeRange data_results) {
  mlir::Operation* changed =
      Rebuild(node, {tfg::MlirOpName(op), node->getContext()}, data_results);
  FitAddedAttr(changed);
  return changed;
}

}  // namespace graphlift
