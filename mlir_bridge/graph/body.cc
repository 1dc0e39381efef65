#include "mlir_bridge/graph/body.h"

#include "llvm/ADT/STLExtras.h"
#include "proto/base/status.h"
#include "proto/ops/tensor_name.h"

namespace graphlift {

llvm::StringRef Body::function_name() const {
  return function() ? function().getSymName() : "";
}

std::vector<mlir::Operation*> Body::Nodes() const {
  std::vector<mlir::Operation*> nodes;
  for (mlir::Operation& op : block()) {
    if (tfg::IsNode(&op) && !tfg::IsExternal(&op)) nodes.push_back(&op);
  }
  return nodes;
}

llvm::DenseMap<llvm::StringRef, mlir::Operation*> Body::NodesByName() const {
  llvm::DenseMap<llvm::StringRef, mlir::Operation*> nodes;
  for (mlir::Operation& op : block()) {
    if (tfg::IsNode(&op)) nodes.try_emplace(tfg::NodeName(&op), &op);
  }
  return nodes;
}

llvm::StringRef Body::NodeIn(llvm::StringRef tensor_name) const {
  const llvm::StringRef node = SplitGraphInput(tensor_name).node;
  return function() ? node.split(':').first : node;
}

absl::Status Body::Locate(const absl::Status& status) const {
  return function() ? Within(status, "function", function_name()) : status;
}

std::vector<Body> BodiesOf(mlir::ModuleOp graph_module) {
  std::vector<Body> bodies;
  for (mlir::Operation& op : *graph_module.getBody()) {
    if (llvm::isa<tfg::GraphOp, tfg::FuncOp>(op)) bodies.emplace_back(&op);
  }
  return bodies;
}

absl::Status AtNode(const absl::Status& status, mlir::Operation* node) {
  if (status.ok()) return status;
  return Body(node->getParentOp())
      .Locate(Within(status, "node", tfg::NodeName(node)));
}

void SetNodeDevice(mlir::Operation* node, llvm::StringRef device) {
  if (device.empty()) {
    node->removeDiscardableAttr(tfg::kDeviceAttr);
    return;
  }
  node->setDiscardableAttr(tfg::kDeviceAttr,
                           mlir::StringAttr::get(node->getContext(), device));
}

void SetNodeName(mlir::Operation* node, llvm::StringRef name) {
  node->setDiscardableAttr(tfg::kNameAttr,
                           mlir::StringAttr::get(node->getContext(), name));
}

Dataflow DataflowOf(mlir::Operation* node) {
  return DataflowOf(node->getName().stripDialect());
}

bool IsOp(mlir::Operation* node, std::initializer_list<llvm::StringRef> ops) {
  return llvm::is_contained(ops, node->getName().stripDialect());
}

llvm::StringRef Source::name() const {
  if (node != nullptr) return tfg::NodeName(node);
  const auto name = argument.getAs<mlir::StringAttr>(tfg::kArgNameAttr);
  return name ? name.getValue() : "";
}

std::vector<mlir::OpOperand*> UsesOf(mlir::Operation* node) {
  std::vector<mlir::OpOperand*> uses;
  for (mlir::OpOperand& use : node->getUses()) {
    if (llvm::isa<tfg::GetResultOp>(use.getOwner())) {
      llvm::append_range(uses, UsesOf(use.getOwner()));
    } else {
      uses.push_back(&use);
    }
  }
  return uses;
}

Source SourceOf(mlir::Value value) {
  Source source;
  auto selection = value.getDefiningOp<tfg::GetResultOp>();
  if (selection) value = selection->getOperand(0);
  if (const auto result = llvm::dyn_cast<mlir::OpResult>(value)) {
    source.node = result.getOwner();
    source.port = result.getResultNumber();
  } else {
    const auto argument = llvm::cast<mlir::BlockArgument>(value);
    source.argument =
        llvm::cast<tfg::FuncOp>(argument.getOwner()->getParentOp())
            .getDataArgumentAttrs(argument.getArgNumber() / 2);
  }
  if (selection) source.port = selection.getNumber();
  if (tfg::IsControl(value)) source.port = kControlPort;
  return source;
}

}  // namespace graphlift
