#include "converter/inspect/duplicate_variables.h"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "converter/inspect/node_facts.h"
#include "proto/checkpoint/value_tracer.h"
#include "proto/checkpoint/variables.h"
#include "proto/tensor/dtype.h"

namespace graphlift::inspect {
namespace {

// What is done with a resource variable.
struct Uses {
  bool is_used = false;  // In any way but those below.
  bool is_saved = false;
  std::optional<int> original;  // The variable whose value it starts with.
};

bool CallsSaver(const proto::NodeDef& node) {
  const std::string_view callee = AttrOf(node, "f").func().name();
  return callee.starts_with("__inference__traced_save") ||
         callee.starts_with("__inference__traced_restore");
}

// The other variable that `assignment` reads its value from, if any.
std::optional<int> CopiedBy(const GraphView& graph, const Vertex& assignment) {
  if (assignment.op() != "AssignVariableOp" || assignment.inputs.size() != 2)
    return std::nullopt;
  const Vertex& read = graph[assignment.inputs[1].source];
  if (read.op() != "ReadVariableOp" || read.inputs.size() != 1)
    return std::nullopt;
  const int original = read.inputs[0].source;
  if (graph[original].op() != "VarHandleOp" ||
      original == assignment.inputs[0].source) {
    return std::nullopt;
  }
  return original;
}

Uses UsesOf(int variable, const GraphView& graph,
            const std::vector<std::vector<int>>& consumers) {
  Uses uses;
  for (const int index : consumers[variable]) {
    const Vertex& user = graph[index];
    const bool is_dead_end = consumers[index].empty();
    if (user.node != nullptr && CallsSaver(*user.node)) {
      uses.is_saved = true;
    } else if (const std::optional<int> original = CopiedBy(graph, user);
               original && is_dead_end && !uses.original) {
      uses.original = original;
    } else if (!is_dead_end || (user.op() != "ReadVariableOp" &&
                                user.op() != "VarIsInitializedOp")) {
      uses.is_used = true;
    }
  }
  return uses;
}

// Its type, its shape, and its name without the "_1" that makes that unique.
using Likeness = std::tuple<int, std::string, std::string_view>;

Likeness LikenessOf(const Vertex& variable) {
  std::string_view stem = variable.name;
  const size_t mark = stem.find_last_not_of("0123456789");
  if (mark != std::string_view::npos && stem[mark] == '_')
    stem = stem.substr(0, mark);
  return {AttrOf(*variable.node, "dtype").type(),
          ShapeText(AttrOf(*variable.node, "shape").shape()), stem};
}

}  // namespace

DuplicateVariables FindDuplicateVariables(const GraphView& graph) {
  DuplicateVariables duplicates;
  absl::flat_hash_set<VariableId> seen;
  absl::flat_hash_set<VariableId> shared;
  std::vector<int> resources;
  for (int i = 0; i < graph.size(); ++i) {
    if (!IsVariable(graph[i].op())) continue;
    const VariableId id = IdOfVariable(*graph[i].node);
    if (!seen.insert(id).second) {
      shared.insert(id);
      duplicates[graph[i].node] = nullptr;
    } else if (graph[i].op() == "VarHandleOp") {
      resources.push_back(i);
    }
  }
  if (resources.empty()) return duplicates;

  const std::vector<std::vector<int>> consumers = graph.Consumers();
  absl::flat_hash_set<Likeness> copied;
  std::vector<int> unused;
  for (const int variable : resources) {
    const Uses uses = UsesOf(variable, graph, consumers);
    if (uses.is_used || shared.contains(IdOfVariable(*graph[variable].node)))
      continue;
    if (uses.original && uses.is_saved) {
      duplicates[graph[variable].node] = graph[*uses.original].node;
      copied.insert(LikenessOf(graph[*uses.original]));
    } else if (!uses.original && !uses.is_saved) {
      unused.push_back(variable);
    }
  }
  for (const int variable : unused) {
    if (copied.contains(LikenessOf(graph[variable])))
      duplicates[graph[variable].node] = nullptr;
  }
  return duplicates;
}

}  // namespace graphlift::inspect
