#include "graphlift/node.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Visitors.h"
#include "mlir_bridge/dialect/tfg.h"
#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/graph/body.h"

namespace graphlift {
namespace {

std::vector<Input> InputsOf(mlir::OperandRange operands) {
  std::vector<Input> inputs;
  inputs.reserve(operands.size());
  for (const mlir::Value value : operands) {
    const Source source = SourceOf(value);
    auto named = value.getDefiningOp<tfg::GetResultOp>();
    inputs.push_back({.value = value,
                      .producer = Node::From(source.node),
                      .name = source.name(),
                      .index = source.port,
                      .output = named ? named.getName() : "",
                      .is_whole_output = named && named.getWhole()});
  }
  return inputs;
}

}  // namespace

std::optional<Node> Node::From(mlir::Operation* operation) {
  if (operation == nullptr || !tfg::IsNode(operation)) return std::nullopt;
  return Node(operation);
}

std::string Node::op() const {
  return tfg::TensorFlowOpName(operation_->getName());
}

std::string_view Node::function() const {
  auto owner =
      llvm::dyn_cast_if_present<tfg::FuncOp>(operation_->getParentOp());
  return owner ? owner.getSymName() : "";
}

bool Node::is_external() const { return tfg::IsExternal(operation_); }

std::string_view Node::name() const { return tfg::NodeName(operation_); }

void Node::SetName(std::string_view name) const {
  SetNodeName(operation_, name);
}

std::string_view Node::device() const { return tfg::NodeDevice(operation_); }

void Node::SetDevice(std::string_view device) const {
  SetNodeDevice(operation_, device);
}

std::vector<Input> Node::data_inputs() const {
  return InputsOf(tfg::DataOperands(operation_));
}

std::vector<Input> Node::control_inputs() const {
  return InputsOf(tfg::ControlOperands(operation_));
}

mlir::ResultRange Node::data_results() const {
  return tfg::DataResults(operation_);
}

mlir::Value Node::control_result() const {
  return tfg::ControlResult(operation_);
}

std::vector<std::string_view> Node::attr_keys() const {
  std::vector<std::string_view> keys;
  for (const mlir::NamedAttribute attr : operation_->getAttrs()) {
    if (tfg::IsNodeField(attr.getName())) continue;
    const std::string_view key = tfg::AttrKey(attr.getName());
    if (GetAttr(key)) keys.push_back(key);
  }
  return keys;
}

mlir::Attribute Node::GetAttr(std::string_view key) const {
  return FindAttr(operation_, key);
}

void Node::SetAttr(std::string_view key, mlir::Attribute value) const {
  if (value) {
    graphlift::SetAttr(operation_, key, {.attr = value});
  } else {
    RemoveAttr(operation_, key);
  }
}

std::vector<Node> NodesIn(mlir::Operation* root) {
  std::vector<Node> nodes;
  if (root == nullptr) return nodes;
  root->walk([&](mlir::Operation* operation) {
    const std::optional<Node> node = Node::From(operation);
    if (node && !node->is_external()) nodes.push_back(*node);
  });
  return nodes;
}

std::optional<Node> FindNode(mlir::Operation* root, std::string_view name,
                             std::string_view function) {
  if (auto owner = llvm::dyn_cast_if_present<tfg::FuncOp>(root);
      owner && function.empty()) {
    function = owner.getSymName();
  }
  for (const Node node : NodesIn(root)) {
    if (node.name() == name && node.function() == function) return node;
  }
  return std::nullopt;
}

}  // namespace graphlift
