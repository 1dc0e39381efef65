#include "converter/inspect/endpoints.h"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <set>

#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "converter/inspect/node_facts.h"
#include "proto/ops/dataflow.h"
#include "proto/ops/tensor_name.h"
#include "proto/saved_model/signatures.h"

namespace graphlift::inspect {
namespace {

// The start of `name` up to a scope that is `scope`, or "`scope`_1" and so on.
// Empty if there is none.
std::string_view ScopeCalled(std::string_view name, std::string_view scope) {
  for (std::string_view part :
       absl::StrSplit(name.substr(0, name.rfind('/') + 1), '/')) {
    if (!absl::ConsumePrefix(&part, scope)) continue;
    if (part.empty() || (absl::ConsumePrefix(&part, "_") &&
                         std::ranges::all_of(part, absl::ascii_isdigit))) {
      return {name.begin(), part.end()};
    }
  }
  return {};
}

std::string_view GradientScope(const Vertex& vertex) {
  const std::string_view scope = ScopeCalled(vertex.name, "gradients");
  return scope.empty() ? ScopeCalled(vertex.name, "gradient_tape") : scope;
}

bool UpdatesVariable(std::string_view op) {
  absl::ConsumePrefix(&op, "Resource");
  return op.starts_with("Apply") || op.starts_with("SparseApply") ||
         op.starts_with("Assign") ||
         (op.starts_with("Scatter") && op != "ScatterNd" &&
          op != "ScatterNdNonAliasingAdd");
}

// Whether the node trains, saves or logs, so that what it feeds does too.
bool StartsUpkeep(const Vertex& vertex) {
  const std::string_view op = vertex.op();
  return !ScopeCalled(vertex.name, "save").empty() ||
         vertex.name == "saver_filename" || op.ends_with("Summary") ||
         op.ends_with("SummaryV2") || op.starts_with("Apply") ||
         op.starts_with("SparseApply") || op == "VarIsInitializedOp" ||
         op == "IsVariableInitialized";
}

// Whether the node is run for its effect, or only steers other nodes.
bool GivesNoResult(const Vertex& vertex, const OpTable& ops) {
  const std::string_view op = vertex.op();
  if (op == "_Retval") return false;
  const OpInfo* info = ops.Find(op);
  return (info != nullptr && info->definition().output_arg().empty()) ||
         op.starts_with("Assign") || op.ends_with("Switch") || IsVariable(op) ||
         vertex.name.ends_with("/switch_t") ||
         vertex.name.ends_with("/switch_f");
}

bool ReadsOnlyShape(std::string_view op) {
  return op == "Shape" || op == "ShapeN" || op == "Rank" || op == "Size";
}

bool ReadsDataset(std::string_view op) {
  return op.starts_with("IteratorGetNext") || op.starts_with("QueueDequeue");
}

// The nodes that one side of the signatures names.
std::vector<int> NamedBySignatures(
    const GraphView& graph, const proto::MetaGraphDef& meta_graph,
    decltype(&proto::SignatureDef::inputs) side) {
  std::vector<std::string_view> names;
  for (const auto& [key, signature] : meta_graph.signature_def()) {
    // Such as "__saved_model_init_op", which only a loader runs.
    if (key.starts_with("__")) continue;
    for (const auto& [unused, info] : (signature.*side)()) {
      AddTensorNames(info, names);
    }
  }
  std::set<int> nodes;
  for (const std::string_view name : names) {
    if (const auto node = graph.Find(SplitGraphInput(name).node)) {
      nodes.insert(*node);
    }
  }
  return {nodes.begin(), nodes.end()};
}

// Keeps only the likelier vertices, if there are any.
void Prefer(std::vector<int>& vertices,
            absl::FunctionRef<bool(int)> is_likelier) {
  if (std::ranges::any_of(vertices, is_likelier)) {
    std::erase_if(vertices, std::not_fn(is_likelier));
  }
}

std::vector<int> GuessInputs(const GraphView& graph, const OpTable& ops) {
  std::vector<int> required, optional, datasets;
  for (int i = 0; i < graph.size(); ++i) {
    const std::string_view op = graph[i].op();
    if (ReadsDataset(op)) datasets.push_back(i);
    if (!IsPlaceholder(op) || StartsUpkeep(graph[i]) ||
        !GradientScope(graph[i]).empty())
      continue;
    (op == "PlaceholderWithDefault" ? optional : required).push_back(i);
  }
  required.insert(required.end(), datasets.begin(), datasets.end());
  required.insert(required.end(), optional.begin(), optional.end());
  // A module or a traced function takes each of its variables as a handle.
  Prefer(required, [&](int input) {
    return TypeOf(*graph[input].node, ops).dtype != proto::DT_RESOURCE;
  });
  return required;
}

struct Flow {
  bool is_fed = false;         // Its value depends on an input.
  bool is_fed_values = false;  // And not just on its shape.
  bool is_upkeep = false;
  int depth = 0;
  std::string_view gradient;  // The scope of the last that it is computed from.
};

// Visits producers before consumers, taking a loop's back edge as absent.
std::vector<Flow> TraceFlow(const GraphView& graph,
                            const std::vector<int>& inputs) {
  const auto consumers = graph.Consumers();
  std::vector<Flow> flows(graph.size());
  for (const int input : inputs) flows[input] = {true, true};
  const auto is_forward = [&](int source) {
    return DataflowOf(graph[source].op()) != Dataflow::kNextIteration;
  };
  std::vector<int> waiting(graph.size()), ready;
  for (int i = 0; i < graph.size(); ++i) {
    waiting[i] = static_cast<int>(
        std::ranges::count_if(graph[i].inputs, is_forward, &Edge::source));
    if (waiting[i] == 0) ready.push_back(i);
  }
  for (size_t next = 0; next < ready.size(); ++next) {
    const int index = ready[next];
    Flow& flow = flows[index];
    flow.is_upkeep = StartsUpkeep(graph[index]);
    const Flow* deepest_gradient = nullptr;
    for (const Edge& edge : graph[index].inputs) {
      if (edge.is_control || !is_forward(edge.source)) continue;
      flow.is_fed |= flows[edge.source].is_fed;
      flow.is_fed_values |= flows[edge.source].is_fed_values &&
                            !ReadsOnlyShape(graph[index].op());
      flow.is_upkeep |= flows[edge.source].is_upkeep;
      flow.depth = std::max(flow.depth, flows[edge.source].depth + 1);
      if (!flows[edge.source].gradient.empty() &&
          (deepest_gradient == nullptr ||
           flows[edge.source].depth > deepest_gradient->depth)) {
        deepest_gradient = &flows[edge.source];
      }
    }
    flow.gradient = GradientScope(graph[index]);
    if (flow.gradient.empty() && deepest_gradient != nullptr)
      flow.gradient = deepest_gradient->gradient;
    if (!is_forward(index)) continue;
    for (const int consumer : consumers[index]) {
      if (--waiting[consumer] == 0) ready.push_back(consumer);
    }
  }
  return flows;
}

// A gradient that updates a variable is upkeep, with all that is computed from
// it. Any other is a part of what the model computes, as a force field's is.
void MarkTraining(const GraphView& graph, std::vector<Flow>& flows) {
  std::set<std::string_view> training;
  for (int i = 0; i < graph.size(); ++i) {
    if (!flows[i].gradient.empty() && UpdatesVariable(graph[i].op()) &&
        GradientScope(graph[i]).empty())
      training.insert(flows[i].gradient);
  }
  for (Flow& flow : flows) flow.is_upkeep |= training.contains(flow.gradient);
}

// A gradient leaves many nodes unused. If nothing outside its scope takes up a
// value, the deepest of them is its result.
std::vector<int> BareGradients(const GraphView& graph,
                               const std::vector<Flow>& flows,
                               const OpTable& ops) {
  std::map<std::string_view, int> deepest;
  std::set<std::string_view> taken_up;
  for (int i = 0; i < graph.size(); ++i) {
    const std::string_view scope = GradientScope(graph[i]);
    if (scope.empty()) {
      for (const Edge& edge : graph[i].inputs) {
        if (!edge.is_control)
          taken_up.insert(GradientScope(graph[edge.source]));
      }
    } else if (graph[i].node != nullptr && !flows[i].is_upkeep &&
               flows[i].is_fed_values && !GivesNoResult(graph[i], ops)) {
      int& best = deepest.emplace(scope, i).first->second;
      if (flows[i].depth > flows[best].depth) best = i;
    }
  }
  std::vector<int> ends;
  for (const auto& [scope, end] : deepest) {
    if (!taken_up.contains(scope)) ends.push_back(end);
  }
  return ends;
}

// The ends of what the model computes, the deepest first.
std::vector<int> GuessOutputs(const GraphView& graph,
                              const std::vector<int>& inputs,
                              const OpTable& ops) {
  std::vector<Flow> flows = TraceFlow(graph, inputs);
  MarkTraining(graph, flows);
  // What is differentiated is no less a result for that.
  const auto is_aside = [&](int i) {
    return flows[i].is_upkeep || !GradientScope(graph[i]).empty();
  };
  std::vector<bool> is_used(graph.size());
  for (int i = 0; i < graph.size(); ++i) {
    if (is_aside(i)) continue;
    for (const Edge& edge : graph[i].inputs) {
      // A NoOp that groups results does not make them any less results.
      if (!edge.is_control || graph[i].op() != "NoOp")
        is_used[edge.source] = true;
    }
  }
  std::vector<int> ends = BareGradients(graph, flows, ops);
  for (int i = 0; i < graph.size(); ++i) {
    if (graph[i].node != nullptr && !is_used[i] && !is_aside(i) &&
        !GivesNoResult(graph[i], ops) && !IsPlaceholder(graph[i].op())) {
      ends.push_back(i);
    }
  }
  // The gradient of what is linear in an input does not depend on that input.
  const auto is_derived = [&](int end) { return !flows[end].gradient.empty(); };
  // The others are stray reads and constants.
  Prefer(ends, [&](int end) { return flows[end].is_fed || is_derived(end); });
  std::ranges::stable_sort(ends, std::greater(),
                           [&](int end) { return flows[end].depth; });
  // A graph that was never pruned is littered with what Python made in passing.
  if (std::ranges::any_of(flows, [](const Flow& flow) {
        return flow.is_upkeep || !flow.gradient.empty();
      })) {
    constexpr size_t kMostGuesses = 10;
    Prefer(ends, [&](int end) {
      return flows[end].is_fed_values || is_derived(end);
    });
    Prefer(ends, [&](int end) { return graph[end].op() != "Exit"; });
    ends.resize(std::min(ends.size(), kMostGuesses));
  }
  return ends;
}

}  // namespace

Endpoints GuessEndpoints(const GraphView& graph,
                         const proto::MetaGraphDef& meta_graph,
                         const OpTable& ops) {
  Endpoints ends = {
      NamedBySignatures(graph, meta_graph, &proto::SignatureDef::inputs),
      NamedBySignatures(graph, meta_graph, &proto::SignatureDef::outputs)};
  if (ends.outputs.empty()) {
    if (ends.inputs.empty()) ends.inputs = GuessInputs(graph, ops);
    ends.outputs = GuessOutputs(graph, ends.inputs, ops);
  }
  return ends;
}

void AddTensorNames(const proto::TensorInfo& info,
                    std::vector<std::string_view>& names) {
  for (const TensorPart& part : PartsOf(info)) {
    if (!part.name.empty()) names.push_back(part.name);
  }
}

}  // namespace graphlift::inspect
