// Region ops, of `tf` and of TFG, export as the ops that call functions.

#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/executor/helpers.h"

namespace graphlift::executor_test {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

// "name(arguments) { nodes } -> results" for each function.
std::vector<std::string> Functions(const proto::GraphDef& graph) {
  std::vector<std::string> lines;
  for (const proto::FunctionDef& function : graph.library().function()) {
    std::vector<std::string> arguments, results;
    for (const auto& input : function.signature().input_arg())
      arguments.push_back(input.name());
    for (const auto& output : function.signature().output_arg())
      results.push_back(function.ret().at(output.name()));
    for (const std::string& output : function.signature().control_output())
      results.push_back("^" + function.control_ret().at(output));
    lines.push_back(absl::StrCat(
        function.signature().name(), "(", absl::StrJoin(arguments, ", "), ") {",
        absl::StrJoin(Outline(function.node_def()), "; "), "} -> ",
        absl::StrJoin(results, ", ")));
  }
  return lines;
}

std::string Main(std::string_view body, std::string_view more = "") {
  return absl::StrCat(
      "!f = tensor<f32>\n"
      "func.func @main(%p: tensor<i1>, %n: tensor<i32>, %a: !f, %b: !f) -> !f "
      "attributes {tf.entry_function = {inputs = \"p,n,a,b\", outputs = "
      "\"y\"}} {\n",
      body, "\nreturn %y : !f\n}\n", more);
}

TEST(Regions, BranchesGetAllCaptures) {
  const proto::GraphDef graph = Exported(Main(R"(
      %y = "tf.IfRegion"(%p) <{_then_func_name = "yes", is_stateless = true}> ({
        %0 = "tf.Neg"(%b) : (!f) -> !f
        "tf.Yield"(%0) : (!f) -> ()
      }, {
        "tf.Yield"(%a) : (!f) -> ()
      }) {_read_only_resource_inputs = [4]} : (tensor<i1>) -> !f)"));
  EXPECT_THAT(Outline(graph.node()), Contains("y = StatelessIf(p, b, a)"));
  EXPECT_THAT(Functions(graph),
              ElementsAre("yes(arg0, arg1) {Neg = Neg(arg0)} -> Neg:y:0",
                          "if_else(arg0, arg1) {} -> arg1"));
  EXPECT_EQ(Attr(graph, "y", "Tin"), "list { type: DT_FLOAT type: DT_FLOAT }");
  EXPECT_EQ(Attr(graph, "y", "_then_func_name"), "absent");
  EXPECT_EQ(Attr(graph, "y", "_read_only_resource_inputs"), "absent");
}

TEST(Regions, ALoopCarriesWhatItsInnerRegionsCapture) {
  const proto::GraphDef graph = Exported(Main(
      R"(
      %y = "tf.WhileRegion"(%a) <{is_stateless = true}> ({
      ^bb0(%v: !f):
        "tf.Yield"(%p, %v) : (tensor<i1>, !f) -> ()
      }, {
      ^bb0(%v: !f):
        %0 = "tf.CaseRegion"(%n) <{is_stateless = true}> ({
          %1 = func.call @add(%v, %b) : (!f, !f) -> !f
          "tf.Yield"(%1) : (!f) -> ()
        }) : (tensor<i32>) -> !f
        "tf.Yield"(%0) : (!f) -> ()
      }) : (!f) -> !f)",
      R"(func.func private @add(%x: !f, %z: !f) -> !f {
        %0 = "tf.AddV2"(%x, %z) : (!f, !f) -> !f
        return %0 : !f
      })"));
  EXPECT_THAT(Outline(graph.node()),
              Contains("y = StatelessWhile(a, p, n, b)"));
  // A region that is just a call needs no function of its own.
  EXPECT_THAT(
      Functions(graph),
      ElementsAre(HasSubstr("add("),
                  "while_cond(arg0, arg1, arg2, arg3) {} -> arg1",
                  "while_body(arg0, arg1, arg2, arg3) {StatelessCase = "
                  "StatelessCase(arg2, arg0, arg3)} -> StatelessCase:output:0, "
                  "arg1, arg2, arg3"));
}

TEST(Regions, SideEffectsOfABranchAreAwaited) {
  const proto::GraphDef graph = Exported(Main(R"(
      %y = "tf.CaseRegion"(%n) <{is_stateless = false}> ({
        "tf.Assert"(%p, %a) : (tensor<i1>, !f) -> ()
        "tf.Yield"(%a) : (!f) -> ()
      }) : (tensor<i32>) -> !f)"));
  EXPECT_THAT(Outline(graph.node()), Contains("y = Case(n, p, a)"));
  EXPECT_THAT(Functions(graph),
              ElementsAre(HasSubstr("Identity = Identity(arg1, ^Assert)} -> "
                                    "Identity:output:0, ^Assert")));
}

TEST(Regions, EachFunctionOfAGeneratorGetsItsOwnCaptures) {
  const proto::GraphDef graph = Exported(Main(R"(
      %d = "tf.GeneratorDatasetRegion"(%n) <{operandSegmentSizes = array<i32: 1, 0, 0>,
          output_shapes = [#tf_type.shape<>], output_types = [f32]}> ({
      ^bb0(%i: tensor<i32>):
        "tf.Yield"(%i) : (tensor<i32>) -> ()
      }, {
      ^bb0(%i: tensor<i32>):
        "tf.Yield"(%b) : (!f) -> ()
      }, {
      ^bb0(%i: tensor<i32>):
        "tf.Yield"(%i) : (tensor<i32>) -> ()
      }) : (tensor<i32>) -> tensor<!tf_type.variant> loc("d")
      %y = "tf.Neg"(%a) : (!f) -> !f)"));
  EXPECT_THAT(Outline(graph.node()), Contains("d = GeneratorDataset(n, b)"));
  EXPECT_EQ(Attr(graph, "d", "Tnext_func_args"), "list { type: DT_FLOAT }");
  EXPECT_EQ(Attr(graph, "d", "Tfinalize_func_args"), "list { }");
}

TEST(Regions, ExportLeavesTheModuleAsItWas) {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  const auto module = ParseIr(Main(R"(%y = "tf.CaseRegion"(%n) ({
      "tf.Yield"(%a) : (!f) -> () }) : (tensor<i32>) -> !f)"),
                              &context);
  const std::string before = SerializeIr(*module.value()).value();
  ASSERT_TRUE(Export(**module).ok());
  EXPECT_EQ(SerializeIr(**module).value(), before);
}

TEST(Regions, AMalformedOneIsALocatedError) {
  const struct {
    const char* body;
    const char* cause;
  } cases[] = {
      {R"(%y = "tf.IfRegion"(%p) ({ "tf.Yield"(%a) : (!f) -> () }) : (tensor<i1>) -> !f)",
       "needs 2 regions"},
      {R"(%y = "tf.CaseRegion"(%n) ({}) : (tensor<i32>) -> !f)", "one block"},
      {R"(%y = "tf.CaseRegion"(%n) ({ "tf.NoOp"() : () -> () }) : (tensor<i32>) -> !f)",
       "must end with 'tf.Yield'"},
      {R"(%y = "tf.CaseRegion"(%n) ({ "tf.Yield"() : () -> () }) : (tensor<i32>) -> !f)",
       "a value for each result"},
      {R"(%y = "tf.CaseRegion"(%n) ({ %0 = "tf.Neg"(%0) : (!f) -> !f "tf.Yield"(%0) : (!f) -> () }) : (tensor<i32>) -> !f)",
       "dominate"},
      {R"(%y = "tf.WhileRegion"(%a) ({ ^bb0(%v: !f): "tf.Yield"(%p, %b) : (tensor<i1>, !f) -> () }, { ^bb0(%v: !f): "tf.Yield"(%v) : (!f) -> () }) : (!f) -> !f)",
       "unchanged"},
  };
  for (const auto& [body, cause] : cases) {
    EXPECT_THAT(ExportText(Main(body)).error,
                AllOf(HasSubstr("in.mlir:3:"), HasSubstr(cause)));
  }
}

std::string Tfg(std::string_view body) {
  return absl::StrCat(R"(!f = tensor<f32>
      !i = tensor<i32>
      !c = !tf_type.control
      tfg.graph #tf_type.version<producer = 1, min_consumer = 0> {
      %p, %cp = Placeholder name("p") {dtype = i1} : () -> (tensor<i1>)
      %n, %cn = Placeholder name("n") {dtype = i32} : () -> (!i)
      %x, %cx = Placeholder name("x") {dtype = f32} : () -> (!f)
      )",
                      body, "\n}");
}

TEST(TfgRegions, IfKeepsWhatItsFunctionsHad) {
  const proto::GraphDef graph = Exported(Tfg(R"(
      %y, %cy = StatelessIfRegion %p [%cp] then {
        %m, %cm = Neg(%late) [%cn] name("m") {T = f32} : (!f) -> (!f)
        yield(%m) [%cm] : !f
      } else {
        yield(%x) : !f  // IfRegion %p
      } {_mlir_name = "y", then_attrs = {k = 1 : i64},
         then_region_attrs = #tfg.region_attrs<{sym_name = "yes", tf._noinline = true} [] [{tfg.name = "out"}]>
      } : (tensor<i1>) -> !f
      %late, %cl = Abs(%x) name("IfRegion %p") {T = f32} : (!f) -> (!f))"));
  EXPECT_THAT(Outline(graph.node()),
              Contains("y = StatelessIf(p, IfRegion %p, x, ^p, ^n)"));
  EXPECT_THAT(Functions(graph),
              ElementsAre("yes(arg, arg_1) {m = Neg(arg)} -> m:y:0, ^m",
                          "if_else(arg, arg_1) {} -> arg_1"));
  EXPECT_EQ(Attr(graph, "y", "then_branch"),
            R"(func { name: "yes" attr { key: "k" value { i: 1 } } })");
  EXPECT_EQ(Attr(graph, "y", "Tcond"), "type: DT_BOOL");
  EXPECT_TRUE(graph.library().function(0).attr().at("_noinline").b());
  EXPECT_EQ(graph.library().function(0).signature().output_arg(0).name(),
            "out");
}

TEST(TfgRegions, LoopsCarryTheirCaptures) {
  const proto::GraphDef graph = Exported(Tfg(R"(
      %w, %cw = StatefulWhileRegion(%x) {
      ^bb0(%v: !f, %k: !c):
        condition %p : tensor<i1> (%v) : !f
      } do {
      ^bb0(%v: !f, %k: !c):
        %b, %cb = CaseRegion %n { yield(%v) : !f }, { yield(%x) : !f } : (!i) -> !f
        yield(%b) [%k] : !f
      } {_mlir_name = "w", parallel_iterations = 3 : i64} : (!f) -> !f
      %f:2, %cf = tfg.ForRegion(%w, %x) [%cw] from %n to %n by %n {
      ^bb0(%i: !i, %u: !f, %v: !f, %ki: !c, %ku: !c, %kv: !c):
        yield(%v, %w) : !f, !f
      } {_mlir_name = "f"} : (!i, !i, !i, !f, !f) -> (!f, !f))"));
  EXPECT_THAT(Outline(graph.node()),
              AllOf(Contains("w = While(x, p, n, x)"),
                    Contains("f = For(n, n, n, w, x, w, ^w)")));
  EXPECT_THAT(
      Functions(graph),
      ElementsAre(
          "case_branch(arg, arg_1) {} -> arg",
          "case_branch_1(arg, arg_1) {} -> arg_1",
          "while_cond(arg, arg_1, arg_2, arg_3) {} -> arg_1",
          "while_body(arg, arg_1, arg_2, arg_3) {Case = Case(arg_2, "
          "arg, arg_3)} -> Case:output:0, arg_1, arg_2, arg_3",
          "for_body(arg, arg_1, arg_2, arg_3) {} -> arg_2, arg_3, arg_3"));
  EXPECT_EQ(Attr(graph, "w", "parallel_iterations"), "i: 3");
}

TEST(TfgRegions, TheGenericFormIsRead) {
  EXPECT_THAT(Outline(Exported(Tfg(R"(
      %y, %c = "tfg.CaseRegion"(%n) ({ "tfg.yield"(%x) : (!f) -> () })
          {_mlir_name = "y"} : (!i) -> (!f, !c))"))
                          .node()),
              Contains("y = Case(n, x)"));
}

TEST(TfgRegions, AMalformedOneIsALocatedError) {
  const struct {
    const char* body;
    const char* cause;
  } cases[] = {
      {"%y, %c = IfRegion %p then {} : (tensor<i1>) -> !f", "expected 'else'"},
      {"%y, %c = CaseRegion %n {} : (!i) -> !f", "one block"},
      {"%y, %c = CaseRegion %n { yield } : (!i) -> !f",
       "a value for each result"},
      {"%y, %c = CaseRegion %n { NoOp } : (!i) -> !f",
       "must end with 'tfg.yield'"},
      {"%y, %c = ForRegion(%x) from %n to %n by %n { yield(%x) : !f } : (!i, "
       "!i, !i, !f) -> !f",
       "needs 2 arguments"},
      {"%y, %c = WhileRegion(%x) { ^bb0(%v: !f, %k: !c): condition %p : "
       "tensor<i1> (%x) : !f } do { yield } : (!f) -> !f",
       "unchanged"},
      {R"(%c = "tfg.IfRegion"() ({ yield }, { yield }) : () -> !c)",
       "0 operands"},
      {R"("tfg.CaseRegion"(%n) ({ yield }) : (!i) -> ())", "control token"},
      {R"(%c = "tfg.MapRegion"() ({ yield }) : () -> !c)", "no GraphDef form"},
  };
  for (const auto& [body, cause] : cases) {
    EXPECT_THAT(ExportText(Tfg(body)).error,
                AllOf(HasSubstr("in.mlir:8:"), HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace graphlift::executor_test
