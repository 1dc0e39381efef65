#include "converter/inspect/dot.h"

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "converter/inspect/node_facts.h"
#include "converter/inspect/wording.h"
#include "proto/ops/dataflow.h"
#include "proto/ops/op_table.h"

namespace graphlift::inspect {
namespace {

constexpr std::string_view kDefaults =
    R"(  graph [fontname="Helvetica", fontsize=11, bgcolor="white", nodesep=0.25, ranksep=0.3, newrank=true];
  node [fontname="Helvetica", fontsize=11, shape=box, style="rounded,filled", color="#5f6b7a", fillcolor="white", height=0.3, margin="0.12,0.05"];
  edge [fontname="Helvetica", fontsize=9, color="#5f6b7a", arrowsize=0.7];
)";
constexpr std::string_view kFrameStyle =
    R"(style=rounded; color="#b4bcc8"; fontcolor="#5f6b7a"; labeljust=l;)";
constexpr std::string_view kScopeStyle = R"(, fillcolor="#dce9f9")";
constexpr std::string_view kInputStyle = R"(, fillcolor="#d9f2dd")";
constexpr std::string_view kResultStyle = R"(, fillcolor="#eadff7")";
constexpr std::string_view kWeightStyle =
    R"(, style=filled, fillcolor="#fdf3d7", fontsize=9)";
constexpr std::string_view kMissingStyle =
    R"(, style="rounded,dotted", color="#c0392b", fontcolor="#c0392b")";
constexpr std::string_view kFocusStyle = R"(, penwidth=3, color="#d9730d")";

constexpr int kDeepestFrame = 6;

// Graphviz reads escapes and HTML entities within a quoted string.
std::string DotString(const std::vector<std::string>& lines) {
  std::vector<std::string> escaped;
  for (const std::string& line : lines) {
    if (line.empty()) continue;
    escaped.push_back(absl::StrReplaceAll(
        line, {{"\\", "\\\\"}, {"\"", "\\\""}, {"&", "&amp;"}}));
  }
  return absl::StrCat("\"", absl::StrJoin(escaped, "\\n"), "\"");
}

// Ops that say little about what a scope computes.
bool IsPlumbing(std::string_view op) {
  return op == "Const" || op == "Identity" || op == "ReadVariableOp" ||
         op == "NoOp" || op == "Shape" || op == "Pack" || IsVariable(op);
}

// Ops that give a scope its character, however few they are.
bool IsHeavy(std::string_view op) {
  return op.starts_with("Conv") || op.starts_with("DepthwiseConv") ||
         op.ends_with("Pool") || op == "MatMul" ||
         op.starts_with("BatchMatMul") || op == "Einsum" || op == "Softmax" ||
         op.ends_with("While");
}

// Of a scope's ops, the one with the highest rank names it.
int RankOf(std::string_view op) {
  if (IsHeavy(op)) return 3;
  if (op == "Rsqrt" || op.starts_with("Resize") || op == "ResourceGather" ||
      op == "GatherV2")
    return 2;
  return op == "Reshape" ? 0 : op == "StridedSlice" ? -1 : 1;
}

class DotWriter {
 public:
  DotWriter(const GraphView& graph, const Folding& folding, const OpTable& ops,
            const DotOptions& options)
      : graph_(graph), folding_(folding), ops_(ops), options_(options) {}

  std::string Write() && {
    absl::StrAppend(&out_, "digraph model {\n", kDefaults);
    if (!options_.title.empty()) {
      absl::StrAppend(&out_, "  labelloc=t; label=",
                      DotString({Printable(options_.title)}), ";\n");
    }
    CollectEdges();
    ThinControlEdges();
    std::vector<int> boxes;
    for (size_t i = 0; i < folding_.boxes.size(); ++i) {
      boxes.push_back(static_cast<int>(i));
    }
    WriteBoxes(boxes, /*skipped=*/0, /*level=*/1);
    for (const auto& [from, to, edge] : node_edges_) WriteEdge(from, to, edge);
    for (const auto& [ends, is_control] : scope_edges_) {
      WriteEdge(ends.from, ends.to, {.is_control = is_control});
    }
    return std::move(out_ += "}\n");
  }

 private:
  struct Ends {
    int to;
    int from;
    auto operator<=>(const Ends&) const = default;
  };

  // The names of `boxes` share their first `skipped` bytes, which the frames
  // around them show. Those that share one more scope get a frame in turn.
  void WriteBoxes(const std::vector<int>& boxes, size_t skipped, int level) {
    const bool has_frames = !options_.focus && level <= kDeepestFrame;
    const std::string indent(2 * level, ' ');
    std::map<std::string_view, std::vector<int>> scopes;
    for (const int box : boxes) {
      const std::string_view name = folding_.boxes[box].name.substr(skipped);
      const size_t slash = name.find('/');
      if (has_frames && slash != std::string_view::npos && slash > 0 &&
          slash + 1 < name.size()) {
        scopes[name.substr(0, slash)].push_back(box);
      } else {
        WriteBox(box, skipped, indent);
      }
    }
    for (const auto& [scope, inner] : scopes) {
      if (inner.size() == 1) {
        WriteBox(inner.front(), skipped, indent);
        continue;
      }
      absl::StrAppend(&out_, indent, "subgraph cluster_", frames_++, " {\n",
                      indent, "  label=", DotString({Printable(scope)}), "; ",
                      kFrameStyle, "\n");
      WriteBoxes(inner, skipped + scope.size() + 1, level + 1);
      absl::StrAppend(&out_, indent, "}\n");
    }
  }

  void WriteBox(int index, size_t skipped, std::string_view indent) {
    const Box& box = folding_.boxes[index];
    const Vertex& first = graph_[box.members.front()];
    const bool is_scope = box.members.size() > 1;
    const std::string_view name = is_scope ? box.name : first.name;
    std::vector<std::string> lines = {Printable(name.substr(skipped)) +
                                      (box.is_prefix ? "_*" : "")};
    const std::string_view style =
        is_scope ? DescribeScope(box, lines) : DescribeVertex(first, lines);
    if (const auto hidden = hidden_.find(index); hidden != hidden_.end()) {
      lines.push_back("+ " + CountText(hidden->second, "more edge"));
    }
    const bool is_focus =
        options_.focus && folding_.box_of[*options_.focus] == index;
    absl::StrAppend(&out_, indent, "n", index, " [label=", DotString(lines),
                    style, is_focus ? kFocusStyle : "", "];\n");
  }

  // These two add to `lines`, and give the style.
  std::string_view DescribeScope(const Box& box,
                                 std::vector<std::string>& lines) const {
    std::map<std::string_view, int> counts;
    int64_t bytes = 0;
    size_t missing = 0;
    for (const int member : box.members) {
      if (graph_[member].node == nullptr) {
        ++missing;
        continue;
      }
      const proto::NodeDef& node = *graph_[member].node;
      if (!IsPlumbing(node.op())) ++counts[node.op()];
      if (IsWeight(node)) {
        bytes = AddBytes(bytes, WeightBytes(node, ops_).value_or(0));
      }
    }
    const auto main = std::ranges::max_element(counts, {}, [](const auto& op) {
      return std::pair(RankOf(op.first), op.second);
    });
    std::vector<std::string> facts = {
        CountText(box.members.size() - missing, "node")};
    if (main != counts.end()) {
      facts.push_back(absl::StrCat(main->second, " ", Printable(main->first)));
    }
    if (bytes >= 1024) facts.push_back(SizeText(bytes));
    if (missing > 0) facts.push_back(CountText(missing, "missing input"));
    lines.push_back(absl::StrJoin(facts, ", "));
    const auto output = outputs_.find(folding_.box_of[box.members[0]]);
    if (output != outputs_.end())
      lines.push_back(TypeText(TypeOf(*output->second, ops_)));
    return kScopeStyle;
  }

  bool ShowsShape(const Vertex& vertex) const {
    return options_.shapes && vertex.node != nullptr &&
           TypeOf(*vertex.node, ops_).shape != nullptr;
  }

  std::string_view DescribeVertex(const Vertex& vertex,
                                  std::vector<std::string>& lines) const {
    if (vertex.role == Vertex::Role::kMissing) {
      lines.push_back("not in the graph");
      return kMissingStyle;
    }
    if (vertex.node == nullptr) {
      const bool is_result = vertex.role == Vertex::Role::kResult;
      if (vertex.argument != nullptr) {
        lines.push_back(absl::StrCat(is_result ? "result " : "argument ",
                                     TypeText({vertex.argument->type()}),
                                     Printable(vertex.argument->type_attr())));
      }
      return is_result ? kResultStyle : kInputStyle;
    }
    const bool is_weight = IsWeight(*vertex.node);
    const bool is_input = IsPlaceholder(vertex.op());
    lines.push_back(Printable(vertex.op()));
    if (is_weight || is_input || ShowsShape(vertex)) {
      absl::StrAppend(&lines.back(), " ", TypeText(TypeOf(*vertex.node, ops_)));
    }
    if (lines.back() == lines.front()) lines.pop_back();
    constexpr size_t kMostCallees = 4;
    const auto callees = FunctionsNamedBy(*vertex.node);
    for (size_t i = 0; i < std::min(callees.size(), kMostCallees); ++i) {
      lines.push_back("calls " + Printable(callees[i]));
    }
    if (callees.size() > kMostCallees) lines.push_back("...");
    return is_weight ? kWeightStyle : is_input ? kInputStyle : "";
  }

  bool IsScope(int box) const { return folding_.boxes[box].members.size() > 1; }

  void CollectEdges() {
    for (int vertex = 0; vertex < graph_.size(); ++vertex) {
      const int to = folding_.box_of[vertex];
      for (const Edge& edge : graph_[vertex].inputs) {
        const int from = folding_.box_of[edge.source];
        if (from != to && !edge.is_control && ShowsShape(graph_[edge.source]) &&
            !IsWeight(*graph_[edge.source].node)) {
          outputs_[from] = graph_[edge.source].node;
        }
        if (from == Folding::kHidden || to == Folding::kHidden) {
          ++hidden_[from == Folding::kHidden ? to : from];
        } else if (!IsScope(from) && !IsScope(to)) {
          node_edges_.emplace_back(from, to, edge);
        } else if (from != to) {
          scope_edges_.emplace(Ends{to, from}, true).first->second &=
              edge.is_control;
        }
      }
    }
  }

  // A node that waits for every layer would bury the picture under its edges,
  // so only the one from the last scope is drawn.
  void ThinControlEdges() {
    constexpr size_t kMostDrawn = 5;
    absl::flat_hash_map<int, std::vector<Ends>> waits;
    for (const auto& [ends, is_control] : scope_edges_) {
      if (is_control && IsScope(ends.from)) waits[ends.to].push_back(ends);
    }
    for (auto& [box, edges] : waits) {
      if (edges.size() <= kMostDrawn) continue;
      edges.pop_back();
      for (const Ends& ends : edges) scope_edges_.erase(ends);
      hidden_[box] += static_cast<int>(edges.size());
    }
  }

  void WriteEdge(int from, int to, const Edge& edge) {
    std::vector<std::string> attributes;
    if (edge.is_control)
      attributes.push_back(R"(style=dashed, color="#9aa4b2")");
    if (!edge.port.empty() && !IsFirstOutput(edge)) {
      attributes.push_back("label=" + DotString({Printable(edge.port)}));
    }
    // A loop reads from top to bottom if its back edge has no say in the order.
    if (!IsScope(from) &&
        DataflowOf(graph_[folding_.boxes[from].members[0]].op()) ==
            Dataflow::kNextIteration) {
      attributes.push_back("constraint=false");
    }
    absl::StrAppend(
        &out_, "  n", from, " -> n", to, attributes.empty() ? "" : " [",
        absl::StrJoin(attributes, ", "), attributes.empty() ? ";\n" : "];\n");
  }

  bool IsFirstOutput(const Edge& edge) const {
    const OpInfo* op = ops_.Find(graph_[edge.source].op());
    return edge.port == ":0" ||
           (op != nullptr && op->definition().output_arg_size() == 1 &&
            edge.port.ends_with(":0"));
  }

  const GraphView& graph_;
  const Folding& folding_;
  // For each box, the last node whose tensor leaves it.
  absl::flat_hash_map<int, const proto::NodeDef*> outputs_;
  const OpTable& ops_;
  const DotOptions& options_;
  std::vector<std::tuple<int, int, Edge>> node_edges_;
  // The edges to or from a folded box are one, dashed only if all of them are.
  absl::btree_map<Ends, bool> scope_edges_;
  absl::flat_hash_map<int, int> hidden_;  // Of each box, the edges not drawn.
  int frames_ = 0;
  std::string out_;
};

}  // namespace

std::string WriteDot(const GraphView& graph, const Folding& folding,
                     const OpTable& ops, const DotOptions& options) {
  return DotWriter(graph, folding, ops, options).Write();
}

}  // namespace graphlift::inspect
