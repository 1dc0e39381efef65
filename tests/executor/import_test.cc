#include <string>
#include <string_view>
#include <vector>

#include "graphlift/matchers.h"
#include "tests/executor/helpers.h"

namespace graphlift::executor_test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr char kFloat[] = R"(attr { key: "T" value { type: DT_FLOAT } })";

// A node as a text proto. `more` is its attributes, by default a float `T`.
std::string Node(std::string_view name, std::string_view op,
                 const std::vector<std::string>& inputs,
                 std::string_view more = kFloat,
                 std::string_view field = "node") {
  std::string text =
      absl::StrCat(field, " { name: '", name, "' op: '", op, "' ");
  for (const std::string& input : inputs)
    absl::StrAppend(&text, "input: '", input, "' ");
  return absl::StrCat(text, more, " }\n");
}

std::string With(std::string_view key, std::string_view value) {
  return absl::StrCat("attr { key: '", key, "' value { ", value, " } }");
}

std::string Input(std::string_view name, std::string_view type = "DT_FLOAT") {
  return Node(name, "Placeholder", {},
              With("dtype", absl::StrCat("type: ", type)));
}

std::string Negate(std::string_view name, std::string_view more = "") {
  return absl::StrCat("function { signature { name: '", name,
                      "' input_arg { name: 'a' type: DT_FLOAT }"
                      " output_arg { name: 'b' type: DT_FLOAT } }",
                      Node("n", "Neg", {"a"}, kFloat, "node_def"),
                      "ret { key: 'b' value: 'n:y:0' }", more, "}");
}

// y and z come from x, and `done` follows z. It is out of order on purpose.
const std::string& Chain() {
  static std::string text =
      Node("z", "Neg", {"y"}) + Input("x") + Node("y", "Abs", {"x"}) +
      Node("done", "NoOp", {"^z", "^x"}, "") + Input("unused");
  return text;
}

TEST(ExecutorImport, WrapsNodesInIslandsInOrderOfUse) {
  EXPECT_EQ(
      ImportText(Node("y", "Abs", {"x", "^x"},
                      absl::StrCat(kFloat, "device: '/cpu:0'")) +
                 Input("x") + "versions { producer: 30 bad_consumers: 7 }")
          .text,
      R"(module attributes {graphlift.format = 1 : i64, tf.versions = {bad_consumers = [7 : i32], min_consumer = 0 : i32, producer = 30 : i32}} {
  func.func @main() {
    tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.Placeholder"() {device = "", shape = #tf_type.shape<*>} : () -> tensor<*xf32> loc(fused["Placeholder:", "x"])
      %outputs_0, %control_1 = tf_executor.island(%control) wraps "tf.Abs"(%outputs) {device = "/cpu:0"} : (tensor<*xf32>) -> tensor<*xf32> loc(fused["Abs:", "y"])
      tf_executor.fetch loc(unknown)
    } loc(unknown)
    return loc(unknown)
  } loc(unknown)
} loc(unknown)
)");
}

std::string Loop(std::string_view prefix, const std::string& start) {
  const auto op = [&](std::string_view name) {
    return absl::StrCat(prefix, name);
  };
  return start + Input("p", "DT_BOOL") +
         Node("trigger", "ControlTrigger", {"^p"}, "") +
         Node("enter", op("Enter"), {"x", "^trigger"},
              kFloat + With("frame_name", "s: 'w'") +
                  With("is_constant", "b: true") +
                  With("parallel_iterations", "i: 3")) +
         Node("merge", op("Merge"), {"enter", "next", "^p"},
              kFloat + With("N", "i: 2")) +
         Node("cond", "LoopCond", {"p", "^merge"}, "") +
         Node("switch", op("Switch"), {"merge", "cond", "^p"}) +
         Node("next", op("NextIteration"), {"switch:1", "^cond"}) +
         Node("exit", op("Exit"), {"switch", "^next"}) +
         "versions { producer: 30 }";
}

void ExpectSurvives(const std::string& graph) {
  const Outcome imported = ImportText(graph);
  ASSERT_EQ(imported.error, "");
  EXPECT_THAT(Exported(imported.text),
              EqualsGraph(graph, {.semantic = true,
                                  .ignore = {"attr:_output_shapes"}}));
}

TEST(ExecutorImport, SplitsNextIteration) {
  const std::string graph = Loop("", Input("x"));
  EXPECT_THAT(
      ImportText(graph).text,
      AllOf(HasSubstr("tf_executor.NextIteration.Source : tensor<*xf32>"),
            HasSubstr("tf_executor.NextIteration.Sink ["),
            HasSubstr(R"(frame "w" parallel_iterations 3 constant :)")));
  ExpectSurvives(graph);
}

TEST(ExecutorImport, SpellsRefOpsInTypes) {
  const std::string graph = Loop(
      "Ref", Node("x", "VariableV2", {},
                  With("dtype", "type: DT_FLOAT") + With("shape", "shape {}")));
  EXPECT_THAT(ImportText(graph).text,
              AllOf(HasSubstr("Source : tensor<*x!tf_type.f32ref>"),
                    Not(HasSubstr("tf_executor.Ref"))));
  ExpectSurvives(graph);
}

TEST(ExecutorImport, HidesRefsFromOpsThatTensorFlowWouldRefuse) {
  const std::string graph =
      Node("v", "VariableV2", {},
           With("dtype", "type: DT_FLOAT") + With("shape", "shape {}")) +
      Node("root", "Sqrt", {"v"});
  EXPECT_THAT(ImportText(graph).text,
              HasSubstr("(tensor<f32>) -> tensor<*xf32>"));
  ExpectSurvives(graph);
}

TEST(ExecutorImport, UsesTheGenericFormWhereTheShortOneWouldLie) {
  const std::string graph = Input("x") + Input("i", "DT_INT32") +
                            Node("s", "_SwitchN", {"x", "i", "^x"},
                                 kFloat + With("num_outs", "i: 3"));
  EXPECT_THAT(ImportText(graph).text, HasSubstr(R"("tf_executor._SwitchN"()"));
  ExpectSurvives(graph);
}

TEST(ExecutorImport, MovesAttributesIntoTypes) {
  const std::string shape = "shape { dim { size: 2 } dim { size: -1 } }";
  const std::string graph =
      Node("v", "VarHandleOp", {},
           With("dtype", "type: DT_INT64") + With("shape", shape)) +
      Node("next", "IteratorGetNext", {"v"},
           With("output_types", "list { type: [DT_FLOAT, DT_BOOL] }") +
               With("output_shapes", "list { " + shape + " shape {} }")) +
      Input("i", "DT_INT32") +
      Node("list", "TensorListReserve", {"i", "i"},
           With("element_dtype", "type: DT_HALF") +
               With("shape_type", "type: DT_INT32"));
  EXPECT_THAT(ImportText(graph).text,
              AllOf(HasSubstr("-> tensor<!tf_type.resource<tensor<2x?xi64>>>"),
                    HasSubstr("-> (tensor<2x?xf32>, tensor<i1>)"),
                    HasSubstr("-> tensor<!tf_type.variant<tensor<*xf16>>>"),
                    Not(HasSubstr("dtype")), Not(HasSubstr("output_"))));
  ExpectSurvives(graph);
}

TEST(ExecutorImport, CountsGroupsOfOperandsAndResults) {
  const std::string graph =
      Input("s", "DT_STRING") + Input("d") +
      Node("parse", "ParseExample", {"s", "s", "s", "s", "s", "d"},
           With("Nsparse", "i: 2") + With("Ndense", "i: 1") +
               With("sparse_types", "list { type: [DT_INT64, DT_STRING] }") +
               With("Tdense", "list { type: DT_FLOAT }") +
               With("dense_shapes", "list { shape {} }"));
  EXPECT_THAT(ImportText(graph).text,
              HasSubstr("operandSegmentSizes = array<i32: 1, 1, 2, 1, 1>, "
                        "resultSegmentSizes = array<i32: 2, 2, 2, 1>}"));
  ExpectSurvives(graph);
}

TEST(ExecutorImport, CallsFunctions) {
  const std::string types = "list { type: DT_FLOAT }";
  const Outcome outcome =
      ImportText(Input("x") + Node("call", "main", {"x"}, "") +
                 Node("if", "StatelessIf", {"x", "x"},
                      With("Tcond", "type: DT_FLOAT") + With("Tin", types) +
                          With("Tout", types) +
                          With("then_branch", "func { name: 'F' " +
                                                  With("_k", "i: 4") + " }") +
                          With("else_branch", "func { name: 'F' }")) +
                 "library {" + Negate("F", With("_noinline", "b: true")) +
                 Negate("main") + Negate("G") + Negate("Idle") +
                 "gradient { function_name: 'F' gradient_func: 'G' } }");
  EXPECT_THAT(
      outcome.text,
      AllOf(HasSubstr(R"("tf.LegacyCall")"), HasSubstr("f = @main_0}"),
            HasSubstr(
                "is_stateless = true, then_branch = @F, then_branch._k = 4"),
            HasSubstr("{tf._noinline = true, tf.gradient = @G}"),
            HasSubstr("func.func private @G("), HasSubstr(R"("n@F")")));
  EXPECT_THAT(outcome.warnings, HasSubstr("does not use: 'Idle'\n"));
  const proto::GraphDef graph = Exported(outcome.text);
  EXPECT_THAT(Outline(graph.node()),
              ElementsAre("x = Placeholder()", "call = main_0(x)",
                          "if = StatelessIf(x, x)"));
  EXPECT_EQ(OneLine(graph.library().gradient(0)),
            R"(function_name: "F" gradient_func: "G")");
}

TEST(ExecutorImport, RenamesAFunctionThatIsNamedLikeAnOp) {
  const Outcome outcome = ImportText(
      Node("y", "Abs", {"call"}) + Node("call", "NextIteration", {"x"}, "") +
      Input("x") + "library {" + Negate("NextIteration") + "}");
  EXPECT_THAT(Outline(Exported(outcome.text).node()),
              ElementsAre("x = Placeholder()", "call = NextIteration_0(x)",
                          "y = Abs(call)"));
}

TEST(ExecutorImport, NamesAFunctionThatHasNoName) {
  const Outcome outcome = ImportText(Input("x") + Node("call", "", {"x"}, "") +
                                     "library {" + Negate("") + "}");
  EXPECT_THAT(Outline(Exported(outcome.text).node()),
              ElementsAre("x = Placeholder()", "call = _0(x)"));
}

TEST(ExecutorImport, InstantiatesGenericFunctions) {
  const auto call = [](std::string_view name,
                       const std::vector<std::string>& inputs,
                       std::string_view type) {
    return Node(name, "Sum", inputs,
                With("T", absl::StrCat("type: ", type)) +
                    With("N", absl::StrCat("i: ", inputs.size())));
  };
  const Outcome outcome = ImportText(
      Input("x") + Input("i", "DT_INT32") + call("a", {"x", "x"}, "DT_FLOAT") +
      call("b", {"i", "i", "i"}, "DT_INT32") +
      call("c", {"a", "x"}, "DT_FLOAT") +
      R"(library { function { signature { name: "Sum"
           input_arg { name: "v" type_attr: "T" number_attr: "N" }
           output_arg { name: "r" type_attr: "T" }
           attr { name: "T" type: "type" } attr { name: "N" type: "int" } })" +
      Node("n", "AddN", {"v"},
           With("T", "placeholder: 'T'") + With("N", "placeholder: 'N'"),
           "node_def") +
      "ret { key: 'r' value: 'n:sum:0' } } }");
  const proto::GraphDef graph = Exported(outcome.text);
  EXPECT_THAT(
      Outline(graph.node()),
      ElementsAre("x = Placeholder()", "i = Placeholder()", "a = Sum_0(x, x)",
                  "b = Sum_1(i, i, i)", "c = Sum_0(a, x)"));
  ASSERT_EQ(graph.library().function_size(), 2);
  const proto::FunctionDef& second = graph.library().function(1);
  EXPECT_THAT(Outline(second.node_def()), ElementsAre("n = AddN(v, v_1, v_2)"));
  EXPECT_EQ(second.node_def(0).attr().at("T").type(), proto::DT_INT32);
}

TEST(ExecutorImport, MakesTheEntryFunction) {
  const Outcome outcome = ImportText(
      Chain(), {.inputs = {{"x", proto::DT_FLOAT,
                            ParseText<proto::TensorShapeProto>(
                                "dim { size: -1 } dim { size: 3 }")}},
                .outputs = {"z:0", "x"},
                .control_outputs = {"done"}});
  EXPECT_THAT(
      outcome.text,
      AllOf(
          HasSubstr("@main(%arg0: tensor<?x3xf32>"),
          HasSubstr("-> (tensor<*xf32>, tensor<?x3xf32>)"),
          HasSubstr(
              R"({control_outputs = "done", inputs = "x", outputs = "z:0,x"})")));
  EXPECT_THAT(Outline(Exported(outcome.text).node()),
              ElementsAre("x = Placeholder()", "y = Abs(x)", "z = Neg(y)",
                          "done = NoOp(^z)", "unused = Placeholder()"));
}

TEST(ExecutorImport, PrunesBeyondAFedTensor) {
  const Outcome outcome =
      ImportText(Chain(), {.inputs = {{"y"}}, .outputs = {"z"}, .prune = true});
  EXPECT_THAT(Outline(Exported(outcome.text).node()),
              ElementsAre("y = Placeholder()", "z = Neg(y)"));
}

TEST(ExecutorImport, FeedsAMissingNode) {
  const std::string graph = Node("y", "Abs", {"elsewhere"});
  EXPECT_THAT(ImportText(graph).error,
              HasSubstr("'elsewhere' is read but missing"));
  EXPECT_THAT(ImportText(graph, {.inputs = {{"elsewhere"}}}).text,
              HasSubstr("@main(%arg0: tensor<*xf32>"));
}

TEST(ExecutorImport, TakesTheEntryFromASignature) {
  const auto model =
      ParseText<proto::MetaGraphDef>("graph_def {" + Chain() + R"(}
      signature_def { key: "serve" value {
        inputs { key: "in" value { name: "x:0" tensor_shape { dim { size: 4 } } } }
        outputs { key: "b" value { name: "y:0" } }
        outputs { key: "a" value { name: "z:0" } } } })");
  const Outcome outcome =
      ImportMessage(model, {.entry = {.signature = "serve"}});
  EXPECT_THAT(outcome.text,
              AllOf(HasSubstr("%arg0: tensor<4xf32>"),
                    HasSubstr(R"(inputs = "x:0", outputs = "z:0,y:0")"),
                    Not(HasSubstr("unused"))));
  EXPECT_EQ(outcome.warnings, "");
  EXPECT_THAT(ImportMessage(model, {}).warnings,
              HasSubstr("drops the MetaGraph"));
  EXPECT_THAT(ImportMessage(model, {.entry = {.signature = "serv"}}).error,
              HasSubstr("no signature 'serv'; the nearest is 'serve'"));
}

TEST(ExecutorImport, TellsASignaturesTensorsFromItsOps) {
  const auto model =
      ParseText<proto::MetaGraphDef>("graph_def {" + Chain() + R"(}
      signature_def { key: "s" value {
        outputs { key: "a" value { name: "z" dtype: DT_FLOAT } }
        outputs { key: "b" value { name: "done" } } } })");
  EXPECT_THAT(
      ImportMessage(model, {.entry = {.signature = "s"}}).text,
      HasSubstr(R"({control_outputs = "done", inputs = "", outputs = "z"})"));
}

TEST(ExecutorImport, RefusesABadEntry) {
  const auto error = [](const EntryOptions& entry) {
    return ImportText(Chain(), entry).error;
  };
  EXPECT_THAT(error({.outputs = {"dune"}}),
              HasSubstr("no node 'dune'; the nearest are 'done'"));
  EXPECT_THAT(error({.inputs = {{"xx"}}}),
              HasSubstr("input 'xx': the graph has no node"));
  EXPECT_THAT(error({.control_outputs = {"q"}}),
              HasSubstr("control output 'q'"));
  EXPECT_THAT(error({.outputs = {"z:1"}}), HasSubstr("has 1 outputs"));
  EXPECT_THAT(error({.outputs = {"done"}}),
              HasSubstr("the option `control_outputs`"));
  EXPECT_THAT(error({.inputs = {{"x"}, {"x:0"}}}), HasSubstr("named twice"));
  EXPECT_THAT(error({.inputs = {{"x", proto::DT_INT32}}}),
              HasSubstr("'f32', not 'i32'"));
  EXPECT_THAT(error({.inputs = {{"x"}}, .control_outputs = {"x"}}),
              HasSubstr("control output 'x': it is also an input"));
  EXPECT_THAT(error({.prune = true}), HasSubstr("at least one output"));
  EXPECT_THAT(error({.signature = "s"}), HasSubstr("no signatures"));
  mlir::MLIRContext context;
  EXPECT_THAT(Import(ParseText<proto::GraphDef>(Chain()), &context,
                     {.entry = {.outputs = {"z"}}})
                  .status()
                  .message(),
              HasSubstr("the option `dialect`"));
}

TEST(ExecutorImport, TypesUnknownOpsByTheirUses) {
  const std::string custom = Node("c", "Custom", {}, "");
  EXPECT_THAT(
      ImportText(custom + Node("y", "Abs", {"c"})).text,
      HasSubstr(R"("tf.Custom"() {device = ""} : () -> tensor<*xf32>)"));
  const std::string second = custom + Node("y", "Abs", {"c:1"});
  EXPECT_THAT(
      ImportText(second).error,
      HasSubstr(
          "node 'c': the type of output 0 is not known; use the option `ops`"));
  const auto ops = ParseText<proto::OpList>(R"(op { name: "Custom"
      output_arg { name: "a" type: DT_BOOL } output_arg { name: "b" type: DT_FLOAT } })");
  EXPECT_THAT(
      ImportMessage(ParseText<proto::GraphDef>(second), {.ops = ops}).text,
      HasSubstr("-> (tensor<*xi1>, tensor<*xf32>)"));
}

TEST(ExecutorImport, RefusesWhatTheExecutorCannotRun) {
  EXPECT_THAT(
      ImportText(Node("a", "Abs", {"b"}) + Node("b", "Abs", {"a"})).error,
      HasSubstr("cycle with no NextIteration"));
  EXPECT_THAT(ImportText(Node("n", "NextIteration", {})).error,
              HasSubstr("needs an input"));
  EXPECT_THAT(ImportText(Node("c", "F", {}, "") + R"(library { function {
                  signature { name: "F" output_arg { name: "r" type: DT_FLOAT } } } })")
                  .error,
              HasSubstr("function 'F': one of its results has no value"));
  EXPECT_THAT(ImportText(Input("x") + Node("e", "Enter", {"x"})).error,
              HasSubstr("frame_name"));
}

TEST(ExecutorImport, NamesTheNodeOfMalformedControlFlow) {
  for (const std::string& node : {
           Node("s", "Switch", {"x"}),
           Node("s", "Enter", {"x"}),
           Node("s", "Exit", {"x", "x"}),
           Node("s", "NextIteration", {"x", "x"}),
           Node("s", "ControlTrigger", {"x"}),
       }) {
    EXPECT_THAT(ImportText(Input("x") + node).error,
                HasSubstr("node 's': 'tf_executor."))
        << node;
  }
}

TEST(ExecutorImport, RefusesAnOpThatMlirCannotName) {
  EXPECT_THAT(ImportText(Node("a", "", {})).error,
              HasSubstr("node 'a': it has no op"));
  EXPECT_THAT(ImportText(Node("a", "x\\000", {})).error,
              HasSubstr("node 'a': MLIR cannot name the op"));
}

TEST(ExecutorImport, WarnsOnceOfEachKindOfLoss) {
  const std::string more =
      "experimental_type { type_id: TFT_PRODUCT } "
      "experimental_debug_info { original_node_names: 'o' }" +
      With("device", "i: 1");
  EXPECT_THAT(
      ImportText(Node("a", "NoOp", {}, more) + Node("b", "NoOp", {}, more))
          .warnings,
      AllOf(
          HasSubstr("drops the full types of nodes: 'a' and 1 more\n"),
          HasSubstr("debug info and unknown fields of nodes: 'a' and 1 more\n"),
          HasSubstr("reserves: 'device' and 1 more\n")));
}

TEST(ExecutorImport, DoesNotWarnOfSpelling) {
  EXPECT_EQ(
      ImportText(
          Chain() + "library {} versions {}" +
          Node("n", "NoOp", {},
               With("shape", "tensor { dtype: DT_INT8 tensor_content: 'a' }") +
                   With("a.b", "i: 1")))
          .warnings,
      "");
}

TEST(ExecutorImport, WarnsOfWhatWouldComeBackChanged) {
  const auto with = [](const std::string& attrs) {
    return Node("n", "NoOp", {}, attrs);
  };
  const auto calling = [](std::string_view signature, std::string_view more) {
    return absl::StrCat(Node("n", "F", {}, ""),
                        "library { function { signature { name: 'F' ",
                        signature, " } ", more, " } }");
  };
  const struct {
    std::string graph;
    const char* warning;
  } cases[] = {
      {"version: 3", "extra fields of the graph: 'version'"},
      {with(With("a", "list { shape { dim { name: 'rows' } } }")),
       "rare fields of values: 'n'"},
      {with(With("a", "tensor { dtype: DT_FLOAT version_number: 1 }")),
       "rare fields of values: 'n'"},
      {with(With("a", "list { s: 'tfdtype$DT_BOOL' }")), "mangled values: 'a'"},
      {with(With("tf.a", "i: 1")), "reads as others: 'tf.a'"},
      {with(With("f", "func { name: 'Abs' }") + With("f.a", "i: 1")),
       "reads as others: 'f.a'"},
      {Input("a@b"), "a location cannot spell: 'a@b'"},
      {calling("input_arg { name: 'a' type: DT_VARIANT handle_data { dtype: "
               "DT_FLOAT shape {} } }",
               ""),
       "variant arguments: 'F'"},
      {calling("control_output: 'k'",
               Node("m", "NoOp", {}, "", "node_def") +
                   "control_ret { key: 'k' value: 'm' }"),
       "the names of the results of functions: 'F'"},
  };
  for (const auto& [graph, warning] : cases)
    EXPECT_THAT(ImportText(graph).warnings, HasSubstr(warning));
}

TEST(ExecutorImport, KeepsLargeWeights) {
  std::string content;
  for (int i = 0; i < 4096; ++i)
    content.push_back(static_cast<char>('a' + i % 23));
  ExpectSurvives(Node(
      "w", "Const", {},
      With("dtype", "type: DT_INT8") +
          With("value",
               "tensor { dtype: DT_INT8 tensor_shape { dim { size: 4096 } } "
               "tensor_content: '" +
                   content + "' }")));
}

TEST(ExecutorImport, DoesNotRecurseAlongAChain) {
  constexpr int kLength = 30000;
  std::string graph;
  for (int i = kLength; i > 0; --i)
    graph +=
        Node(absl::StrCat("n", i), "NoOp", {absl::StrCat("^n", i - 1)}, "");
  const Outcome outcome = ImportText(graph + Input("n0"));
  EXPECT_EQ(Exported(outcome.text).node(kLength).name(),
            absl::StrCat("n", kLength));
}

}  // namespace
}  // namespace graphlift::executor_test
