#include "graphlift/inspect.h"

#include <cstddef>
#include <numeric>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "converter/inspect/dot.h"
#include "converter/inspect/folding.h"
#include "converter/inspect/node_facts.h"
#include "converter/inspect/summary.h"
#include "google/protobuf/arena.h"
#include "google/protobuf/message.h"
#include "proto/base/nearest_names.h"
#include "proto/base/status.h"
#include "proto/formats/decode_model.h"
#include "proto/formats/model_message.h"
#include "proto/ops/op_table.h"
#include "proto/ops/tensor_name.h"
#include "proto/saved_model/model_checkpoint.h"
#include "proto/view/graph_view.h"

namespace graphlift {
namespace {

using ::google::protobuf::DynamicCastMessage;

struct Graph {
  const proto::GraphDef* graph;
  const proto::MetaGraphDef* meta_graph;  // Empty for a bare graph.
};

std::vector<Graph> GraphsOf(google::protobuf::Message& message) {
  std::vector<Graph> graphs;
  const auto add = [&](proto::GraphDef& graph,
                       const proto::MetaGraphDef& meta) {
    inspect::UpdateLegacyShapes(graph);
    graphs.push_back({&graph, &meta});
  };
  if (auto* graph = DynamicCastMessage<proto::GraphDef>(&message)) {
    add(*graph, proto::MetaGraphDef::default_instance());
  } else if (auto* meta = DynamicCastMessage<proto::MetaGraphDef>(&message)) {
    add(*meta->mutable_graph_def(), *meta);
  } else {
    auto& saved_model = DynamicCastMessage<proto::SavedModel>(message);
    for (proto::MetaGraphDef& each : *saved_model.mutable_meta_graphs()) {
      add(*each.mutable_graph_def(), each);
    }
  }
  return graphs;
}

OpTable OpsFor(const Graph& graph, const ModelSource& source,
               const proto::OpList& given) {
  return OpTable(
      {.functions = SignaturesOf(graph.graph->library()),
       .carried = source.ops,
       .given = given,
       .listed = graph.meta_graph->meta_info_def().stripped_op_list()});
}

absl::StatusOr<GraphView> ChooseBody(const proto::GraphDef& graph,
                                     std::string_view name) {
  const auto& functions = graph.library().function();
  if (name.empty() && graph.node().empty() && !functions.empty()) {
    return Invalid(
        "the graph has only functions; pick one with the option `function`, "
        "such as ",
        Quoted(functions[0].signature().name()));
  }
  if (name.empty()) return GraphView(graph);
  NearestNames nearest(name);
  for (const proto::FunctionDef& function : functions) {
    if (function.signature().name() == name) return GraphView(function);
    nearest.Consider(function.signature().name());
  }
  return Invalid("there is no function ", Quoted(name), nearest.Suggestion());
}

std::optional<int> FindFocus(const GraphView& graph, std::string_view name) {
  // People also name a node by its tensor, as in "logits:0".
  const std::optional<int> found = graph.Find(name);
  return found ? found : graph.Find(SplitGraphInput(name).node);
}

// The function that has the node `around`, or nothing for the main graph.
absl::StatusOr<std::string_view> FindBodyOfFocus(const proto::GraphDef& graph,
                                                 const DrawOptions& options,
                                                 std::string_view place) {
  NearestNames nearest(options.around);
  const auto has_focus = [&](const GraphView& body) {
    if (FindFocus(body, options.around)) return true;
    for (const Vertex& vertex : body.vertices()) {
      if (body.Find(vertex.name)) nearest.Consider(vertex.name);
    }
    return false;
  };
  std::vector<std::string_view> holders;
  if (!options.function.empty()) {
    ASSIGN_OR_RETURN(const GraphView body, ChooseBody(graph, options.function));
    if (has_focus(body)) return options.function;
  } else if (has_focus(GraphView(graph))) {
    return "";
  } else {
    for (const proto::FunctionDef& function : graph.library().function()) {
      if (has_focus(GraphView(function)))
        holders.push_back(function.signature().name());
    }
  }
  if (holders.empty()) {
    return Invalid("there is no node ", Quoted(options.around),
                   nearest.Suggestion());
  }
  if (holders.size() > 1 && options.warn) {
    options.warn(FormatWarning(
        place,
        absl::StrCat(holders.size(),
                     " functions have this node; the "
                     "option `function` picks another than ",
                     Quoted(holders[0]), ", such as ", Quoted(holders[1]))));
  }
  return holders.front();
}

// The vertices up to `radius` edges from `focus`, in either direction.
std::vector<int> Neighbourhood(const GraphView& graph, int focus, int radius) {
  const std::vector<std::vector<int>> consumers = graph.Consumers();
  std::vector<int> distance(graph.size(), -1);
  std::vector<int> reached = {focus};
  distance[focus] = 0;
  for (size_t next = 0; next < reached.size(); ++next) {
    const int vertex = reached[next];
    if (distance[vertex] == radius) break;
    const auto reach = [&](int neighbour) {
      if (distance[neighbour] >= 0) return;
      distance[neighbour] = distance[vertex] + 1;
      reached.push_back(neighbour);
    };
    // A NoOp that groups half the graph would bring all of that in.
    const bool is_hub = vertex != focus && graph[vertex].op() == "NoOp";
    if (is_hub) continue;
    for (const Edge& edge : graph[vertex].inputs) reach(edge.source);
    for (const int consumer : consumers[vertex]) reach(consumer);
  }
  return reached;
}

absl::StatusOr<std::string> Draw(const proto::GraphDef& graph,
                                 const OpTable& ops, const DrawOptions& options,
                                 std::string_view place) {
  if (options.depth.value_or(0) < 0)
    return Invalid("the option `depth` is negative");
  if (options.radius < 0) return Invalid("the option `radius` is negative");
  std::string_view function = options.function;
  if (!options.around.empty()) {
    ASSIGN_OR_RETURN(function, FindBodyOfFocus(graph, options, place));
  }
  ASSIGN_OR_RETURN(const GraphView body, ChooseBody(graph, function));
  inspect::DotOptions dot = {.title = function, .shapes = options.shapes};
  std::optional<int> depth = options.depth;
  std::vector<int> shown(body.size());
  std::iota(shown.begin(), shown.end(), 0);
  if (!options.around.empty()) {
    dot.focus = FindFocus(body, options.around);
    if (!dot.focus) return Invalid("a function with no name has that node");
    shown = Neighbourhood(body, *dot.focus, options.radius);
    depth = depth.value_or(0);
  }
  const inspect::Folding folding = options.layers && !depth
                                       ? inspect::FoldLayers(body, shown)
                                       : inspect::Fold(body, shown, depth);
  constexpr size_t kSlowToLayOut = 1000;
  if (folding.boxes.size() > kSlowToLayOut && options.warn) {
    options.warn(FormatWarning(
        place, absl::StrCat("the picture has ", folding.boxes.size(),
                            " boxes, which Graphviz is slow to lay out; "
                            "the option `depth` and the option `around` "
                            "make it smaller")));
  }
  return inspect::WriteDot(body, folding, ops, dot);
}

std::optional<Checkpoint> ReadableCheckpoint(const Model& model,
                                             const WarningHandler& warn) {
  const absl::StatusOr<std::optional<Checkpoint>> own = OwnCheckpoint(model);
  if (own.ok()) return *own;
  if (warn) warn(AsWarning(own.status()));
  return std::nullopt;
}

}  // namespace

absl::StatusOr<std::string> DescribeModel(const Model& model,
                                          const DescribeOptions& options) {
  google::protobuf::Arena arena;
  ASSIGN_OR_RETURN(auto* message, ParseModel(model, arena));
  std::vector<inspect::Summary> summaries;
  for (const Graph& each : GraphsOf(*message)) {
    summaries.push_back(
        inspect::Summarize(*each.graph, *each.meta_graph,
                           OpsFor(each, model.source(), options.ops)));
    if (summaries.size() <= options.layers.size())
      summaries.back().layers = &options.layers[summaries.size() - 1];
  }
  const std::optional<Checkpoint> checkpoint =
      ReadableCheckpoint(model, options.warn);
  return options.json ? inspect::SummariesAsJson(model, summaries, checkpoint)
                      : inspect::SummariesAsText(model, summaries, checkpoint);
}

absl::StatusOr<std::string> DrawModel(const Model& model,
                                      const DrawOptions& options) {
  google::protobuf::Arena arena;
  ASSIGN_OR_RETURN(auto* message, ParseModel(model, arena));
  const std::vector<Graph> graphs = GraphsOf(*message);
  // This fails, and lists the tags to choose from.
  if (graphs.size() != 1)
    return SelectFromModel(model, {.graph_only = true}).status();
  const std::string& place = model.source().path;
  absl::StatusOr<std::string> dot =
      Draw(*graphs[0].graph, OpsFor(graphs[0], model.source(), options.ops),
           options, place);
  RETURN_IF_ERROR(AtPlace(dot.status(), place));
  return dot;
}

}  // namespace graphlift
