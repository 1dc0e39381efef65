#include "proto/checkpoint/value_tracer.h"

#include <algorithm>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "proto/base/status.h"
#include "proto/ops/op_info.h"
#include "proto/ops/tensor_name.h"

namespace graphlift {
namespace {

using ::graphlift::proto::NodeDef;

// Work is counted in bytes of names. A restore op calls each function once.
constexpr int64_t kVisitsPerBody = 16;
constexpr int64_t kSpareWork = 16 << 20;
constexpr size_t kCostOfStep = 32;

// Positions among a call's inputs and outputs then depend on its attributes.
bool HasListArgument(const proto::OpDef& signature) {
  return std::ranges::any_of(signature.input_arg(), IsList) ||
         std::ranges::any_of(signature.output_arg(), IsList);
}

bool IsPartitionedCall(const NodeDef& node) {
  return node.op() == "StatefulPartitionedCall" ||
         node.op() == "PartitionedCall";
}

bool IsIdentity(const NodeDef& node) {
  return node.op() == "Identity" || node.op() == "IdentityN" ||
         node.op() == "RefIdentity";
}

}  // namespace

const proto::AttrValue& AttrOf(const NodeDef& node, std::string_view name) {
  const auto found = node.attr().find(name);
  return found == node.attr().end() ? proto::AttrValue::default_instance()
                                    : found->second;
}

ValueTracer::ValueTracer(const proto::GraphDef& graph)
    : allowance_(kSpareWork) {
  frames_.push_back({&AddBody(graph.node())});
  for (const proto::FunctionDef& function : graph.library().function()) {
    const proto::OpDef& signature = function.signature();
    if (HasListArgument(signature)) continue;
    Body& body = AddBody(function.node_def());
    body.function = &function;
    for (int i = 0; i < signature.input_arg_size(); ++i) {
      body.arguments.try_emplace(signature.input_arg(i).name(), i);
    }
    for (const auto& [name, value] : function.ret()) {
      body.cost += kCostOfStep + name.size() + value.size();
    }
    functions_.try_emplace(signature.name(), &body);
  }
  // A key is copied to its variable, and that counts as work too.
  for (const Body& body : bodies_) {
    size_t size = body.cost;
    for (const NodeDef& node : *body.nodes) {
      const proto::TensorProto& tensor = AttrOf(node, "value").tensor();
      if (tensor.dtype() == proto::DT_STRING) size += tensor.ByteSizeLong();
    }
    allowance_ += kVisitsPerBody * static_cast<int64_t>(size);
  }
}

ValueTracer::Body& ValueTracer::AddBody(
    const google::protobuf::RepeatedPtrField<NodeDef>& nodes) {
  Body& body = bodies_.emplace_back(Body{.nodes = &nodes, .cost = kCostOfStep});
  body.nodes_by_name.reserve(nodes.size());
  for (const NodeDef& node : nodes) {
    body.nodes_by_name.try_emplace(node.name(), &node);
    body.cost += kCostOfStep + node.name().size() + node.op().size() +
                 AttrOf(node, "f").func().name().size();
    for (const std::string& input : node.input()) {
      body.cost += kCostOfStep + input.size();
    }
  }
  return body;
}

std::vector<const NodeDef*> ValueTracer::NodesNeededBy(
    std::string_view tensor) const {
  const auto& nodes = bodies_.front().nodes_by_name;
  std::vector<const NodeDef*> needed;
  absl::flat_hash_set<const NodeDef*> seen;
  const auto add = [&](std::string_view input) {
    const auto found = nodes.find(SplitGraphInput(input).node);
    if (found != nodes.end() && seen.insert(found->second).second) {
      needed.push_back(found->second);
    }
  };
  add(tensor);
  for (size_t next = 0; next < needed.size(); ++next) {
    for (const std::string& input : needed[next]->input()) add(input);
  }
  return needed;
}

ValueTracer::Body* ValueTracer::CalleeOf(const NodeDef& node) {
  const auto found = functions_.find(
      IsPartitionedCall(node) ? AttrOf(node, "f").func().name() : node.op());
  return found == functions_.end() ? nullptr : found->second;
}

// Null for a node that is no call, and for a recursive one.
const ValueTracer::Frame* ValueTracer::Enter(const Frame& caller,
                                             const NodeDef& call) {
  Body* callee = CalleeOf(call);
  if (callee == nullptr) return nullptr;
  const auto [known, is_new] = calls_.try_emplace({&caller, &call}, nullptr);
  if (!is_new) return known->second;
  if (std::exchange(callee->was_entered, true)) {
    for (const Frame* outer = &caller; outer != nullptr;
         outer = outer->caller) {
      if (outer->body == callee || !Spend(1)) return nullptr;
    }
  }
  if (!Spend(callee->cost)) return nullptr;
  return known->second = &frames_.emplace_back(Frame{callee, &caller, &call});
}

// The model's own calls may multiply, and are then never entered.
void ValueTracer::MarkBodiesThatReach(NodeTest wanted) {
  absl::flat_hash_map<const Body*, std::vector<Body*>> callers;
  std::vector<Body*> pending;
  for (Body& body : bodies_) {
    body.reaches_wanted = false;
    for (const NodeDef& node : *body.nodes) {
      if (wanted(node)) pending.push_back(&body);
      if (const Body* callee = CalleeOf(node)) callers[callee].push_back(&body);
    }
  }
  while (!pending.empty()) {
    Body* body = pending.back();
    pending.pop_back();
    if (std::exchange(body->reaches_wanted, true)) continue;
    for (Body* caller : callers[body]) pending.push_back(caller);
  }
}

void ValueTracer::VisitThroughCalls(const std::vector<const NodeDef*>& nodes,
                                    NodeTest wanted, NodeVisitor visit) {
  MarkBodiesThatReach(wanted);
  std::deque<const Frame*> pending;
  const auto consider = [&](const Frame& frame, const NodeDef& node) {
    if (wanted(node)) return visit(frame, node);
    const Body* callee = CalleeOf(node);
    if (callee == nullptr || !callee->reaches_wanted) return;
    if (const Frame* inner = Enter(frame, node)) pending.push_back(inner);
  };
  for (const NodeDef* node : nodes) consider(frames_.front(), *node);
  for (; !pending.empty() && allowance_ >= 0; pending.pop_front()) {
    const Frame& frame = *pending.front();
    for (const NodeDef& node : *frame.body->nodes) consider(frame, node);
  }
}

std::optional<ValueTracer::Use> ValueTracer::StepBack(Use use, Value& origin) {
  const Frame& frame = *use.first;
  const Body& body = *frame.body;
  const auto input_of = [](const Frame& owner, const NodeDef& node,
                           int input) -> std::optional<Use> {
    if (input >= node.input_size()) return std::nullopt;
    return Use(&owner, node.input(input));
  };
  const auto exists = [&](std::string_view name) {
    return body.nodes_by_name.contains(name) || body.arguments.contains(name);
  };
  const TensorName name = body.function ? SplitFunctionInput(use.second, exists)
                                        : SplitGraphInput(use.second);
  if (name.is_control) return std::nullopt;
  if (const auto argument = body.arguments.find(name.node);
      argument != body.arguments.end()) {
    return input_of(*frame.caller, *frame.call, argument->second);
  }
  const auto found = body.nodes_by_name.find(name.node);
  if (found == body.nodes_by_name.end()) return std::nullopt;
  const NodeDef& node = *found->second;

  // The ops that matter here have one output, which may be a list.
  FunctionPort port = {.index = PortNumber(name.port)};
  if (!port.index) port = SplitFunctionPort(name.port);
  const int output = port.index.value_or(0);
  if (IsIdentity(node)) return input_of(frame, node, output);
  const Frame* inner = Enter(frame, node);
  if (inner == nullptr) {
    origin = {&frame, &node, output};
    return std::nullopt;
  }
  const proto::FunctionDef& function = *inner->body->function;
  std::string_view result = port.output;
  if (result.empty() || IsPartitionedCall(node)) {
    if (output >= function.signature().output_arg_size()) return std::nullopt;
    result = function.signature().output_arg(output).name();
  }
  if (!Spend(result.size())) return std::nullopt;
  const auto returned = function.ret().find(result);
  if (returned == function.ret().end()) return std::nullopt;
  return Use(inner, returned->second);
}

ValueTracer::Value ValueTracer::Trace(const Frame& frame, const NodeDef& node,
                                      int input) {
  Value origin;
  if (input >= node.input_size()) return origin;
  std::vector<Use> path;
  for (std::optional<Use> use = Use(&frame, node.input(input));
       use && Spend(use->second.size()); use = StepBack(*use, origin)) {
    // Until the walk ends its uses are unknown, which also ends a cycle.
    const auto [known, is_new] = origins_.try_emplace(*use);
    if (!is_new) {
      origin = known->second;
      break;
    }
    path.push_back(*use);
  }
  for (const Use& use : path) origins_[use] = origin;
  return origin;
}

bool ValueTracer::Spend(size_t bytes) {
  allowance_ -= static_cast<int64_t>(bytes);
  return allowance_ >= 0;
}

absl::Status ValueTracer::status() const {
  if (allowance_ >= 0) return absl::OkStatus();
  return Invalid(
      "cannot tell which keys restore the variables: calls or keys multiply "
      "to over ",
      kVisitsPerBody, " times the size of the graph, which is the limit");
}

}  // namespace graphlift
