#include <fstream>
#include <string>
#include <string_view>

#include "tests/executor/helpers.h"

namespace graphlift::executor_test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

// A `@main` without results. Its body starts on line 2.
std::string Main(std::string_view arguments, std::string_view body) {
  return absl::StrCat("func.func @main(", arguments, ") {\n", body,
                      "\nreturn }\n");
}

std::string Entry(std::string_view inputs, std::string_view outputs) {
  return absl::StrCat(R"( attributes {tf.entry_function = {inputs = ")", inputs,
                      R"(", outputs = ")", outputs, R"("}} )");
}

TEST(ExecutorExport, DerivesAttributesFromTypes) {
  const proto::GraphDef graph =
      Exported(Main("%x: tensor<*x!tf_type.f32ref>, %i: tensor<i64>", R"(
      "tf.ConcatV2"(%x, %x, %x, %i) {T = i8} : (tensor<*x!tf_type.f32ref>,
          tensor<*x!tf_type.f32ref>, tensor<*x!tf_type.f32ref>, tensor<i64>) -> tensor<2xf32> loc("c")
      "tf.IdentityN"(%i, %i) : (tensor<i64>, tensor<i64>) -> (tensor<i64>, tensor<i64>) loc("n")
      "tf.Cast"(%i) <{Truncate = true}> : (tensor<i64>) -> tensor<*xui8> loc("cast")
      "tf.Dawsn"(%i) : (tensor<i64>) -> tensor<i64> loc("unregistered")
      "tf.Dawsn"(%i) {T = f64} : (tensor<i64>) -> tensor<i64> loc("stated"))"));
  EXPECT_EQ(Attr(graph, "c", "T"), "type: DT_FLOAT");
  EXPECT_EQ(Attr(graph, "c", "N"), "i: 3");
  EXPECT_EQ(Attr(graph, "c", "Tidx"), "type: DT_INT64");
  EXPECT_EQ(Attr(graph, "c", "_output_shapes"),
            "list { shape { dim { size: 2 } } }");
  EXPECT_EQ(Attr(graph, "n", "T"), "list { type: DT_INT64 type: DT_INT64 }");
  EXPECT_EQ(Attr(graph, "cast", "DstT"), "type: DT_UINT8");
  EXPECT_EQ(Attr(graph, "cast", "Truncate"), "b: true");
  EXPECT_EQ(Attr(graph, "unregistered", "T"), "type: DT_INT64");
  EXPECT_EQ(Attr(graph, "stated", "T"), "type: DT_DOUBLE");
}

TEST(ExecutorExport, NamesTheAttributeThatItCannotDerive) {
  EXPECT_THAT(
      ExportText(
          Main(
              "",
              R"("tf.VarHandleOp"() : () -> tensor<!tf_type.resource> loc("v"))"))
          .error,
      AllOf(StartsWith("in.mlir:2:"),
            HasSubstr("function 'main': node 'v': the attribute 'dtype' of "
                      "'VarHandleOp'")));
  EXPECT_THAT(
      ExportText(Main("", R"("tf.ConcatV2"() : () -> ())")).error,
      HasSubstr("'N' of 'ConcatV2' cannot be derived from its 0 operands"));
}

TEST(ExecutorExport, FollowsTheAttributeRules) {
  const proto::GraphDef graph = Exported(Main("", R"(
      "tf.NoOp"() {unset, list = [@a, #tf_type.func<@b, {t = "tfdtype$DT_BOOL"}>],
          types = [i32, tensor<2xf32>, "tfdtype$DT_STRING"], f = @g, f.n = 1, other.n = 2,
          shape = "tfshape$dim { size: 3 }", tf._x = "plain", device = "/cpu:0",
          tensor = "tftensor$dtype: DT_INT32 int_val: 7"} : () -> () loc("n"))"));
  EXPECT_EQ(Attr(graph, "n", "unset"), "");
  EXPECT_EQ(
      Attr(graph, "n", "list"),
      R"(list { func { name: "a" } func { name: "b" attr { key: "t" value { type: DT_BOOL } } } })");
  EXPECT_EQ(Attr(graph, "n", "types"),
            "list { type: DT_INT32 type: DT_FLOAT type: DT_STRING }");
  EXPECT_EQ(Attr(graph, "n", "f"),
            R"(func { name: "g" attr { key: "n" value { i: 1 } } })");
  EXPECT_EQ(Attr(graph, "n", "f.n"), "absent");
  EXPECT_EQ(Attr(graph, "n", "other.n"), "i: 2");
  EXPECT_EQ(Attr(graph, "n", "shape"), "shape { dim { size: 3 } }");
  EXPECT_EQ(Attr(graph, "n", "tensor"),
            "tensor { dtype: DT_INT32 int_val: 7 }");
  EXPECT_EQ(Attr(graph, "n", "_x"), R"(s: "plain")");
  EXPECT_EQ(graph.node(0).device(), "/cpu:0");
  for (const std::string bad : {"tfdtype$DT_NONE", "tfshape$dim {",
                                "tfshape$dim { name: 'rows' }", "tftensor$?"}) {
    EXPECT_THAT(
        ExportText(Main("", R"("tf.NoOp"() {a = ")" + bad + R"("} : () -> ())"))
            .error,
        AllOf(StartsWith("in.mlir:2:"), HasSubstr("attribute 'a': ")));
  }
}

TEST(ExecutorExport, SpellsAnEmptySplatAsTensorFlowDoes) {
  const proto::GraphDef graph = Exported(Main("", R"(
      "tf.NoOp"() {splat = dense<"a"> : tensor<0x!tf_type.string>,
                   none = dense<> : tensor<0x!tf_type.string>} : () -> () loc("n"))"));
  EXPECT_THAT(Attr(graph, "n", "splat"), HasSubstr(R"(string_val: "a")"));
  EXPECT_EQ(Attr(graph, "n", "none"),
            "tensor { dtype: DT_STRING tensor_shape { dim { } } }");
}

TEST(ExecutorExport, LeavesTfgAlone) {
  const proto::GraphDef graph = Exported(R"(
      tfg.graph #tf_type.version<producer = 1, min_consumer = 0> {
        %ctl = NoOp name("n") {a = "tfdtype$DT_BOOL", f = @g, f.n = 1}
      })");
  EXPECT_EQ(Attr(graph, "n", "a"), R"(s: "tfdtype$DT_BOOL")");
  EXPECT_EQ(Attr(graph, "n", "f.n"), "i: 1");
}

TEST(ExecutorExport, WritesFunctions) {
  const proto::GraphDef graph = Exported(Main("", "") + R"(
      func.func private @f(%a: tensor<2xf32> {tf._user_specified_name = "u"},
          %r: tensor<*x!tf_type.resource<tensor<3xi32>>> {tf._resource_arg_unique_id = 5})
          -> tensor<2xf32> attributes {tf._implements = "x", tf.signature.is_stateful,
                                       tf._input_shapes = ["tfshape$"]} {
        %0 = tf_executor.graph {
          %c = tf_executor.island wraps "tf.NoOp"() : () -> () loc("n@f")
          tf_executor.fetch %a, %c : tensor<2xf32>, !tf_executor.control
        }
        return %0 : tensor<2xf32>
      })");
  ASSERT_EQ(graph.library().function_size(), 1);
  const proto::FunctionDef& function = graph.library().function(0);
  EXPECT_EQ(function.attr().at("_implements").s(), "x");
  EXPECT_EQ(OneLine(function.attr().at("_input_shapes")), "list { shape { } }");
  EXPECT_EQ(function.attr_size(), 2);
  EXPECT_TRUE(function.signature().is_stateful());
  EXPECT_EQ(function.arg_attr().at(0).attr().at("_user_specified_name").s(),
            "u");
  EXPECT_EQ(function.resource_arg_unique_id().at(1), 5);
  EXPECT_EQ(OneLine(function.signature().input_arg(1).handle_data(0)),
            "dtype: DT_INT32 shape { dim { size: 3 } }");
  EXPECT_EQ(function.ret().at("result0"), "arg0");
  EXPECT_EQ(function.control_ret().at("n"), "n");
}

TEST(ExecutorExport, MakesNamesLegalAndUnique) {
  std::string body;
  for (const std::string location :
       {"unknown", R"("a")", R"("a")", R"("a_1")", R"("^b c")", R"("NoOp")",
        R"(fused["NoOp:", "old@g", callsite("new@f" at "caller")])"}) {
    body += R"("tf.NoOp"() : () -> () loc()" + location + ")\n";
  }
  EXPECT_THAT(Outline(Exported(Main("", body)).node()),
              ElementsAre("NoOp_1 = NoOp()", "a = NoOp()", "a_2 = NoOp()",
                          "a_1 = NoOp()", ".b.c = NoOp()", "NoOp = NoOp()",
                          "new = NoOp()"));
}

std::string TwoResults(std::string_view name, std::string_view attributes) {
  return absl::StrCat("func.func @", name,
                      R"((%x: tensor<?xf32> {tf.device = "/cpu:1"})
      -> (tensor<*xf32>, tensor<*xi32>))",
                      attributes, R"({
    %0:2 = "tf.Unique"(%x) : (tensor<?xf32>) -> (tensor<*xf32>, tensor<*xi32>) loc("u")
    return %0#0, %0#1 : tensor<*xf32>, tensor<*xi32>
  })");
}

TEST(ExecutorExport, MakesOutputsFetchableByName) {
  const auto outline = [](std::string_view outputs) {
    return Outline(Exported(TwoResults("main", Entry("in:0", outputs))).node());
  };
  EXPECT_THAT(outline("u,u:1"),
              ElementsAre("in = Placeholder()", "u = Unique(in)"));
  EXPECT_THAT(outline("a:0,u"),
              ElementsAre("in = Placeholder()", "u_1 = Unique(in)",
                          "a = Identity(u_1)", "u = Identity(u_1:1)"));
  EXPECT_THAT(outline("o:2,o:0"),
              ElementsAre("in = Placeholder()", "u = Unique(in)",
                          "o = IdentityN(u:1, u:1, u)"));
  const proto::GraphDef graph = Exported(TwoResults("main", ""));
  EXPECT_EQ(Attr(graph, "input_0", "shape"), "shape { dim { size: -1 } }");
  EXPECT_EQ(Attr(graph, "output_1", "T"), "type: DT_INT32");
  EXPECT_EQ(graph.node(0).device(), "/cpu:1");
}

TEST(ExecutorExport, DropsColocationsThatWouldKeepTheGraphFromLoading) {
  const Outcome outcome = ExportText(Main("", R"(
      "tf.NoOp"() {_class = ["loc:@gone"]} : () -> () loc("a")
      "tf.NoOp"() {_class = ["loc:@gone", "loc:@a"]} : () -> () loc("b"))"));
  EXPECT_EQ(Attr(outcome.graph, "a", "_class"), "absent");
  EXPECT_EQ(Attr(outcome.graph, "b", "_class"), R"(list { s: "loc:@a" })");
  EXPECT_THAT(outcome.warnings, HasSubstr("that it lacks: 'gone' and 1 more"));
}

TEST(ExecutorExport, WritesArgAndRetval) {
  const proto::GraphDef graph =
      Exported(TwoResults("serve", Entry("in", "u:0,u:1")),
               {.entry = EntryNodes::kArgRetval});
  EXPECT_THAT(Outline(graph.node()),
              ElementsAre("in = _Arg()", "u_2 = Unique(in)", "u = _Retval(u_2)",
                          "u_1 = _Retval(u_2:1)"));
  EXPECT_EQ(Attr(graph, "u_1", "index"), "i: 1");
  EXPECT_EQ(graph.node(0).device(), "/cpu:1");
}

TEST(ExecutorExport, RefusesABadEntry) {
  const auto error = [](std::string_view attributes) {
    return ExportText(TwoResults("main", attributes)).error;
  };
  EXPECT_THAT(
      error(R"( attributes {tf.entry_function = {inputs = "a"}})"),
      AllOf(StartsWith("in.mlir:1:"), HasSubstr("needs the string 'outputs'")));
  EXPECT_THAT(error(R"( attributes {tf.entry_function = {outputs = "a,b"}})"),
              HasSubstr("needs the string 'inputs'"));
  EXPECT_THAT(error(Entry("a", "b")),
              HasSubstr("names 1 outputs, but the function has 2"));
  EXPECT_THAT(error(Entry("a", "b,b:0")),
              HasSubstr("two results are named 'b:0'"));
  EXPECT_THAT(error(Entry("a", "a,b")), HasSubstr("an input has that name"));
  EXPECT_THAT(ExportText(TwoResults("f", "")).error,
              HasSubstr("no @main, and 0 functions"));
  EXPECT_THAT(ExportText(TwoResults("f", Entry("", "")) +
                         TwoResults("g", Entry("", "")))
                  .error,
              HasSubstr("no @main, and 2 functions"));
}

constexpr char kEffects[] = R"(
    %a = "tf.ReadVariableOp"(%r) : (tensor<*x!tf_type.resource>) -> tensor<*xf32> loc("read")
    %b = "tf.Neg"(%a) : (tensor<*xf32>) -> tensor<*xf32> loc("neg")
    "tf.AssignVariableOp"(%r, %b) : (tensor<*x!tf_type.resource>, tensor<*xf32>) -> () loc("write")
)";

std::string WithResource(std::string_view name, std::string_view body) {
  return absl::StrCat("func.func @", name,
                      "(%r: tensor<*x!tf_type.resource>) -> tensor<*xf32> {",
                      body, "\nreturn %a : tensor<*xf32> }\n");
}

TEST(ExecutorExport, KeepsSideEffectsOfPlainOpsInOrder) {
  const auto call = [](std::string_view result, std::string_view callee) {
    return absl::StrCat(
        result, R"( = "tf.PartitionedCall"(%r) {f = @)", callee,
        "} : (tensor<*x!tf_type.resource>) -> tensor<*xf32> loc(\"", callee,
        "\")\n");
  };
  const proto::GraphDef graph = Exported(
      WithResource("main", call("%a", "outer") + call("%b", "pure") +
                               call("%c", "inner")) +
      WithResource("inner", kEffects) +
      WithResource("outer",
                   "%a = call @inner(%r) : (tensor<*x!tf_type.resource>) -> "
                   "tensor<*xf32>") +
      WithResource(
          "pure",
          R"(%a = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<*xf32>)"));
  EXPECT_THAT(
      Outline(graph.node()),
      ElementsAre("input_0 = Placeholder()", "outer = PartitionedCall(input_0)",
                  "pure = PartitionedCall(input_0)",
                  "inner = PartitionedCall(input_0, ^outer)",
                  "output_0 = Identity(outer, ^inner)"));
  ASSERT_EQ(graph.library().function_size(), 3);
  const proto::FunctionDef& inner = graph.library().function(0);
  EXPECT_THAT(
      Outline(inner.node_def()),
      ElementsAre("read = ReadVariableOp(arg0)", "neg = Neg(read:value:0)",
                  "write = AssignVariableOp(arg0, neg:y:0, ^read)",
                  "Identity = Identity(read:value:0, ^write)"));
  EXPECT_THAT(inner.signature().control_output(), ElementsAre("write"));
  EXPECT_TRUE(graph.library().function(1).signature().is_stateful());
  EXPECT_FALSE(graph.library().function(2).signature().is_stateful());
}

TEST(ExecutorExport, BreaksUpIslands) {
  const proto::GraphDef graph = Exported(
      Main("%r: tensor<*x!tf_type.resource>", absl::StrCat(R"(
      tf_executor.graph {
        %first = tf_executor.island wraps "tf.NoOp"() : () -> () loc("first")
        %v, %done = tf_executor.island(%first) {)",
                                                           kEffects, R"(
          tf_executor.yield %a : tensor<*xf32>
        }
        %empty = tf_executor.island(%done) {}
        %w:2 = tf_executor.island(%empty) wraps "tf.Abs"(%v) : (tensor<*xf32>) -> tensor<*xf32> loc("abs")
      })")));
  EXPECT_THAT(
      Outline(graph.node()),
      ElementsAre("input_0 = Placeholder()", "first = NoOp()",
                  "read = ReadVariableOp(input_0, ^first)", "neg = Neg(read)",
                  "write = AssignVariableOp(input_0, neg, ^read)",
                  "Identity = Identity(read, ^write)",
                  "NoOp = NoOp(^read, ^neg, ^write)",
                  "abs = Abs(Identity, ^NoOp)"));
}

TEST(ExecutorExport, KeepsAnIslandOnItsBranch) {
  const proto::GraphDef graph =
      Exported(Main("%x: tensor<f32>, %p: tensor<i1>", R"(
      tf_executor.graph {
        %s:3 = tf_executor.Switch %x, %p : tensor<f32> loc("s")
        %i:2 = tf_executor.island {
          %c = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32> loc("c")
          %n = "tf.Neg"(%s#1) : (tensor<f32>) -> tensor<f32> loc("n")
          tf_executor.yield %c : tensor<f32>
        }
      })"));
  EXPECT_THAT(Outline(graph.node()),
              ::testing::IsSupersetOf(
                  {"Identity = Identity(s:1)", "c = Const(^Identity)"}));
}

TEST(ExecutorExport, FollowsValuesThatAnIslandPassesOn) {
  const proto::GraphDef graph = Exported(Main("", "") + R"(
      func.func @f(%x: tensor<f32>, %r: tensor<!tf_type.f32ref>, %p: tensor<i1>) {
        tf_executor.graph {
          %s:3 = tf_executor.Switch %r, %p : tensor<!tf_type.f32ref> loc("s")
          %a:2 = tf_executor.island { tf_executor.yield %x : tensor<f32> }
          %b:2 = tf_executor.island { tf_executor.yield %s#1 : tensor<!tf_type.f32ref> }
          %i = tf_executor.island {
            %c = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32> loc("c")
            %n = "tf.Add"(%a#0, %b#0) : (tensor<f32>, tensor<!tf_type.f32ref>) -> tensor<f32>
          }
        }
        return
      })");
  ASSERT_EQ(graph.library().function_size(), 1);
  EXPECT_THAT(Outline(graph.library().function(0).node_def()),
              ::testing::IsSupersetOf({"Identity_1 = Identity(s:output_true:0)",
                                       "c = Const(^Identity_1)"}));
}

TEST(ExecutorExport, JoinsControlEdgesThatManyResultsWaitFor) {
  const proto::GraphDef graph = Exported(R"(
      func.func @main(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
        %g:2 = tf_executor.graph {
          %a = tf_executor.island wraps "tf.NoOp"() : () -> () loc("a")
          %b = tf_executor.island wraps "tf.NoOp"() : () -> () loc("b")
          %i:3 = tf_executor.island(%a, %b) { tf_executor.yield %x, %x : tensor<f32>, tensor<f32> }
          tf_executor.fetch %i#0, %i#1, %a, %b
              : tensor<f32>, tensor<f32>, !tf_executor.control, !tf_executor.control
        }
        return %g#0, %g#1 : tensor<f32>, tensor<f32>
      })");
  EXPECT_THAT(
      Outline(graph.node()),
      ::testing::IsSupersetOf({"NoOp = NoOp(^a, ^b)",
                               "Identity_1 = Identity(input_0, ^NoOp)",
                               "NoOp_1 = NoOp(^a, ^b)",
                               "output_1 = Identity(Identity_1, ^NoOp_1)"}));
}

TEST(ExecutorExport, ReadsTheOlderNamesOfSegmentSizes) {
  const proto::GraphDef graph = Exported(Main("%s: tensor<!tf_type.string>", R"(
      "tf.ParseExample"(%s, %s, %s) {dense_shapes = [],
          operand_segment_sizes = array<i32: 1, 1, 1, 0, 0>, result_segment_sizes = array<i32: 1, 1, 1, 0>}
          : (tensor<!tf_type.string>, tensor<!tf_type.string>, tensor<!tf_type.string>)
          -> (tensor<*xi64>, tensor<*xf32>, tensor<*xi64>) loc("p"))"));
  EXPECT_EQ(Attr(graph, "p", "Nsparse"), "i: 1");
  EXPECT_EQ(Attr(graph, "p", "Ndense"), "i: 0");
}

TEST(ExecutorExport, WarnsOfWhatItDrops) {
  const std::string callee = "func.func @f() { return }";
  const struct {
    std::string text;
    const char* warning;
  } cases[] = {
      {Main("", "tf_executor.graph {} {a}"), "no nodes: 'a'"},
      {Main("",
            R"(tf_executor.graph { tf_executor.island {} {device = "d"} })"),
       "no nodes: 'device'"},
      {Main("%x: tensor<f32>", R"(tf_executor.graph {
           %s:3 = tf_executor.NextIteration.Source : tensor<f32> {a, b}
           tf_executor.NextIteration.Sink[%s#1] %x : tensor<f32> {a} })"),
       "does not share: 'b'\n"},
      {Main("", R"("tf.NoOp"() {name = "a"} : () -> () loc("b"))"),
       "not the node's name: 'b'"},
      {Main("", R"("tf.NoOp"() : () -> () loc("a b"))"),
       "puts '.' there: 'a b'"},
      {TwoResults("main", Entry("x", "y, z")), "puts '.' there: ' z'"},
      {Main("", "call @main() : () -> ()"), "though it is used: 'main'"},
      {Main("", "call @f() {no_inline} : () -> ()") + callee,
       "of calls: 'no_inline'"},
      {Main("", "") + "func.func @f() attributes {a} { return }",
       "lack the prefix 'tf.': 'a'"},
      {"func.func @main() attributes {tf._a} { return }",
       "of the entry function: 'tf._a'"},
      {R"(func.func @main() attributes {
           tf.entry_function = {inputs = "", outputs = "", targets = "a"}} { return })",
       "of the entry function: 'targets'"},
      {Main("%x: tensor<f32> {tf.aliasing_output = 0}", ""),
       "and results: 'tf.aliasing_output'"},
  };
  for (const auto& [text, warning] : cases)
    EXPECT_THAT(ExportText(text).warnings, HasSubstr(warning)) << text;
  const std::string target = Main("", R"(tf_executor.graph {
      %c = tf_executor.island wraps "tf.NoOp"() {name = "n"} : () -> () loc("n")
      tf_executor.fetch %c : !tf_executor.control })");
  EXPECT_EQ(ExportText(target).warnings, "");
  EXPECT_THAT(ExportText(target, {.entry = EntryNodes::kArgRetval}).warnings,
              HasSubstr("control outputs"));
}

TEST(ExecutorExport, RefusesWhatItCouldOnlyGuessAt) {
  const auto versions = [](std::string_view value) {
    return absl::StrCat("module attributes {tf.versions = ", value, "} {",
                        Main("", ""), "}");
  };
  const struct {
    std::string text;
    const char* cause;
  } cases[] = {
      {versions("12"), "attribute 'tf.versions': "},
      {versions("{produser = 3}"), "'produser'"},
      {versions("{bad_consumers = 4}"), "'bad_consumers'"},
      {Main("%x: tensor<f32> {tf.device = 1}", ""),
       "'tf.device' must be a string"},
      {Main("", R"("tf.NoOp"() {a = 1, tf.a = 2} : () -> ())"),
       "'a' has two values"},
      {R"(func.func @main() attributes {
           tf.entry_function = {inputs = "", outputs = "", control_outputs = ["a"]}} { return })",
       "needs the string 'control_outputs'"},
  };
  for (const auto& [text, cause] : cases)
    EXPECT_THAT(ExportText(text).error, HasSubstr(cause)) << text;
}

TEST(ExecutorExport, ReadsTheShortFormsOfControlFlow) {
  const proto::GraphDef graph =
      Exported(Main("%x: tensor<f32>, %p: tensor<i1>, %i: tensor<i32>", R"(
      tf_executor.graph {
        %c = tf_executor.ControlTrigger loc("c")
        %s:3 = tf_executor.Switch %x, %p, %c : tensor<f32> loc("s")
        %n:3 = tf_executor._SwitchN %x, %i of 2 (%c) : tensor<f32> loc("n")
        %m:3 = tf_executor.Merge %s#1, %n#1, %c : tensor<f32> loc("m")
        %e:2 = tf_executor.Enter %m#0, %c frame "f" : tensor<f32> loc("e")
        tf_executor.fetch
      })"));
  EXPECT_THAT(
      Outline(graph.node()),
      ::testing::IsSupersetOf({"s = Switch(input_0, input_1, ^c)",
                               "n = _SwitchN(input_0, input_2, ^c)",
                               "m = Merge(s:1, n:1, ^c)", "e = Enter(m, ^c)"}));
  EXPECT_EQ(Attr(graph, "m", "N"), "i: 2");
  EXPECT_EQ(Attr(graph, "n", "num_outs"), "i: 2");
  EXPECT_EQ(Attr(graph, "e", "T"), "type: DT_FLOAT");
  EXPECT_EQ(Attr(graph, "e", "frame_name"), R"(s: "f")");
}

TEST(ExecutorExport, ReadsShortFormsThatMisstateTheirOperands) {
  const auto with = [](std::string_view type) {
    return Main("%x: tensor<2xf32>, %i: tensor<*xi32>",
                absl::StrCat(R"(
        tf_executor.graph {
          %n:3 = tf_executor._SwitchN %x, %i of 2 : tensor<*xf32> loc("n")
          %e:2 = tf_executor.Exit %x : )",
                             type, R"( loc("e")
        })"));
  };
  EXPECT_THAT(Outline(Exported(with("tensor<*xf32>")).node()),
              ::testing::IsSupersetOf(
                  {"n = _SwitchN(input_0, input_1)", "e = Exit(input_0)"}));
  EXPECT_THAT(ExportText(with("tensor<*xf64>")).error,
              HasSubstr("expects different type"));
}

TEST(ExecutorExport, LocatesWhatHasNoGraphDefForm) {
  const struct {
    const char* body;
    const char* cause;
  } cases[] = {
      {R"("tf.MapRegion"() ({ "tf.Yield"() : () -> () }) : () -> ())",
       "'tf.MapRegion' has no GraphDef form"},
      {R"("tf.MlirLocalVarOp"() : () -> tensor<f32>)", "has no GraphDef form"},
      {"%f = func.constant @main : () -> ()",
       "'func.constant' has no GraphDef form"},
      {R"("tf_device.return"() : () -> ())", "has no GraphDef form"},
      {R"("tf.Custom"() : () -> i32)", "'i32', which is no tensor"},
      {R"("tf.Custom"() : () -> tensor<index>)", "no TensorFlow DataType"},
      {R"("tf.NoOp"() {map = affine_map<() -> ()>} : () -> ())",
       "no protobuf form"},
      {R"("tf.LegacyCall"() : () -> ())", "needs a function"},
      {R"(tf_executor.graph { "tf.NoOp"() : () -> () })",
       "must be inside an island"},
      {"tf_executor.graph { tf_executor.NextIteration.Source : tensor<f32> }",
       "exactly one sink"},
      {R"(tf_executor.graph { tf_executor.island wraps "tf.VarHandleOp"() : () -> () })",
       "derived"},
      {R"(tf_executor.graph {} tf_executor.graph {})", "another graph"},
  };
  for (const auto& [body, cause] : cases) {
    EXPECT_THAT(ExportText(Main("", body)).error,
                AllOf(StartsWith("in.mlir:2:"), HasSubstr(cause)));
  }
}

TEST(ExecutorExport, DoesNotChangeTheModule) {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  const auto module = ParseIr(WithResource("main", kEffects), &context);
  ASSERT_TRUE(module.ok()) << module.status();
  const std::string before = SerializeIr(**module).value();
  EXPECT_TRUE(Export(**module).ok());
  EXPECT_EQ(SerializeIr(**module).value(), before);
}

TEST(ExecutorExport, LoadsAsTfg) {
  const std::string path = ::testing::TempDir() + "/plain.mlir";
  std::ofstream(path) << WithResource("main", kEffects);
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  const absl::StatusOr<LoadedModule> loaded = LoadModule(path, &context);
  ASSERT_TRUE(loaded.ok()) << loaded.status();
  EXPECT_THAT(SerializeIr(*loaded->module).value(),
              AllOf(HasSubstr("tfg.graph"), HasSubstr(R"(name("write"))")));
}

}  // namespace
}  // namespace graphlift::executor_test
