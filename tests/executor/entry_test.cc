// What the arguments and results of `@main` keep, and what pruning warns of.

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/executor/helpers.h"

namespace graphlift::executor_test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

TEST(Entry, FedPlaceholderKeepsItsDevice) {
  const Outcome outcome = ImportText(R"(
      node { name: "x" op: "Placeholder" device: "/gpu:1"
             attr { key: "dtype" value { type: DT_FLOAT } }
             attr { key: "_mine" value { i: 7 } } })",
                                     {.inputs = {{"x"}}, .outputs = {"x"}});
  EXPECT_EQ(Exported(outcome.text).node(0).device(), "/gpu:1");
  EXPECT_THAT(outcome.warnings, HasSubstr("fed placeholders: '_mine'"));
}

std::string FunctionWithIndex(int index) {
  return absl::Substitute(R"(
      node { name: "b" op: "_Arg" attr { key: "T" value { type: DT_RESOURCE } }
             attr { key: "index" value { i: $0 } }
             attr { key: "_handle_dtypes" value { list { type: DT_INT32 } } } }
      node { name: "a" op: "_Arg" attr { key: "T" value { type: DT_FLOAT } }
             attr { key: "index" value { i: 0 } }
             attr { key: "_mine" value { i: 7 } } }
      node { name: "effect" op: "NoOp" }
      node { name: "y" op: "_Retval" input: ["a", "^effect"] device: "/cpu:0"
             attr { key: "index" value { i: 0 } } })",
                          index);
}

TEST(Entry, GraphAsFunctionTakesItsArgAndRetvalNodes) {
  const std::string text =
      ImportText(FunctionWithIndex(1), {.graph_as_function = true}).text;
  EXPECT_THAT(text, HasSubstr(R"(inputs = "a,b", outputs = "y")"));
  EXPECT_THAT(text, HasSubstr("%arg0: tensor<*xf32> {tf._mine = 7 : i64}"));
  EXPECT_THAT(text, HasSubstr("resource<tensor<*xi32>>"));
  EXPECT_THAT(text, HasSubstr(R"(-> (tensor<*xf32> {tf.device = "/cpu:0"}))"));
  EXPECT_THAT(text, HasSubstr("fetch %arg0, %control"));
  EXPECT_THAT(text, Not(HasSubstr("_Retval")));
}

TEST(Entry, GraphAsFunctionRefusesGapsAndRepeats) {
  EXPECT_THAT(
      ImportText(FunctionWithIndex(2), {.graph_as_function = true}).error,
      HasSubstr("node 'b': its 'index' must be from 0 to 1"));
  EXPECT_THAT(
      ImportText(FunctionWithIndex(0), {.graph_as_function = true}).error,
      HasSubstr("the same 'index' as 'b'"));
}

TEST(Entry, PruningNamesALostInitializer) {
  const std::string graph = R"(
      node { name: "k" op: "Placeholder" attr { key: "dtype" value { type: DT_INT32 } } }
      node { name: "table" op: "HashTableV2" }
      node { name: "fill" op: "LookupTableImportV2" input: ["table", "k", "k"] }
      node { name: "y" op: "LookupTableSizeV2" input: "table" })";
  EXPECT_THAT(ImportText(graph, {.outputs = {"y"}, .prune = true}).warnings,
              HasSubstr("'fill'"));
  EXPECT_EQ(
      ImportText(graph,
                 {.outputs = {"y"}, .control_outputs = {"fill"}, .prune = true})
          .warnings,
      "");
}

TEST(Entry, AVariablesInitializerDoesNotHideATables) {
  const std::string graph = R"(
      node { name: "k" op: "Placeholder" attr { key: "dtype" value { type: DT_INT32 } } }
      node { name: "v" op: "VarHandleOp" attr { key: "dtype" value { type: DT_INT32 } } }
      node { name: "set" op: "AssignVariableOp" input: ["v", "k"] }
      node { name: "table" op: "HashTableV2" }
      node { name: "fill" op: "LookupTableImportV2" input: ["table", "k", "k"] })";
  const std::string warnings =
      ImportText(graph, {.outputs = {"v", "table"}, .prune = true}).warnings;
  EXPECT_THAT(warnings, HasSubstr("'fill'"));
  EXPECT_THAT(warnings, HasSubstr("'set'"));
}

TEST(Entry, OnlySoManyHandlesAreFollowedThroughOneMerge) {
  std::string graph = R"(
      node { name: "k" op: "Placeholder" attr { key: "dtype" value { type: DT_INT32 } } }
      node { name: "fill" op: "LookupTableImportV2" input: ["any", "k", "k"] })";
  std::string inputs;
  for (int i = 0; i < 100; ++i) {
    absl::StrAppend(&graph, "node { name: 't", i, "' op: 'HashTableV2' }");
    absl::StrAppend(&inputs, " input: 't", i, "'");
  }
  absl::StrAppend(&graph, "node { name: 'any' op: 'Merge'", inputs, R"(
      attr { key: "T" value { type: DT_RESOURCE } } attr { key: "N" value { i: 100 } } })");
  EXPECT_THAT(ImportText(graph, {.outputs = {"any"}, .prune = true}).warnings,
              HasSubstr("nothing fills 't0' and 63 more"));
}

}  // namespace
}  // namespace graphlift::executor_test
