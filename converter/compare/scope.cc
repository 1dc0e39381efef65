#include "converter/compare/scope.h"

#include "absl/strings/str_cat.h"
#include "proto/ops/tensor_name.h"

namespace graphlift::compare {

void Scope::Enter(const proto::MetaGraphDef& meta_graph) {
  stripped_ops_ = &meta_graph.meta_info_def().stripped_op_list();
}

void Scope::Enter(const proto::GraphDef& graph) {
  graph_ = &graph;
  ops_.reset();
}

void Scope::Enter(const proto::FunctionDef& function) {
  function_ = &function;
  definitions_.reset();
}

const proto::AttrValue* Scope::FindDefault(std::string_view op,
                                           std::string_view attr) {
  const OpInfo* known = Ops().Find(op);
  return known != nullptr ? known->FindDefault(attr) : nullptr;
}

std::string Scope::TensorKey(std::string_view input) {
  // The length keeps output 1 of "x" apart from a node that is named "x:1".
  const auto key = [](std::string_view node, std::string_view port) {
    const std::optional<int> number = PortNumber(port);
    return absl::StrCat(node.size(), ":", node,
                        number ? absl::StrCat(":", *number) : port);
  };
  if (function_ == nullptr) {
    const TensorName name = SplitGraphInput(input);
    return name.is_control ? std::string(input) : key(name.node, name.port);
  }
  const Definitions& definitions = DefinitionsInFunction();
  const TensorName name = SplitFunctionInput(
      input, [&](std::string_view each) { return definitions.contains(each); });
  if (name.is_control) return std::string(input);
  const auto found = definitions.find(name.node);
  if (found == definitions.end()) return key(name.node, name.port);
  const auto [argument, node] = found->second;
  if (node != nullptr) return key(name.node, NamedPort(*node, name.port));
  // Without an index, a list stands for all of its tensors.
  return key(name.node,
             IsList(*argument) && name.port.empty() ? "*" : name.port);
}

const OpTable& Scope::Ops() {
  if (!ops_) {
    ops_.emplace(OpSources{.functions = SignaturesOf(graph_->library()),
                           .carried = extra_ops_.carried,
                           .given = extra_ops_.given,
                           .listed = *stripped_ops_});
  }
  return *ops_;
}

const Scope::Definitions& Scope::DefinitionsInFunction() {
  if (!definitions_) {
    definitions_.emplace();
    for (const auto& argument : function_->signature().input_arg()) {
      definitions_->emplace(argument.name(), Definition{.argument = &argument});
    }
    for (const proto::NodeDef& node : function_->node_def()) {
      definitions_->emplace(node.name(), Definition{.node = &node});
    }
  }
  return *definitions_;
}

std::optional<int64_t> Scope::CountTensors(const proto::NodeDef& node,
                                           const proto::OpDef::ArgDef& output) {
  if (!IsList(output)) return 1;
  const bool is_counted = !output.number_attr().empty();
  const std::string& name =
      is_counted ? output.number_attr() : output.type_list_attr();
  const auto given = node.attr().find(name);
  const proto::AttrValue* value = given != node.attr().end()
                                      ? &given->second
                                      : FindDefault(node.op(), name);
  if (value == nullptr) return std::nullopt;
  if (is_counted && value->has_i() && value->i() >= 0) return value->i();
  if (!is_counted && value->has_list()) return value->list().type_size();
  return std::nullopt;
}

// Gives ":output:index" if `port` is known to be one tensor, and else `port`.
std::string Scope::NamedPort(const proto::NodeDef& node,
                             std::string_view port) {
  const OpInfo* op = Ops().Find(node.op());
  if (op == nullptr) return std::string(port);
  const auto& outputs = op->definition().output_arg();
  if (std::optional<int64_t> position = PortNumber(port)) {
    for (const proto::OpDef::ArgDef& output : outputs) {
      const std::optional<int64_t> count = CountTensors(node, output);
      if (!count) break;
      if (*position < *count) {
        return absl::StrCat(":", output.name(), ":", *position);
      }
      *position -= *count;
    }
    return std::string(port);
  }
  const std::optional<int> whole = op->FindOutput(port.substr(1));
  const bool is_single = whole && CountTensors(node, outputs[*whole]) == 1;
  return absl::StrCat(port, is_single ? ":0" : "");
}

}  // namespace graphlift::compare
