#include "proto/view/graph_view.h"

#include <string>
#include <utility>

namespace graphlift {

GraphView::GraphView(const proto::GraphDef& graph) {
  for (const proto::NodeDef& node : graph.node()) {
    Add({.name = node.name(), .node = &node});
  }
  for (int i = 0; i < graph.node_size(); ++i) {
    for (const std::string& input : graph.node(i).input()) {
      Connect(i, SplitGraphInput(input));
    }
  }
}

GraphView::GraphView(const proto::FunctionDef& function) {
  const proto::OpDef& signature = function.signature();
  for (const proto::OpDef::ArgDef& argument : signature.input_arg()) {
    Add({.role = Vertex::Role::kArgument,
         .name = argument.name(),
         .argument = &argument});
  }
  for (const proto::NodeDef& node : function.node_def()) {
    Add({.name = node.name(), .node = &node});
  }
  const auto split = [this](std::string_view input) {
    return SplitFunctionInput(input, [this](std::string_view name) {
      return Find(name).has_value();
    });
  };
  for (int i = 0; i < function.node_def_size(); ++i) {
    for (const std::string& input : function.node_def(i).input()) {
      Connect(signature.input_arg_size() + i, split(input));
    }
  }
  for (const proto::OpDef::ArgDef& result : signature.output_arg()) {
    const int index = Add({.role = Vertex::Role::kResult,
                           .name = result.name(),
                           .argument = &result});
    const auto value = function.ret().find(result.name());
    if (value != function.ret().end()) Connect(index, split(value->second));
  }
  if (signature.control_output().empty()) return;
  const int index =
      Add({.role = Vertex::Role::kResult, .name = "control results"});
  for (const std::string& result : signature.control_output()) {
    const auto node = function.control_ret().find(result);
    if (node != function.control_ret().end()) {
      Connect(index, {.node = node->second, .is_control = true});
    }
  }
}

std::optional<int> GraphView::Find(std::string_view name) const {
  const auto found = by_name_.find(name);
  if (found == by_name_.end() ||
      vertices_[found->second].role == Vertex::Role::kMissing) {
    return std::nullopt;
  }
  return found->second;
}

std::vector<std::vector<int>> GraphView::Consumers() const {
  std::vector<std::vector<int>> consumers(size());
  for (int i = 0; i < size(); ++i) {
    for (const Edge& edge : vertices_[i].inputs) {
      consumers[edge.source].push_back(i);
    }
  }
  return consumers;
}

int GraphView::Add(Vertex vertex) {
  // Results have names of their own, which no input can refer to.
  if (vertex.role != Vertex::Role::kResult)
    by_name_.emplace(vertex.name, size());
  vertices_.push_back(std::move(vertex));
  return size() - 1;
}

void GraphView::Connect(int consumer, const TensorName& input) {
  const auto found = by_name_.find(input.node);
  const int source =
      found != by_name_.end()
          ? found->second
          : Add({.role = Vertex::Role::kMissing, .name = input.node});
  vertices_[consumer].inputs.push_back({source, input.port, input.is_control});
}

}  // namespace graphlift
