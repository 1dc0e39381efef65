#include "proto/formats/stranded_state.h"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "graphlift/proto/graph.pb.h"
#include "graphlift/proto/model.pb.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/formats/wire_survey.h"

namespace graphlift {
namespace {

using ::graphlift::proto::CollectionDef;
using ::graphlift::proto::MetaGraphDef;
using ::graphlift::proto::NodeDef;
using Visitor = absl::FunctionRef<void(std::string_view)>;

void ForEach(std::string_view message, int number, Visitor visit) {
  WireReader reader(message);
  for (WireField field; reader.Next(field);) {
    if (field.Holds(number)) visit(field.payload);
  }
}

void ForEachNode(std::string_view meta_graph, Visitor visit) {
  ForEach(meta_graph, MetaGraphDef::kGraphDefFieldNumber,
          [&](std::string_view graph) {
            ForEach(graph, proto::GraphDef::kNodeFieldNumber, visit);
          });
}

std::string_view NameOf(std::string_view node) {
  return FirstPayload(node, NodeDef::kNameFieldNumber);
}

std::string_view OpOf(std::string_view node) {
  return FirstPayload(node, NodeDef::kOpFieldNumber);
}

// A checkpoint holds a mutable table, as it does a variable.
bool IsRestored(std::string_view op) {
  return op == "VarHandleOp" || op == "VariableV2" || op == "Variable" ||
         op.starts_with("MutableHashTable") ||
         op.starts_with("MutableDenseHashTable");
}

// What a loader runs once it has restored the variables.
std::vector<std::string_view> InitOpsOf(std::string_view meta_graph) {
  std::vector<std::string_view> names;
  ForEach(meta_graph, MetaGraphDef::kCollectionDefFieldNumber,
          [&](std::string_view entry) {
            const std::string_view key = FirstPayload(entry, kMapKeyField);
            if (key != "table_initializer" && key != "saved_model_main_op" &&
                key != "legacy_init_op") {
              return;
            }
            ForEach(FirstPayload(FirstPayload(entry, kMapValueField),
                                 CollectionDef::kNodeListFieldNumber),
                    CollectionDef::NodeList::kValueFieldNumber,
                    [&](std::string_view name) { names.push_back(name); });
          });
  ForEach(meta_graph, MetaGraphDef::kSignatureDefFieldNumber,
          [&](std::string_view entry) {
            if (FirstPayload(entry, kMapKeyField) != "__saved_model_init_op")
              return;
            const std::string_view output =
                FirstPayload(FirstPayload(entry, kMapValueField),
                             proto::SignatureDef::kOutputsFieldNumber);
            names.push_back(FirstPayload(FirstPayload(output, kMapValueField),
                                         proto::TensorInfo::kNameFieldNumber));
          });
  return names;
}

// The first node among them that does work. Most models have only NoOps there.
std::optional<std::string_view> FindInitializer(std::string_view meta_graph) {
  std::vector<std::string_view> pending = InitOpsOf(meta_graph);
  if (pending.empty()) return std::nullopt;
  absl::flat_hash_map<std::string_view, std::string_view> unvisited;
  ForEachNode(meta_graph, [&](std::string_view node) {
    unvisited.emplace(NameOf(node), node);
  });
  for (size_t next = 0; next < pending.size(); ++next) {
    const std::string_view input = absl::StripPrefix(pending[next], "^");
    const auto node = unvisited.extract(input.substr(0, input.find(':')));
    if (node.empty()) continue;
    if (OpOf(node.mapped()) != "NoOp") return node.key();
    ForEach(node.mapped(), NodeDef::kInputFieldNumber,
            [&](std::string_view name) { pending.push_back(name); });
  }
  return std::nullopt;
}

// Some nodes, by the first of them.
struct Nodes {
  void Add(std::string_view node) {
    if (count++ == 0) first = NameOf(node);
  }

  std::string Describe(std::string_view noun) const {
    return absl::StrCat(
        "the ", noun, " ", Quoted(first),
        count == 1 ? "" : absl::StrCat(" and ", count - 1, " more"));
  }

  std::string_view first;
  size_t count = 0;
};

}  // namespace

std::vector<std::string> DescribeStrandedState(std::string_view meta_graph) {
  Nodes variables;
  Nodes tables;
  ForEachNode(meta_graph, [&](std::string_view node) {
    const std::string_view op = OpOf(node);
    if (IsRestored(op)) variables.Add(node);
    if (op == "HashTable" || op == "HashTableV2") tables.Add(node);
  });
  std::vector<std::string> causes;
  if (variables.count > 0) {
    causes.push_back(
        absl::StrCat("the option `graph_only` leaves out the checkpoint, so "
                     "nothing will fill ",
                     variables.Describe("variable")));
  }
  const std::optional<std::string_view> initializer =
      FindInitializer(meta_graph);
  if (initializer || tables.count > 0) {
    causes.push_back(absl::StrCat(
        "with the option `graph_only` no loader runs ",
        initializer ? "the initializer " + Quoted(*initializer)
                    : "an initializer",
        tables.count == 0
            ? ""
            : ", so nothing will fill " + tables.Describe("table")));
  }
  return causes;
}

}  // namespace graphlift
