#include "converter/compare/scope.h"

#include "absl/strings/strip.h"
#include "proto/tensor_name.h"

namespace graphlift::compare {
namespace {

bool IsList(const proto::OpDef::ArgDef& argument) {
  return !argument.number_attr().empty() || !argument.type_list_attr().empty();
}

}  // namespace

void Scope::Enter(const proto::MetaGraphDef& meta_graph) {
  stripped_ops_ = &meta_graph.meta_info_def().stripped_op_list();
}

void Scope::Enter(const proto::GraphDef& graph) {
  graph_ = &graph;
  facts_.clear();
  ops_.reset();
}

void Scope::Enter(const proto::FunctionDef& function) {
  function_ = &function;
  definitions_.reset();
}

const proto::AttrValue* Scope::FindDefault(std::string_view op,
                                           std::string_view attr) {
  const auto& defaults = FactsOf(op).defaults;
  const auto found = defaults.find(attr);
  return found == defaults.end() ? nullptr : found->second;
}

std::string_view Scope::WithoutPortZero(std::string_view input) {
  std::string_view bare = input;
  if (input.starts_with('^') || !absl::ConsumeSuffix(&bare, ":0")) return input;
  // "x:1:0" reads a node named "x:1", but "x:1" reads one named "x".
  const bool is_same = function_ == nullptr
                           ? !bare.empty() && SplitGraphInput(bare).port.empty()
                           : IsFirstAndOnly(input);
  return is_same ? bare : input;
}

const OpTable& Scope::Ops() {
  if (!ops_) {
    ops_.emplace();
    for (const proto::FunctionDef& function : graph_->library().function()) {
      ops_->Add(function.signature());
    }
    ops_->Add(extra_ops_);
    ops_->Add(*stripped_ops_);
  }
  return *ops_;
}

const Scope::OpFacts& Scope::FactsOf(std::string_view op) {
  const auto [entry, is_new] = facts_.try_emplace(op);
  OpFacts& facts = entry->second;
  const proto::OpDef* definition = is_new ? Ops().Find(op) : nullptr;
  if (definition == nullptr) return facts;
  for (const proto::OpDef::AttrDef& attr : definition->attr()) {
    if (attr.has_default_value()) {
      facts.defaults.emplace(attr.name(), &attr.default_value());
    }
  }
  for (const proto::OpDef::ArgDef& output : definition->output_arg()) {
    if (!IsList(output)) facts.single_outputs.insert(output.name());
  }
  return facts;
}

// In a function, an input without an index is a whole list of tensors. That is
// the same as its first tensor only where there cannot be a second.
bool Scope::IsFirstAndOnly(std::string_view input) {
  if (!definitions_) {
    definitions_.emplace();
    for (const auto& argument : function_->signature().input_arg()) {
      definitions_->emplace(argument.name(), Definition{.argument = &argument});
    }
    for (const proto::NodeDef& node : function_->node_def()) {
      definitions_->emplace(node.name(), Definition{.node = &node});
    }
  }
  const TensorName name = SplitFunctionInput(
      input, [&](std::string_view key) { return definitions_->contains(key); });
  const auto found = definitions_->find(name.node);
  if (found == definitions_->end() || name.port.empty()) return false;
  const auto [argument, node] = found->second;
  if (name.port == ":0") return argument == nullptr || !IsList(*argument);
  return node != nullptr &&
         FactsOf(node->op())
             .single_outputs.contains(SplitFunctionPort(name.port).output);
}

}  // namespace graphlift::compare
