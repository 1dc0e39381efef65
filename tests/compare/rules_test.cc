// What is equal, exactly and under each rule.

#include <fstream>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "graphlift/compare.h"
#include "graphlift/matchers.h"
#include "gtest/gtest.h"
#include "tests/compare/helpers.h"

namespace graphlift {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

struct Case {
  std::string_view rule;  // Empty if no rule forgives the difference.
  std::string left;
  std::string right;
};

std::string WithInputs(std::string_view inputs) {
  return absl::StrCat("node { name: 'n' input: [", inputs, "] }");
}

// A function in which `rest` can read arguments, nodes and lists of each.
std::string InFunction(std::string_view rest) {
  return absl::StrCat(R"(library { function {
      signature { name: 'f' input_arg { name: 'x' }
                  input_arg { name: 'xs' number_attr: 'N' } }
      node_def { name: 'neg' op: 'Neg' }
      node_def { name: 'split' op: 'Split' }
      node_def { name: 'one' op: 'Split' attr { key: 'num_split' value { i: 1 } } }
      node_def { name: 'custom' op: 'Custom' })",
                      rest, "}}");
}

std::string Reads(std::string_view input) {
  return InFunction(absl::StrCat("node_def { input: '", input, "' }"));
}

std::string MatMul(std::string_view attrs) {
  return absl::StrCat("{ name: 'm' op: 'MatMul' ", attrs, "}");
}

std::string Flag(std::string_view name, std::string_view value) {
  return absl::StrCat("attr { key: '", name, "' value { b: ", value, " } }");
}

Case Encodings(std::string_view dtype, int size, std::string_view left,
               std::string_view right,
               std::string_view rule = "tensor-encoding") {
  return {rule, WithTensor(dtype, size, left), WithTensor(dtype, size, right)};
}

std::vector<Case> Cases() {
  const std::string f = "function { signature { name: 'f' } }";
  const std::string g = "function { signature { name: 'g' } }";
  const std::string callee = R"(library { function { signature { name: 'MatMul'
      attr { name: 'transpose_a' default_value { b: true } } } } })";
  return {
      {"node-order", "node {name: 'a'} node {name: 'b'}",
       "node {name: 'b'} node {name: 'a'}"},
      {"node-order", "node {name: 'a' op: 'X'} node {name: 'a' op: 'Y'}",
       "node {name: 'a' op: 'Y'} node {name: 'a' op: 'X'}"},
      {"node-order", InFunction("node_def {name: 'a'} node_def {name: 'b'}"),
       InFunction("node_def {name: 'b'} node_def {name: 'a'}")},
      {"", "node {name: 'a'} node {name: 'a'}", "node {name: 'a'}"},
      {"function-order", "library {" + f + g + "}", "library {" + g + f + "}"},
      {"function-order",
       "library { gradient: [{function_name: 'f'}, {function_name: 'g'}] }",
       "library { gradient: [{function_name: 'g'}, {function_name: 'f'}] }"},
      {"function-order",
       "library { function { signature { attr: [{name: 'T'}, {name: 'N'}] } } "
       "}",
       "library { function { signature { attr: [{name: 'N'}, {name: 'T'}] } } "
       "}"},

      {"control-order", WithInputs("'x', '^a', '^b'"),
       WithInputs("'^b', 'x', '^a'")},
      {"repeated-controls", WithInputs("'^a', '^b', '^a'"),
       WithInputs("'^a', '^b'")},
      {"", WithInputs("'a', 'b'"), WithInputs("'b', 'a'")},
      {"", WithInputs("'a', 'a'"), WithInputs("'a'")},
      {"", WithInputs("'a', '^a'"), WithInputs("'a'")},

      {"port-zero", WithInputs("'x'"), WithInputs("'x:0'")},
      {"port-zero", WithInputs("'x:1'"), WithInputs("'x:01'")},
      {"port-zero", Reads("one:output"), Reads("one:output:0")},
      {"port-zero", Reads("neg"), Reads("neg:y:0")},
      {"port-zero", Reads("x"), Reads("x:0")},
      {"port-zero", Reads("neg:y"), Reads("neg:y:0")},
      {"port-zero", InFunction("ret { key: 'y' value: 'neg:y' }"),
       InFunction("ret { key: 'y' value: 'neg:y:0' }")},
      {"", WithInputs("'x'"), WithInputs("'x:1'")},
      {"", WithInputs("'x:1'"), WithInputs("'x:1:0'")},
      {"", WithInputs("'^x'"), WithInputs("'^x:0'")},
      {"", Reads("xs"), Reads("xs:0")},
      {"", Reads("split:output"), Reads("split:output:0")},
      {"", Reads("custom:y"), Reads("custom:y:0")},

      Encodings("FLOAT", 1, "float_val: 2.5", R"(tensor_content: '\0\0 @')"),
      Encodings("FLOAT", 3, "float_val: [1, 2]", "float_val: [1, 2, 2]"),
      Encodings("FLOAT", 3, "", "float_val: 0"),
      Encodings("FLOAT", 0, "", "float_val: 7"),
      Encodings("INT8", 2, "int_val: -1", R"(tensor_content: '\377\377')"),
      Encodings("INT4", 1, "int_val: -8", R"(tensor_content: '\010')"),
      Encodings("HALF", 1, "half_val: 15360", R"(tensor_content: '\0<')"),
      Encodings("BOOL", 2, "bool_val: true", R"(tensor_content: '\1\1')"),
      Encodings("COMPLEX64", 2, "scomplex_val: [1, 2]",
                "scomplex_val: [1, 2, 1, 2]"),
      Encodings("FLOAT8_E5M2", 2, "float8_val: 'a'", "tensor_content: 'aa'"),
      Encodings("STRING", 2, "string_val: ['ab', '']",
                R"(tensor_content: '\2\0ab')"),
      Encodings("FLOAT", 3, "", "float_val: -0.0", ""),
      Encodings("FLOAT", 3, "float_val: [1, 2]", "float_val: [1, 2, 0]", ""),
      Encodings("FLOAT", 1, "float_val: 1", "float_val: [1, 2]", ""),
      Encodings("FLOAT", 1, "", "int_val: 0", ""),
      Encodings("INT8", 2, "int_val: 97", "tensor_content: 'a'", ""),
      Encodings("STRING", 1, "string_val: 'a'", R"(tensor_content: '\1ab')",
                ""),
      Encodings("VARIANT", 1, "variant_val { metadata: 'a' }",
                "variant_val { metadata: 'b' }", ""),
      {"", WithTensor("INT8", 1, ""), WithTensor("UINT8", 1, "")},
      {"", WithTensor("INT8", 1, ""), WithTensor("INT8", 2, "")},

      {"default-attrs", "node" + MatMul(""),
       "node" + MatMul(Flag("transpose_a", "false"))},
      {"default-attrs", InFunction("node_def" + MatMul("")),
       InFunction("node_def" + MatMul(Flag("transpose_a", "false")))},
      {"default-attrs", callee + "node" + MatMul(""),
       callee + "node" + MatMul(Flag("transpose_a", "true"))},
      {"", "node" + MatMul(""), "node" + MatMul(Flag("transpose_a", "true"))},
      {"", "node {}", "node {" + Flag("transpose_a", "false") + "}"},

      {"empty-fields", "", "library {} versions {}"},
      {"empty-fields", WithAttr("tensor {}"),
       WithAttr("tensor { tensor_shape {} }")},
      {"empty-fields", InFunction(""),
       InFunction("arg_attr { key: 0 value {} }")},
      {"empty-fields", "debug_info { frames_by_id { key: 1 value {} } }",
       "debug_info { frames_by_id { key: 1 value { line: 0 } } }"},
      {"", WithAttr(""), WithAttr("shape {}")},
      {"", WithAttr(""), WithAttr("i: 0")},
      {"", WithAttr(""), "node { name: 'n' }"},
      {"", "library { function { signature {} } }",
       "library { function { signature { deprecation {} } } }"},

      {"devices", "node {}", "node { device: '/cpu:0' }"},
      {"internal-attrs", "node {}", "node {" + Flag("_x", "true") + "}"},
      {"internal-attrs", InFunction(""), InFunction(Flag("_x", "true"))},
      {"internal-attrs", InFunction(""),
       InFunction("arg_attr { key: 0 value {" + Flag("_x", "true") + "}}")},
      {"debug-info", "", "debug_info { files: 'a.py' }"},
      {"debug-info", "node {}",
       "node { experimental_debug_info { original_node_names: 'm' } }"},
      {"versions", "version: 1", "versions { producer: 2 }"},
      {"attr:NAME", "node {}", "node {" + Flag("NAME", "true") + "}"},
      {"attr:NAME", WithAttr("func {}"),
       WithAttr("func {" + Flag("NAME", "true") + "}")},

      {"", WithAttr("f: 0"), WithAttr("f: -0.0")},
      {"", WithAttr("list { i: [1, 2] }"), WithAttr("list { i: [2, 1] }")},
      {"", WithAttr("type: 77"), WithAttr("type: 78")},
      {"", WithAttr("shape { dim { name: 'a' } }"),
       WithAttr("shape { dim {} }")},
  };
}

TEST(RulesTest, EachRuleForgivesItsOwnCasesAndNoOthers) {
  for (const auto& [rule, left, right] : Cases()) {
    SCOPED_TRACE(absl::StrCat(left, "\n", right));
    EXPECT_THAT(ParseText(left), EqualsGraph(left));
    EXPECT_THAT(ParseText(left), Not(EqualsGraph(right)));
    bool is_semantic = false;
    for (const CompareRule& each : CompareRules()) {
      // To swap two that are alike but for their names is to rename them.
      if (each.name.ends_with("-names") && rule.ends_with("-order")) continue;
      const CompareOptions only{.ignore = {std::string(each.name)}};
      // One rule for a whole field covers the lesser ones inside it.
      const bool is_covered = rule == "empty-fields" &&
                              each.name == "debug-info" &&
                              left.starts_with("debug_info");
      const bool is_forgiven = each.name == rule || is_covered;
      EXPECT_EQ(CompareText(left, right, only).equal(), is_forgiven)
          << each.name;
      EXPECT_EQ(CompareText(right, left, only).equal(), is_forgiven)
          << each.name;
      is_semantic |= each.name == rule && each.is_semantic;
    }
    EXPECT_EQ(CompareText(left, right, {.semantic = true}).equal(),
              is_semantic);
  }
}

TEST(RulesTest, RulesApplyInsideSavedModels) {
  for (const auto& [rule, left, right] : Cases()) {
    if (rule.empty()) continue;
    const auto wrap = [](std::string_view graph) {
      return ParseText<proto::SavedModel>(
          absl::StrCat("meta_graphs { graph_def {", graph, "}}"));
    };
    EXPECT_THAT(
        wrap(left),
        AllOf(Not(EqualsModel(wrap(right))),
              EqualsModel(wrap(right), {.ignore = {std::string(rule)}})));
  }
}

TEST(RulesTest, AnEmptyFieldThatALoaderActsOnIsNotForgiven) {
  const auto bare_function = [](std::string_view fields) {
    return absl::StrCat("object_graph_def { nodes { bare_concrete_function {",
                        fields, "}}}");
  };
  const std::pair<std::string, std::string> pairs[] = {
      {"", "saver_def {}"},
      {"", "object_graph_def {}"},
      {bare_function(""), bare_function("function_spec {}")}};
  for (const auto& [left, right] : pairs) {
    EXPECT_FALSE(
        CompareText<proto::MetaGraphDef>(left, right, {.semantic = true})
            .equal())
        << right;
  }
}

TEST(RulesTest, DefaultsComeFromGivenOpsBeforeTheStrippedList) {
  const auto ops = [](std::string_view value) {
    return absl::StrCat("op { name: 'MatMul' attr { name: 'transpose_a' ",
                        "default_value { b: ", value, " } } }");
  };
  const auto meta_graph = [&](std::string_view attrs) {
    return ParseText<proto::MetaGraphDef>(
        absl::StrCat("meta_info_def { stripped_op_list {", ops("true"),
                     "}} graph_def { node", MatMul(attrs), "}"));
  };
  EXPECT_THAT(meta_graph(Flag("transpose_a", "true")),
              EqualsModel(meta_graph(""), {.semantic = true}));
  EXPECT_THAT(meta_graph(Flag("transpose_a", "false")),
              EqualsModel(meta_graph(""),
                          {.semantic = true,
                           .ops = ParseText<proto::OpList>(ops("false"))}));
}

TEST(RulesTest, EachModelHasTheDefaultsThatItCarries) {
  const auto ops = [](std::string_view value) {
    return ParseText<proto::OpList>(absl::StrCat(
        "op { name: 'Mine' attr { name: 'a' default_value { b: ", value,
        " } } }"));
  };
  const auto model = [&](std::string_view name, std::string_view attrs,
                         std::string_view fallback) {
    const proto::GraphDef graph = ParseText(
        absl::StrCat("node { name: '", name, "' op: 'Mine' ", attrs, "}"));
    return Model(ModelKind::kGraphDef, Model::FromMessage(graph)->bytes(),
                 {.ops = ops(fallback)});
  };
  const Model stated = model("n", Flag("a", "true"), "true");
  const auto is_equal = [&](const Model& other, const CompareOptions& options) {
    const bool equal = Compare(stated, other, options).value().equal();
    EXPECT_EQ(Compare(other, stated, options).value().equal(), equal);
    return equal;
  };
  EXPECT_TRUE(is_equal(model("n", "", "true"), {.semantic = true}));
  EXPECT_FALSE(is_equal(model("n", "", "false"), {.semantic = true}));
  EXPECT_TRUE(is_equal(model("n", "", "true"),
                       {.semantic = true, .ops = ops("false")}));
  EXPECT_TRUE(is_equal(model("m", "", "true"),
                       {.semantic = true, .ignore = {"node-names"}}));
}

TEST(RulesTest, FloatsCompareByTheirBits) {
  const proto::GraphDef nan = ParseText(WithAttr("f: nan"));
  EXPECT_TRUE(Compare(nan, nan)->equal());
  EXPECT_THAT(Lines(CompareText(WithAttr("f: nan"), WithAttr("f: -nan"))),
              ElementsAre("node 'n': attr['a'].f: nan(0x7fc00000) -> "
                          "nan(0xffc00000)"));
}

TEST(RulesTest, UnknownFieldsCountButNotTheirOrderAmongNumbers) {
  const auto model = [](std::string_view bytes) {
    return Model(ModelKind::kGraphDef, absl::Cord(bytes));
  };
  // The tags 'x' and 'p' are those of the varint fields 15 and 14.
  EXPECT_THAT(model("x1p2"), EqualsModel(model("p2x1")));
  EXPECT_THAT(model("x1x2"), Not(EqualsModel(model("x2x1"))));
  EXPECT_THAT(Lines(*Compare(model("x1"), model("x2"), {.semantic = true})),
              ElementsAre("<unknown field 15>: 49 -> 50"));
  EXPECT_THAT(model("x1"),
              EqualsModel(Model(), {.ignore = {"unknown-fields"}}));
}

TEST(RulesTest, AnUnknownRuleIsRefusedEvenForIdenticalModels) {
  EXPECT_THAT(
      Compare(Model(), Model(), {.ignore = {"device"}}).status().message(),
      HasSubstr("error: no rule is named 'device'; the rules are node-order"));
}

TEST(RulesTest, TheManualListsEveryRule) {
  std::stringstream manual;
  manual << std::ifstream("docs/diff.md").rdbuf();
  for (const CompareRule& rule : CompareRules()) {
    EXPECT_THAT(manual.str(),
                HasSubstr(absl::StrCat("| `", rule.name, "` | ",
                                       rule.is_semantic ? "yes" : "no", " | ",
                                       rule.summary)));
  }
}

}  // namespace
}  // namespace graphlift
