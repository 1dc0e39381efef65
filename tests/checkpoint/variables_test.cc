#include "proto/checkpoint/variables.h"

#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "graphlift/model_file.h"
#include "gtest/gtest.h"
#include "proto/checkpoint/checkpoint_files.h"
#include "tests/checkpoint/fixture.h"
#include "tests/support/parse_text.h"

namespace graphlift {
namespace {

using ::testing::HasSubstr;

using VariablesTest = CheckpointTest;

// "name=key[slice] ...", or else the error.
std::string Keys(const absl::StatusOr<GraphVariables>& found) {
  if (!found.ok()) return ErrorOf(found);
  std::vector<std::string> words;
  for (const VariableNode& variable : found->variables) {
    std::string& word = words.emplace_back(variable.name);
    for (const RestoreSource& source : variable.sources) {
      absl::StrAppend(&word, "=", source.key);
      if (!source.slice.empty()) absl::StrAppend(&word, "[", source.slice, "]");
    }
  }
  return absl::StrJoin(words, " ");
}

// Both ways to ask must agree.
std::string Keys(const std::string& graph, const std::string& restore_op = "") {
  proto::MetaGraphDef meta;
  // Merging lets each function come in a `library` of its own.
  EXPECT_TRUE(google::protobuf::TextFormat::MergeFromString(
      graph, meta.mutable_graph_def()));
  if (!restore_op.empty()) {
    meta.mutable_saver_def()->set_restore_op_name(restore_op);
  }
  const auto found = FindVariables(
      meta.graph_def(), meta.has_saver_def() ? &meta.saver_def() : nullptr);
  const auto of_model = FindVariables(*Model::FromMessage(meta));
  EXPECT_EQ(of_model.ok(), found.ok());
  if (of_model.ok()) EXPECT_EQ(Keys(of_model->at(0)), Keys(found));
  return Keys(found);
}

// `inputs` are quoted and have commas between them.
std::string Node(std::string_view name, std::string_view op,
                 std::string_view inputs = "", std::string_view rest = "") {
  return absl::Substitute("node { name: '$0' op: '$1' input: [$2] $3 }\n", name,
                          op, inputs, rest);
}

std::string Strings(std::string_view name, std::string_view values, int count) {
  return Node(name, "Const", "",
              absl::Substitute(R"(
      attr { key: 'dtype' value { type: DT_STRING } }
      attr { key: 'value' value { tensor { dtype: DT_STRING string_val: [$0]
          tensor_shape { dim { size: $1 } } } } })",
                               values, count));
}

std::string Handle(std::string_view name, std::string_view shared_name,
                   std::string_view container = "") {
  return Node(name, "VarHandleOp", "",
              absl::Substitute(R"(
      attr { key: 'shared_name' value { s: '$0' } }
      attr { key: 'container' value { s: '$1' } })",
                               shared_name, container));
}

// Takes "a" and "b", and returns `result` as "y".
std::string Function(std::string_view name, const std::string& nodes,
                     std::string_view result = "a") {
  return absl::Substitute(
      R"(library { function { signature { name: '$0' input_arg { name: 'a' }
          input_arg { name: 'b' } output_arg { name: 'y' } }
          $1 ret { key: 'y' value: '$2' } } })",
      name, absl::StrReplaceAll(nodes, {{"node {", "node_def {"}}), result);
}

// A variable "v", and a node "load" that restores "k0" and "k1".
std::string Start() {
  return Node("v", "VariableV2") + Node("file", "Placeholder") +
         Strings("keys", "'k0', 'k1'", 2) + Strings("slices", "", 2) +
         Node("load", "RestoreV2", "'file', 'keys', 'slices'");
}

TEST_F(VariablesTest, TracesATrainingFolder) {
  const Model model = ReadModel("training/model-7.meta").value();
  const GraphVariables found = FindVariables(model).value().at(0);
  EXPECT_EQ(Keys(found),
            "bias=b weight/part_0=weight[4 0,2] weight/part_1=weight[4 2,2] "
            "unsaved");
  EXPECT_FALSE(found.keys_are_names);
  EXPECT_EQ(Keys(FindVariables(model.ToMetaGraphDef()->graph_def(), nullptr)),
            Keys(found));
  const auto checkpoint = Checkpoint::Open(*CheckpointPrefixOf(model.source()));
  EXPECT_EQ(Show(ReadVariable(*checkpoint, found.variables[2])),
            "DT_INT32[2] 5 6");
  EXPECT_EQ(Show(ReadVariable(*checkpoint, found.variables[3])),
            "training/model-7.index: error: variable 'unsaved': the graph does "
            "not restore it from a checkpoint");
}

TEST_F(VariablesTest, TracesASavedModelAndItsTable) {
  const Model model = ReadModel("saved_model").value();
  const GraphVariables found = FindVariables(model).value().at(0);
  ASSERT_EQ(Keys(found), "dense/kernel=kernel/.ATTRIBUTES/VARIABLE_VALUE");
  ASSERT_EQ(found.tables.size(), 1);
  EXPECT_EQ(found.tables[0].name, "MutableHashTable");
  EXPECT_EQ(found.tables[0].keys.key, "table/.ATTRIBUTES/table-keys");
  EXPECT_EQ(found.tables[0].values.key, "table/.ATTRIBUTES/table-values");
  const auto checkpoint = Checkpoint::Open(*CheckpointPrefixOf(model.source()));
  EXPECT_EQ(Show(ReadVariable(*checkpoint, found.variables[0])),
            "DT_INT32[2] 7 8");
}

TEST_F(VariablesTest, AValueMustFitItsVariable) {
  const Checkpoint checkpoint = Checkpoint::Open("training/model-7").value();
  const auto show = [&](proto::DataType dtype, std::string_view shape,
                        const std::vector<RestoreSource>& sources) {
    return Show(ReadVariable(
        checkpoint, {.name = "v",
                     .dtype = dtype,
                     .shape = ParseText<proto::TensorShapeProto>(shape),
                     .sources = sources}));
  };
  const std::string_view column = "dim { size: 2 } dim { size: 1 }";
  EXPECT_EQ(show(proto::DT_INT32, "dim { size: -1 }", {{"b"}}),
            "DT_INT32[2] 1 2");
  EXPECT_EQ(show(proto::DT_INT32, column, {{.key = "b", .is_reshaped = true}}),
            "DT_INT32[2,1] 1 2");
  EXPECT_THAT(show(proto::DT_INT32, column, {{"b"}}),
              HasSubstr("variable 'v': key 'b': the checkpoint has DT_INT32 "
                        "[2], but the variable is DT_INT32 [2,1]"));
  EXPECT_THAT(show(proto::DT_FLOAT, "unknown_rank: true", {{"b"}}),
              HasSubstr("the variable is DT_FLOAT"));
  EXPECT_THAT(show(proto::DT_INT32, "dim { size: 2 }", {{"b"}, {"c"}}),
              HasSubstr("both from 'b' and from 'c'"));
}

TEST_F(VariablesTest, TheSaverChoosesAmongRestoreOps) {
  const std::string graph = Start() + Node("set0", "Assign", "'v', 'load'") +
                            Node("set1", "Assign", "'v', 'load:1'") +
                            Node("again", "Assign", "'v', 'load:0'") +
                            Node("all", "NoOp", "'^set1'");
  EXPECT_EQ(Keys(graph, "all"), "v=k1");
  EXPECT_EQ(Keys(graph, "file"), "v");
  EXPECT_EQ(Keys(graph), "v=k0=k1");
  EXPECT_EQ(Keys(graph, "gone"), "v=k0=k1");
}

TEST_F(VariablesTest, NamesAreKeysOnlyWithoutARestoreOp) {
  EXPECT_EQ(Keys(Start() + Node("set", "Assign", "'v', 'file'")), "v=v");
  EXPECT_EQ(
      Keys(Start() + Node("other", "RestoreV2", "'file', 'file', 'file'") +
           Node("set", "Assign", "'v', 'other'")),
      "v");
  EXPECT_EQ(Keys(Start() + Node("set", "Assign", "'v', 'load:2'")), "v");
}

TEST_F(VariablesTest, TracesOldRestoreOpsAndAReshape) {
  const std::string start = Start() + Strings("part", "'4 0,2'", 1) +
                            Node("set", "Assign", "'v', 'old'");
  EXPECT_EQ(Keys(start + Node("old", "Restore", "'file', 'keys'")), "v=k0");
  EXPECT_EQ(Keys(start + Node("old", "RestoreSlice", "'file', 'keys', 'part'")),
            "v=k0[4 0,2]");
  const auto reshaped = FindVariables(
      ParseText(start + Node("old", "Reshape", "'load:1', 'file'")), nullptr);
  ASSERT_EQ(Keys(reshaped), "v=k1");
  EXPECT_TRUE(reshaped->variables[0].sources[0].is_reshaped);
}

TEST_F(VariablesTest, HandlesWithOneSharedNameAreOneVariable) {
  const std::string handles = Handle("a", "w") + Handle("b", "w") +
                              Handle("c", "w", "other") + Handle("d", "");
  EXPECT_EQ(Keys(handles), "a=a b=a c=c d=d");
  EXPECT_EQ(
      Keys(handles + Start() + Node("set", "AssignVariableOp", "'b', 'load'")),
      "a=k0 b=k0 c d v");
}

TEST_F(VariablesTest, BindsArgumentsAndResultsForEachCall) {
  EXPECT_EQ(
      Keys(Start() + Handle("w", "w") +
           Function("pick", Node("n", "IdentityN", "'a', 'b'"), "n:output:1") +
           Function("set", Node("p", "pick", "'a', 'b'") +
                               Node("s", "Assign", "'a', 'p:y:0'")) +
           Node("one", "set", "'v', 'load:1'") +
           Node("two", "StatefulPartitionedCall", "'w', 'load'",
                "attr { key: 'f' value { func { name: 'set' } } }")),
      "v=k1 w=k0");
}

TEST_F(VariablesTest, EndsCyclesAndRecursion) {
  EXPECT_EQ(
      Keys(Start() + Node("x", "Identity", "'x'") +
           Node("bad", "Assign", "'x', 'load'") + Node("short", "Assign") +
           Function("f", Node("self", "f", "'a', 'b'") +
                             Node("s", "Assign", "'a', 'b'")) +
           Node("call", "f", "'v', 'load:1'")),
      "v=k1");
}

TEST_F(VariablesTest, ManyAssignmentsShareALongChain) {
  constexpr int kLength = 20'000;
  proto::GraphDef graph = ParseText(Start() + Node("0", "Identity", "'load'"));
  for (int i = 1; i <= kLength; ++i) {
    proto::NodeDef& link = *graph.add_node();
    link.set_name(absl::StrCat(i));
    link.set_op("Identity");
    link.add_input(absl::StrCat(i - 1));
    proto::NodeDef& set = *graph.add_node();
    set.set_op("Assign");
    set.add_input("v");
    set.add_input(absl::StrCat(kLength));
  }
  EXPECT_EQ(Keys(FindVariables(graph, nullptr)), "v=k0");
}

TEST_F(VariablesTest, CallsThatMultiplyMatterOnlyIfTheyAssign) {
  std::string graph = Start() + Node("set", "Assign", "'v', 'load'") +
                      Node("call", "f40", "'v', 'load'");
  for (int i = 1; i <= 40; ++i) {
    const std::string inner = absl::StrCat("f", i - 1);
    graph += Function(absl::StrCat("f", i), Node("p", inner, "'a', 'b'") +
                                                Node("q", inner, "'a', 'b'"));
  }
  EXPECT_EQ(Keys(graph + Function("f0", "")), "v=k0");
  EXPECT_THAT(Keys(graph + Function("f0", Node("s", "Assign", "'a', 'b'"))),
              HasSubstr("which is the limit"));
}

}  // namespace
}  // namespace graphlift
