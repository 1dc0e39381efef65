// What the report says, and what the matchers make of it.

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "graphlift/compare.h"
#include "graphlift/matchers.h"
#include "gtest/gtest-spi.h"
#include "gtest/gtest.h"
#include "tests/compare/helpers.h"

namespace graphlift {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

constexpr std::string_view kBefore = R"(
    node { name: 'x' op: 'Placeholder' }
    node { name: 'old' op: 'Neg' input: 'x' }
    node { name: 'sum' op: 'AddN' input: ['x', 'old', 'x'] device: '/cpu:0'
           attr { key: 'N' value { i: 3 } } attr { key: 'T' value { i: 1 } } }
    library { function { signature { name: 'f' } node_def { name: 'n' } } })";
constexpr std::string_view kAfter = R"(
    node { name: 'sum' op: 'AddN' input: ['x', 'x'] device: '/cpu:0'
           attr { key: 'N' value { i: 2 } } attr { key: '_a' value { s: 'b' } }
           attr { key: 'T' value { type: DT_FLOAT } } }
    node { name: 'x' op: 'Placeholder' }
    node { name: 'new' op: 'NoOp' }
    library { function { signature { name: 'f' } node_def { name: 'n' op: 'X' } }
              function { signature { name: 'g' } } }
    versions {})";

TEST(ReportTest, GroupsChangesUnderTheirNodes) {
  Comparison comparison = CompareText(kBefore, kAfter);
  comparison.left_name = "a.pb";
  comparison.right_name = "b.pb";
  EXPECT_EQ(comparison.ToText(), R"(--- a.pb
+++ b.pb
~ node: reordered, 'x' before 'sum' -> 'sum' before 'x'
- node 'old': Neg('x')
~ node 'sum'
    - input[1]: 'old'
    ~ attr['N'].i: 3 -> 2
    ~ attr['T']: i 1 -> type DT_FLOAT
    + attr['_a']: {s: 'b'}
+ node 'new': NoOp()
~ function 'f': node 'n'
    ~ op: '' -> 'X'
+ function 'g': 0 nodes
+ versions: {}
10 differences; nodes: 1 added, 1 removed, 2 changed; functions: 1 added, 1 changed
)");
}

TEST(ReportTest, IsEmptyForEqualModels) {
  EXPECT_EQ(CompareText(kBefore, kBefore).ToText(), "");
  EXPECT_THAT(CompareText(kBefore, kBefore).ToJson(),
              HasSubstr(R"("equal": true)"));
}

TEST(ReportTest, CountsWhatItLeavesOut) {
  const Comparison comparison = CompareText(kBefore, kAfter);
  EXPECT_THAT(comparison.ToText({.limit = 2}),
              HasSubstr("Neg('x')\n... and 8 more\n10 differences"));
  EXPECT_THAT(comparison.ToJson({.limit = 2}), HasSubstr(R"("omitted": 8)"));
  EXPECT_THAT(comparison.ToText({.limit = 0}), HasSubstr("versions"));
}

TEST(ReportTest, UsesColourOnlyWhenAsked) {
  EXPECT_THAT(CompareText("", "node {}").ToText({.color = true}),
              StartsWith("\033[32m+ node '': ()\033[0m\n"));
  EXPECT_THAT(CompareText("", R"(node { name: '\033' op: '\033' })").ToText(),
              Not(HasSubstr("\033")));
}

TEST(ReportTest, HasAJsonForm) {
  EXPECT_THAT(CompareText(WithTensor("FLOAT", 2, "float_val: [1, 2]"),
                          WithTensor("FLOAT", 2, "float_val: [1, inf]"))
                  .ToJson(),
              EndsWith(R"(
  "differences": [
    {
      "kind": "changed",
      "meta_graph": null,
      "function": null,
      "node": "n",
      "path": "attr['a'].tensor",
      "left": "DT_FLOAT[2]",
      "right": "DT_FLOAT[2]",
      "note": null,
      "tensor": {
        "elements": 2,
        "differing": 1,
        "first_index": [
          1
        ],
        "largest_error": "Infinity"
      }
    }
  ],
  "omitted": 0
}
)"));
}

std::string TensorLine(std::string_view dtype, int64_t size,
                       std::string_view left, std::string_view right) {
  return Lines(CompareText(WithTensor(dtype, size, left),
                           WithTensor(dtype, size, right)))
      .at(0)
      .substr(std::string_view("node 'n': attr['a'].tensor: ").size());
}

TEST(ReportTest, SummarisesTensors) {
  EXPECT_EQ(TensorLine("FLOAT", 4, "float_val: [1, 2, 3, 4]",
                       "float_val: [1, 2.5, 3, 2]"),
            "2 of 4 elements differ, first at [1], largest error 2");
  EXPECT_EQ(TensorLine("INT8", 1, "int_val: -128", "int_val: 127"),
            "1 of 1 element differs, first at [0], largest error 255");
  EXPECT_EQ(
      TensorLine("STRING", 3, "string_val: ['a', 'b']", "string_val: 'a'"),
      "2 of 3 elements differ, first at [1]");
  EXPECT_EQ(TensorLine("INT8", 2, "int_val: 97", "tensor_content: 'aa'"),
            "1 value in int_val -> 2 bytes in tensor_content (the same "
            "elements)");
  EXPECT_EQ(TensorLine("FLOAT", 2, "", "tensor_content: 'abc'"),
            "no values -> 3 bytes in tensor_content (other contents)");
}

TEST(ReportTest, MeasuresTheErrorInEachKindOfNumber) {
  EXPECT_THAT(TensorLine("HALF", 1, "half_val: 0x3C00", "half_val: 0x3E00"),
              EndsWith("error 0.5"));
  EXPECT_THAT(TensorLine("BFLOAT16", 1, "", "half_val: 0x4040"),
              EndsWith("error 3"));
  EXPECT_THAT(TensorLine("FLOAT8_E4M3FN", 1, "", "float8_val: '8'"),
              EndsWith("error 1"));
  EXPECT_THAT(TensorLine("COMPLEX128", 1, "", "dcomplex_val: [3, -4]"),
              EndsWith("error 5"));
  EXPECT_THAT(TensorLine("INT4", 1, "int_val: -8", "int_val: 7"),
              EndsWith("error 15"));
  EXPECT_THAT(TensorLine("UINT64", 1, "uint64_val: 18446744073709551615",
                         "uint64_val: 18446744073709551614"),
              EndsWith("error 1"));
  EXPECT_THAT(TensorLine("FLOAT", 2, "", "float_val: [nan, 1]"),
              EndsWith("error nan"));
}

TEST(ReportTest, NeverExpandsASplat) {
  const auto huge = [](std::string_view values) {
    return WithAttr(absl::StrCat(R"(tensor { dtype: DT_INT32 tensor_shape {
        dim { size: 2147483648 } dim { size: 2147483648 } } int_val: )",
                                 values, "}"));
  };
  EXPECT_TRUE(
      CompareText(huge("1"), huge("[1, 1]"), {.semantic = true}).equal());
  EXPECT_THAT(
      Lines(CompareText(huge("1"), huge("[1, 1, 5]"))),
      ElementsAre(HasSubstr("4611686018427387902 of 4611686018427387904 "
                            "elements differ, first at [0,2]")));
}

TEST(ReportTest, NeverShowsATensorsData) {
  const std::string tensor = "tensor { dtype: DT_STRING string_val: 'secret' }";
  for (const std::string& value :
       {tensor, "list {" + tensor + "}",
        "func { attr { key: 'k' value {" + tensor + "}}}"}) {
    for (const std::string& other : {WithAttr("i: 1"), WithAttr("tensor {}"),
                                     std::string("node { name: 'n' }")}) {
      EXPECT_THAT(CompareText(other, WithAttr(value)).ToJson(),
                  AllOf(HasSubstr("attr['a']"), Not(HasSubstr("secret"))));
    }
  }
}

TEST(ReportTest, ShowsShapesWholeAndSaysWhereLongStringsPart) {
  EXPECT_THAT(Lines(CompareText(WithAttr("shape { dim { size: -1 } dim {} }"),
                                WithAttr("shape { unknown_rank: true }"))),
              ElementsAre("node 'n': attr['a'].shape: [?,0] -> [*]"));
  const std::string start = "s: '" + std::string(1000, 'a');
  EXPECT_THAT(
      Lines(CompareText(WithAttr(start + "x'"), WithAttr(start + "y'"))),
      ElementsAre(EndsWith("aa...' (1001 bytes) (from byte 1000)")));
}

TEST(ReportTest, NamesMetaGraphsByTheirTags) {
  const std::string train = "meta_graphs { meta_info_def { tags: 'train' } }";
  const std::string serve = "meta_graphs { meta_info_def { tags: ['a', 'b'] }";
  EXPECT_THAT(Lines(CompareText<proto::SavedModel>(
                  train + serve + "}", serve + "graph_def { node {} } }")),
              ElementsAre("MetaGraph 'train': removed 0 nodes",
                          "MetaGraph 'a,b': node '': added ()"));
}

TEST(ModelsTest, DifferentKindsDiffer) {
  EXPECT_THAT(Lines(*Compare(Model(), Model(ModelKind::kSavedModel, {}))),
              ElementsAre("GraphDef -> SavedModel (the option `graph_only` "
                          "compares just "
                          "their graphs)"));
}

TEST(ModelsTest, AMalformedModelIsAnErrorInItsFile) {
  const Model damaged(ModelKind::kGraphDef, absl::Cord("\n\5\n\1n*\7"),
                      {.path = "b.pb"});
  EXPECT_THAT(Compare(Model(), damaged).status().message(),
              StartsWith("b.pb: error: node 'n': the file is damaged"));
}

TEST(ModelsTest, AModelMayComeInPieces) {
  const std::string node = WithAttr("s: '" + std::string(5000, 'a') + "'");
  absl::Cord pieces = Model::FromMessage(ParseText(node))->bytes();
  pieces.Append(absl::Cord(pieces));
  ASSERT_FALSE(pieces.TryFlat());
  EXPECT_THAT(
      Model(ModelKind::kGraphDef, pieces),
      EqualsGraph(node + node + "library {}", {.ignore = {"empty-fields"}}));
}

TEST(MatchersTest, TheFailureMessageIsTheReport) {
  const proto::GraphDef graph = ParseText("node { name: 'n' op: 'B' }");
  EXPECT_NONFATAL_FAILURE(
      EXPECT_THAT(graph, EqualsGraph("node { name: 'n' op: 'A' }",
                                     {.ignore = {"devices"}})),
      "Expected: equals a GraphDef of 8 bytes, ignoring devices\n"
      "  Actual: a GraphDef of 8 bytes");
  EXPECT_NONFATAL_FAILURE(
      EXPECT_THAT(graph, EqualsGraph("node { name: 'n' op: 'A' }")),
      "(expected -> actual):\n~ node 'n'\n    ~ op: 'A' -> 'B'\n");
}

TEST(MatchersTest, WhatCannotBeComparedFailsEvenWhenNegated) {
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(Model(), Not(EqualsGraph("nod {}"))),
                          "<expected graph>:1:5: error:");
  EXPECT_NONFATAL_FAILURE(
      EXPECT_THAT(Model(), Not(EqualsGraph("", {.ignore = {"typo"}}))),
      "no rule is named 'typo'");
}

}  // namespace
}  // namespace graphlift
