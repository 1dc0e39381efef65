// The rules `function-names` and `node-names`.

#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "graphlift/compare.h"
#include "gtest/gtest.h"
#include "tests/compare/helpers.h"

namespace graphlift {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Not;

CompareOptions Forgiving(std::vector<std::string> rules = {"node-names",
                                                           "function-names"}) {
  return {.semantic = true, .ignore = std::move(rules)};
}

std::vector<std::string> Diff(std::string_view left, std::string_view right,
                              const CompareOptions& options = Forgiving()) {
  return Lines(CompareText(left, right, options));
}

std::string Node(std::string_view name, std::string_view op,
                 const std::vector<std::string>& inputs = {},
                 std::string_view more = "") {
  std::string text = absl::StrCat("node { name: '", name, "' op: '", op, "' ");
  for (const std::string& input : inputs)
    absl::StrAppend(&text, "input: '", input, "' ");
  return absl::StrCat(text, more, "} ");
}

std::string Text(std::string_view key, std::string_view value) {
  return absl::StrCat("attr { key: '", key, "' value { s: '", value, "' } } ");
}

std::string Chain(std::string_view stem, const std::vector<std::string>& ops) {
  std::string text = Node(absl::StrCat(stem, 0), "Placeholder");
  for (size_t i = 0; i < ops.size(); ++i)
    text += Node(absl::StrCat(stem, i + 1), ops[i], {absl::StrCat(stem, i)});
  return text;
}

TEST(NodeNames, AChangeIsReportedWhereItIs) {
  const std::string left = Chain("a", {"Neg", "Relu", "Neg", "Exp", "Neg"});
  EXPECT_THAT(Diff(left, Chain("b", {"Neg", "Relu", "Neg", "Exp", "Neg"})),
              IsEmpty());
  EXPECT_THAT(Diff(left, Chain("b", {"Neg", "Tanh", "Neg", "Log", "Neg"})),
              ElementsAre("node 'a2': op: 'Relu' -> 'Tanh'",
                          "node 'a4': op: 'Exp' -> 'Log'"));
  EXPECT_THAT(
      Diff(left, Chain("a", {"Neg", "Relu", "Abs", "Neg", "Exp", "Neg"})),
      ElementsAre("node 'a3': input[0]: 'a2' -> 'a3 (new)'",
                  "node 'a3 (new)': added Abs('a2')"));
}

TEST(NodeNames, NamesThatBothInterfacesHaveCount) {
  const std::string inputs =
      Node("x", "Placeholder") + Node("y", "Placeholder");
  EXPECT_THAT(Diff(inputs + Node("z", "Sub", {"x", "y"}),
                   inputs + Node("z", "Sub", {"y", "x"})),
              Not(IsEmpty()));
  EXPECT_THAT(Diff(inputs + Node("p", "Neg", {"x"}) + Node("q", "Exp", {"x"}),
                   inputs + Node("q", "Neg", {"x"}) + Node("p", "Exp", {"x"})),
              Not(IsEmpty()));
}

TEST(NodeNames, AMissingInputIsNotTakenForARenamedNode) {
  EXPECT_THAT(Diff(Node("a", "Const") + Node("b", "Neg", {"a"}),
                   Node("c", "Const") + Node("d", "Neg", {"a"})),
              Not(IsEmpty()));
}

TEST(NodeNames, ResourcesMayBeRenamedButNotMerged) {
  const auto graph = [](std::string_view op, std::string_view first,
                        std::string_view second) {
    return Node("v", op, {}, Text("shared_name", first)) +
           Node("w", op, {}, Text("shared_name", second)) +
           Node("y", "Sub", {"v", "w"});
  };
  for (const std::string_view op : {"VarHandleOp", "HashTableV2"}) {
    EXPECT_THAT(Diff(graph(op, "1", "2"), graph(op, "2", "3")), IsEmpty());
    EXPECT_THAT(Diff(graph(op, "1", "2"), graph(op, "3", "3")), Not(IsEmpty()));
    EXPECT_THAT(Diff(graph(op, "1", "1"), graph(op, "1", "2")), Not(IsEmpty()));
  }
  // The first goes by its node's name.
  EXPECT_THAT(Diff(graph("VariableV2", "", "v"), graph("VariableV2", "", "u")),
              Not(IsEmpty()));
}

TEST(NodeNames, TwinsAreToldApartByColocationsAndDebugInfo) {
  for (const std::string_view mark :
       {"attr { key: '_class' value { list { s: 'loc:@$' } } }",
        "experimental_debug_info { original_node_names: '$' }"}) {
    const auto twin = [&](std::string_view name, std::string_view text) {
      return Node(name, "NoOp", {}, absl::StrReplaceAll(mark, {{"$", text}}));
    };
    EXPECT_THAT(
        Diff(twin("a", "1") + twin("b", "2"), twin("c", "2") + twin("d", "1")),
        IsEmpty());
  }
}

TEST(NodeNames, LoopsColocationsAndSignaturesFollow) {
  const std::string model = absl::StrCat(
      "graph_def {", Node("$x", "Placeholder"),
      Node("$enter", "Enter", {"$x"}, Text("frame_name", "$loop")),
      Node("$merge", "Merge", {"$enter", "$next"}),
      Node("$next", "NextIteration", {"$merge"},
           "attr { key: '_class' value { list { s: 'loc:@$x' } } }"),
      "} signature_def { key: 's' value {"
      "  outputs { key: 'y' value { name: '$merge:1' } } } }");
  EXPECT_THAT(Lines(CompareText<proto::MetaGraphDef>(
                  absl::StrReplaceAll(model, {{"$", "a"}}),
                  absl::StrReplaceAll(model, {{"$", "b"}}), Forgiving())),
              IsEmpty());
}

// `#` stands for a serial number, and `$` for the start of a node's name.
std::string Program(std::string_view serial, std::string_view stem,
                    std::string_view op = "Neg") {
  const std::string text = absl::StrCat(
      Node("$x", "Placeholder"),
      Node("$call", "PartitionedCall", {"$x"},
           "attr { key: 'f' value { func { name: 'outer_#' } } } " +
               Text("_gradient_op_type", "CustomGradient-#")),
      R"(library {
        function {
          signature { name: 'outer_#' input_arg { name: '$in' }
                      input_arg { name: 'outer_#___redundant_placeholder0' }
                      output_arg { name: '$out' } control_output: '$inner' }
          node_def { name: '$inner' op: 'inner_#' input: '$in' }
          ret { key: '$out' value: '$inner:$result:0' }
          control_ret { key: '$inner' value: '$inner' }
          arg_attr { key: 0 value { )",
      Text("_user_specified_name", "#"), R"(} } }
        function {
          signature { name: 'inner_#' input_arg { name: '$a' }
                      output_arg { name: '$result' } }
          node_def { name: '$op' op: ')",
      op, R"(' input: '$a' }
          ret { key: '$result' value: '$op:y:0' } }
        function { signature { name: 'gradient_#' } }
        function { signature { name: 'unused_#' } node_def { name: '$n' } }
        registered_gradients { gradient_func: 'gradient_#'
                               registered_op_type: 'CustomGradient-#' } })");
  return absl::StrReplaceAll(text, {{"#", serial}, {"$", stem}});
}

TEST(FunctionNames, FunctionsPairByTheirUse) {
  const CompareOptions functions = Forgiving({"function-names"});
  EXPECT_THAT(Diff(Program("1", ""), Program("2", ""), functions), IsEmpty());
  EXPECT_THAT(Diff(Program("1", ""), Program("2", "", "Exp"), functions),
              ElementsAre("function 'inner_1': node 'op': op: 'Neg' -> 'Exp'"));
}

TEST(FunctionNames, EachRuleForgivesOnlyItsOwnNames) {
  const CompareOptions nodes = Forgiving({"node-names"});
  EXPECT_THAT(Diff(Program("1", "a"), Program("2", "b")), IsEmpty());
  EXPECT_THAT(Diff(Program("1", "a"), Program("1", "b"), nodes), IsEmpty());
  EXPECT_THAT(Diff(Program("1", "a"), Program("2", "a"), nodes),
              Not(IsEmpty()));
  EXPECT_THAT(
      Diff(Program("1", "a"), Program("1", "b"), Forgiving({"function-names"})),
      Not(IsEmpty()));
}

TEST(FunctionNames, SwappedBranchesDiffer) {
  const auto graph = [](std::string_view first, std::string_view second) {
    return Node("if", "If", {},
                absl::StrCat("attr { key: 'then_branch' value { func { name: '",
                             first,
                             "' } } } attr { key: 'else_branch' value { func { "
                             "name: '",
                             second, "' } } }")) +
           R"(library {
             function { signature { name: 'f' } node_def { name: 'n' op: 'A' } }
             function { signature { name: 'g' } node_def { name: 'n' op: 'B' } }
           })";
  };
  EXPECT_THAT(Diff(graph("f", "g"), graph("g", "f")), Not(IsEmpty()));
  EXPECT_THAT(Diff(graph("f", "g"), graph("f", "f")), Not(IsEmpty()));
}

// Few ops and few sources make for many twins.
proto::GraphDef RandomGraph(uint64_t seed, int size, const std::string& stem) {
  std::mt19937_64 random(seed);
  proto::GraphDef graph;
  for (int i = 0; i < size; ++i) {
    proto::NodeDef& node = *graph.add_node();
    node.set_name(absl::StrCat(stem, i));
    node.set_op(random() % 2 == 0 ? "A" : "B");
    for (uint64_t inputs = i < 3 ? 0 : random() % 3; inputs > 0; --inputs)
      node.add_input(absl::StrCat(stem, random() % i));
    if (i > 0 && random() % 4 == 0)
      node.add_input(absl::StrCat("^", stem, random() % i));
  }
  return graph;
}

TEST(NodeNames, ARandomGraphEqualsItsShuffledTwinAndNoOtherGraph) {
  for (uint64_t seed = 0; seed < 300; ++seed) {
    const proto::GraphDef left = RandomGraph(seed, 40, "a");
    proto::GraphDef right = RandomGraph(seed, 40, "b");
    std::mt19937_64 random(seed);
    for (int i = right.node_size() - 1; i > 0; --i)
      right.mutable_node()->SwapElements(i,
                                         static_cast<int>(random() % (i + 1)));
    EXPECT_THAT(Lines(*Compare(left, right, Forgiving())), IsEmpty()) << seed;
    right.mutable_node(0)->add_input(right.node(1).name());
    EXPECT_FALSE(Compare(left, right, Forgiving())->equal()) << seed;
  }
}

// A search that is quadratic, or that recurses, would not finish.
TEST(NodeNames, TakesLongChainsAndManyTwins) {
  const auto graph = [](const std::string& stem) {
    proto::GraphDef graph;
    for (int i = 0; i < 60'000; ++i) {
      proto::NodeDef& node = *graph.add_node();
      node.set_name(absl::StrCat(stem, i));
      node.set_op("Neg");
      if (i > 0) node.add_input(absl::StrCat(stem, i < 30'000 ? i - 1 : 0));
    }
    return graph;
  };
  proto::GraphDef right = graph("b");
  right.mutable_node(100)->set_op("Exp");
  EXPECT_THAT(Lines(*Compare(graph("a"), right, Forgiving())),
              ElementsAre("node 'a100': op: 'Neg' -> 'Exp'"));
}

}  // namespace
}  // namespace graphlift
