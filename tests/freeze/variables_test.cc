// What becomes of variables, tables and the init op.

#include <string>
#include <string_view>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "proto/ops/conventions.h"
#include "tests/freeze/helpers.h"

namespace graphlift {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;
using ::testing::UnorderedElementsAre;

Frozen FreezeY(const std::string& graph, ModelKind kind = ModelKind::kGraphDef,
               std::string_view around = "") {
  return FreezeText(
      graph,
      {.entry = {.outputs = {"y"}},
       .checkpoint = NewCheckpoint({{"v", {1, 2}}, {"k", {3, 4}}}),
       .kind = kind},
      around);
}

std::string Read(std::string_view name, const std::string& handle) {
  return NodeText(name, "ReadVariableOp", {handle}, TypeAttr("dtype"));
}

std::string Strings(std::string_view name, std::string_view values,
                    int size = 1) {
  return NodeText(
      name, "Const", {},
      TypeAttr("dtype", "STRING") +
          Attr("value",
               absl::StrCat(
                   "tensor { dtype: DT_STRING tensor_shape { dim { size: ",
                   size, " } } string_val: [", values, "] }")));
}

std::vector<float> FloatsOf(const proto::AttrValue& value) {
  const std::string& bytes = value.tensor().tensor_content();
  std::vector<float> floats(bytes.size() / sizeof(float));
  bytes.copy(reinterpret_cast<char*>(floats.data()), bytes.size());
  return floats;
}

constexpr char kMainOp[] =
    "collection_def { key: 'saved_model_main_op' value { node_list { value: "
    "'init' } } }";

TEST(FreezeVariables, TakesTheKeyFromTheRestoreOp) {
  const Frozen frozen = FreezeY(
      Variable("v") + Read("y", "v") + Strings("keys", "'k'") +
      Strings("slices", "''") +
      NodeText("load", "RestoreV2", {"slices", "keys", "slices"},
               Attr("dtypes", "list { type: DT_FLOAT }")) +
      NodeText("set", "AssignVariableOp", {"v", "load"}, TypeAttr("dtype")));
  EXPECT_THAT(frozen.lines(), ElementsAre("v = Const()", "y = Identity(v)"));
  EXPECT_THAT(FloatsOf(frozen.attr("v", "value")), ElementsAre(3, 4));
  EXPECT_THAT(frozen.warnings, IsEmpty());
}

TEST(FreezeVariables, AnAnonymousVariableOfAFunctionIsNotTheGraphs) {
  const std::string attrs =
      TypeAttr("dtype") + Attr("shape", "shape { dim { size: 2 } }") +
      Attr("shared_name", absl::StrCat("s: '", kAnonymousName, "'"));
  const std::string graph = absl::StrCat(
      NodeText("v", "VarHandleOp", {}, attrs), NodeText("y", "F"),
      "library { function { signature { name: 'F' is_stateful: true "
      "output_arg { name: 'r' type: DT_FLOAT } } node_def {",
      Fields("own", "VarHandleOp", {}, attrs), "} node_def {",
      Fields("read", "ReadVariableOp", {"own:resource:0"}, TypeAttr("dtype")),
      "} ret { key: 'r' value: 'read:value:0' } } }");
  EXPECT_THAT(FreezeY(graph).error,
              HasSubstr("node 'own': no checkpoint can give this variable"));
}

TEST(FreezeVariables, OnlyANeededKeyMustBeThere) {
  const std::string graph = Variable("v") + Variable("absent");
  EXPECT_THAT(FloatsOf(FreezeY(graph + Read("y", "v")).attr("v", "value")),
              ElementsAre(1, 2));
  EXPECT_THAT(FreezeY(graph + Read("y", "absent")).error,
              HasSubstr("variable 'absent'"));
  EXPECT_THAT(
      FreezeText(graph + Read("y", "v"), {.entry = {.outputs = {"y"}}}).error,
      HasSubstr("name one with the option `checkpoint`"));
}

TEST(FreezeVariables, ReadersTakeTheValue) {
  const Frozen frozen =
      FreezeY(Variable("v") +
              NodeText("i", "Placeholder", {}, TypeAttr("dtype", "INT64")) +
              NodeText("rows", "ResourceGather", {"v", "i"},
                       TypeAttr("dtype") + TypeAttr("Tindices", "INT64")) +
              NodeText("some", "ResourceGatherNd", {"v", "i"},
                       TypeAttr("dtype") + TypeAttr("Tindices", "INT64")) +
              NodeText("shape", "VariableShape", {"v"}) +
              NodeText("ready", "VarIsInitializedOp", {"v"}) +
              NodeText("y", "Use", {"rows", "some", "shape", "ready"}));
  EXPECT_THAT(
      frozen.lines(),
      IsSupersetOf({"rows = GatherV2(v, i, rows/axis)", "some = GatherNd(v, i)",
                    "shape = Const()", "ready = Const()"}));
  EXPECT_EQ(frozen.attr("rows", "Tindices").type(), proto::DT_INT64);
  EXPECT_THAT(frozen.attr("ready", "value").tensor().bool_val(),
              ElementsAre(true));
}

TEST(FreezeVariables, DataflowOpsPassOnTheValue) {
  const std::string resource = TypeAttr("T", "RESOURCE");
  const Frozen frozen =
      FreezeY(Variable("v") + Variable("k", "VariableV2") + Placeholder("p") +
              NodeText("enter", "Enter", {"v"}, resource) +
              NodeText("branch", "Switch", {"enter", "p"}, resource) +
              NodeText("i", "Placeholder", {}, TypeAttr("dtype", "INT32")) +
              NodeText("rows", "ResourceGather", {"branch:1", "i"},
                       TypeAttr("dtype") + TypeAttr("Tindices", "INT32")) +
              NodeText("ref", "RefSwitch", {"k", "p"}, TypeAttr("T")) +
              NodeText("y", "Add", {"rows", "ref"}, TypeAttr("T")));
  EXPECT_THAT(frozen.lines(), IsSupersetOf({"ref = Switch(k, p)",
                                            "rows/axis = Const(^branch)"}));
  EXPECT_EQ(frozen.attr("enter", "T").type(), proto::DT_FLOAT);
  EXPECT_EQ(frozen.attr("branch", "T").type(), proto::DT_FLOAT);
}

// A loop over (x, handle) whose body does `op` with both.
std::string Loop(std::string_view op, std::string_view attrs) {
  const std::string arguments =
      "input_arg { name: 'x' type: DT_FLOAT } input_arg { name: 'h' type: "
      "DT_RESOURCE } ";
  return absl::StrCat(
      Variable("v"), Placeholder("x"),
      NodeText("y", "While", {"x", "v"},
               Attr("T", "list { type: [DT_FLOAT, DT_RESOURCE] }") +
                   Attr("cond", "func { name: 'c' }") +
                   Attr("body", "func { name: 'b' }") +
                   Attr("output_shapes", "list { shape {} shape {} }")),
      "library { function { signature { name: 'c' ", arguments,
      "output_arg { name: 'o' type: DT_FLOAT } } ret { key: 'o' value: 'x' } }",
      "function { signature { name: 'b' ", arguments,
      "output_arg { name: 'o' type: DT_FLOAT } output_arg { name: 'p' type: "
      "DT_RESOURCE } }",
      "node_def {",
      Fields("use", op,
             op == "ReadVariableOp" ? std::vector<std::string>{"h"}
                                    : std::vector<std::string>{"h", "x"},
             attrs),
      "} ret { key: 'o' value: '", op == "ReadVariableOp" ? "use:value:0" : "x",
      "' } ret { key: 'p' value: 'h' } } }");
}

TEST(FreezeVariables, ALoopCarriesTheValue) {
  const Frozen frozen = FreezeY(Loop("ReadVariableOp", TypeAttr("dtype")));
  EXPECT_THAT(frozen.attr("y", "T").list().type(),
              ElementsAre(proto::DT_FLOAT, proto::DT_FLOAT));
  EXPECT_EQ(frozen.attr("y", "output_shapes").list().shape(1).dim(0).size(), 2);
  const auto& functions = frozen.meta_graph.graph_def().library().function();
  ASSERT_EQ(functions.size(), 2);
  const proto::FunctionDef& body = functions[1];
  EXPECT_EQ(body.signature().name(), frozen.attr("y", "body").func().name());
  EXPECT_EQ(body.signature().input_arg(1).type(), proto::DT_FLOAT);
  EXPECT_EQ(body.signature().output_arg(1).type(), proto::DT_FLOAT);
  EXPECT_THAT(Frozen::Lines(body.node_def()), ElementsAre("use = Identity(h)"));
}

TEST(FreezeVariables, ALoopWithoutABodyIsRefused) {
  EXPECT_THAT(FreezeY(Edited(Loop("ReadVariableOp", TypeAttr("dtype")),
                             "key: 'body'", "key: 'other'"))
                  .error,
              HasSubstr("node 'y': it names no function as its body"));
}

TEST(FreezeVariables, AWrittenVariableIsRefusedByName) {
  EXPECT_THAT(
      FreezeY(Loop("AssignAddVariableOp", TypeAttr("dtype"))).error,
      HasSubstr("function 'b': node 'use': the variable 'v' cannot become a "
                "constant, since the op 'AssignAddVariableOp' writes it"));
  EXPECT_THAT(
      FreezeY(Variable("v", "VariableV2") + Placeholder("x") +
              NodeText("ref", "RefIdentity", {"v"}, TypeAttr("T")) +
              NodeText("y", "ScatterAdd", {"ref", "x", "x"}, TypeAttr("T")))
          .error,
      HasSubstr("node 'y': the variable 'v' cannot"));
  EXPECT_THAT(FreezeY(Variable("v") + NodeText("y", "Custom", {"v"})).error,
              HasSubstr("'Custom' needs the variable itself"));
}

TEST(FreezeVariables, AnOutputThatANodeLacksIsRefused) {
  EXPECT_THAT(FreezeY(Variable("v") + Read("y", "v:1")).error,
              HasSubstr("node 'v': it has no output 1"));
  const auto error_of = [](std::string_view op, const std::string& input) {
    return FreezeY(Variable("v") + NodeText("n", op, {"v"}) +
                   NodeText("y", "Use", {input}))
        .error;
  };
  EXPECT_THAT(error_of("VarIsInitializedOp", "n:1"),
              HasSubstr("node 'n': it has no output 1"));
  EXPECT_THAT(error_of("DisableCopyOnRead", "n"),
              HasSubstr("node 'n': it has no output 0"));
}

TEST(FreezeVariables, TheInitOpBeatsTheCheckpoint) {
  const std::string graph =
      Variable("v") + Read("y", "v") +
      NodeText("init", "AssignVariableOp", {"v", "first"}, TypeAttr("dtype"));
  const Frozen frozen =
      FreezeY(graph + NodeText("first", "Const", {},
                               TypeAttr("dtype") +
                                   Attr("value", "tensor { dtype: DT_FLOAT }")),
              ModelKind::kGraphDef, kMainOp);
  EXPECT_THAT(frozen.lines(),
              UnorderedElementsAre("first = Const()", "v = Identity(first)",
                                   "y = Identity(v)"));
  const auto with_random = [&](std::string_view seed) {
    return FreezeY(graph + NodeText("first", "RandomUniform", {},
                                    TypeAttr("dtype") + Attr("seed", seed)),
                   ModelKind::kGraphDef, kMainOp);
  };
  EXPECT_THAT(with_random("i: 1").error,
              HasSubstr("the variable 'v' cannot become a constant, since the "
                        "init op sets it"));
  // Without a seed, no value is the right one.
  const Frozen unseeded = with_random("i: 0");
  EXPECT_THAT(FloatsOf(unseeded.attr("v", "value")), ElementsAre(1, 2));
  EXPECT_THAT(unseeded.warnings, ElementsAre(HasSubstr("new random values")));
}

std::string Lookup() {
  return Placeholder("x") + NodeText("table", "MutableHashTableV2") +
         NodeText("y", "LookupTableFindV2", {"table", "x", "x"},
                  TypeAttr("Tout"));
}

TEST(FreezeTables, AFolderKeepsTheInitializerAndABareGraphWarns) {
  const std::string graph =
      Edited(Lookup(), "MutableHash", "Hash") + Strings("words", "'a'") +
      NodeText("fill", "InitializeTableV2", {"table", "words", "words"});
  const Frozen folder = FreezeY(graph, ModelKind::kSavedModel);
  EXPECT_THAT(folder.warnings, IsEmpty());
  EXPECT_THAT(folder.meta_graph.collection_def()
                  .at("saved_model_main_op")
                  .node_list()
                  .value(),
              ElementsAre("fill"));
  const Frozen bare = FreezeY(graph);
  EXPECT_EQ(bare.lines().size(), 3);
  EXPECT_THAT(
      bare.warnings,
      ElementsAre(HasSubstr(
          "the initializer 'fill' is dropped, so nothing fills 'table'")));
}

TEST(FreezeTables, AnInitializerThatIsAGuessDoesNotRun) {
  const std::string fixed = Edited(Lookup(), "MutableHash", "Hash");
  const auto fill = [](const char* name, const char* op, const char* from) {
    return NodeText(name, op, {"table", from, from});
  };
  for (const std::string& graph :
       {Lookup() + fill("a", "LookupTableInsertV2", "words"),
        fixed + fill("a", "InitializeTableV2", "x"),
        fixed + fill("a", "InitializeTableV2", "words") +
            fill("b", "InitializeTableV2", "words")}) {
    const Frozen frozen =
        FreezeY(graph + Strings("words", "'a'"), ModelKind::kSavedModel);
    EXPECT_EQ(frozen.lines().size(), 3);
    EXPECT_THAT(frozen.warnings,
                ElementsAre(HasSubstr("so nothing fills 'table'")));
  }
}

std::string Restore(std::string_view op) {
  return Strings("keys", "'k', 'v'", 2) + Strings("slices", "'', ''", 2) +
         NodeText("load", "RestoreV2", {"keys", "keys", "slices"},
                  Attr("dtypes", "list { type: [DT_FLOAT, DT_FLOAT] }")) +
         NodeText("restore", op, {"table", "load", "load:1"});
}

constexpr char kSaver[] = "saver_def { restore_op_name: 'restore' }";

TEST(FreezeTables, ARestoredTableIsFilledFromConstants) {
  const Frozen frozen = FreezeY(Lookup() + Restore("LookupTableImportV2"),
                                ModelKind::kSavedModel, kSaver);
  EXPECT_THAT(frozen.lines(),
              Contains("table/import = LookupTableImportV2(table, table/keys, "
                       "table/values)"));
  EXPECT_THAT(FloatsOf(frozen.attr("table/keys", "value")), ElementsAre(3, 4));
  EXPECT_THAT(frozen.meta_graph.collection_def()
                  .at("saved_model_main_op")
                  .node_list()
                  .value(),
              ElementsAre("table/import"));
  EXPECT_FALSE(frozen.meta_graph.has_saver_def());
}

TEST(FreezeTables, TheKeysOfADenseTableHaveNoStaticShape) {
  const Frozen frozen =
      FreezeY(Edited(Lookup(), "MutableHash", "MutableDenseHash") +
                  Restore("LookupTableImportV2"),
              ModelKind::kSavedModel, kSaver);
  EXPECT_THAT(frozen.lines(),
              Contains(HasSubstr("(table, table/keys/unshaped, ")));
  EXPECT_TRUE(
      frozen.attr("table/keys/unshaped", "shape").shape().unknown_rank());
}

TEST(FreezeTables, ACallMayGiveTheRestoredTable) {
  const Frozen frozen =
      FreezeY(Edited(Lookup(), "MutableHashTableV2", "make") +
                  Restore("LookupTableImportV2") + R"(library { function {
            signature { name: "make" output_arg { name: "t" type: DT_RESOURCE } }
            node_def { name: "inner" op: "MutableHashTableV2" }
            ret { key: "t" value: "inner:table_handle:0" } } })",
              ModelKind::kSavedModel, kSaver);
  EXPECT_THAT(frozen.lines(),
              Contains(HasSubstr("table/import = LookupTableImportV2(")));
}

TEST(FreezeVariables, TheInitOpReadsWhatTheSaverWouldHaveRestored) {
  const Frozen frozen =
      FreezeY(Placeholder("y") + Variable("table") +
                  Edited(Restore("AssignVariableOp"), "input: 'load:1' ", "") +
                  Read("old", "table") +
                  NodeText("init", "AssignVariableOp", {"table", "old"},
                           TypeAttr("dtype")),
              ModelKind::kSavedModel, absl::StrCat(kSaver, kMainOp));
  EXPECT_THAT(
      frozen.lines(),
      IsSupersetOf({"table/restore = AssignVariableOp(table, table/stored)",
                    "old = ReadVariableOp(table, ^table/restore)"}));
  EXPECT_THAT(FloatsOf(frozen.attr("table/stored", "value")),
              ElementsAre(3, 4));
}

TEST(FreezeVariables, AnUnknownOpMayWriteARef) {
  const auto with = [](std::string_view op) {
    return FreezeY(Variable("v", "VariableV2") + NodeText("y", op, {"v"}));
  };
  EXPECT_THAT(with("MyAssignAdd").error, HasSubstr("writes it"));
  EXPECT_THAT(with("Mine").warnings,
              Contains(HasSubstr("is taken to only read the variable 'v'")));
}

TEST(FreezeTables, OtherRestoredStateIsRefused) {
  EXPECT_THAT(FreezeY(Lookup() + Restore("DeserializeForest"),
                      ModelKind::kSavedModel, kSaver)
                  .error,
              HasSubstr("node 'table': the saver restores its state"));
}

}  // namespace
}  // namespace graphlift
