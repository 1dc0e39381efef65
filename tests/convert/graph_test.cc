// Edges, op definitions and edits, beyond what the golden files show.

#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "graphlift/roundtrip.h"
#include "tests/support/conversion.h"

namespace graphlift {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// Returns the IR, once it has been seen to export exactly.
std::string ExactIr(const Model& model, const ImportOptions& options = {}) {
  std::string ir = ImportText(model, options);
  EXPECT_THAT(ExportText(ir), EqualsModel(model)) << ir;
  return ir;
}

std::string Function(std::string_view fields) {
  return absl::StrCat(
      "library { function { signature { name: 'F' input_arg { name: 'x' type: "
      "DT_FLOAT } "
      "output_arg { name: 'y' type: DT_FLOAT } } ",
      fields, " } }");
}

constexpr std::string_view kUsesCustomOp =
    "node_def { name: 'c' op: 'Pair' input: 'x' } ret { key: 'y' value: "
    "'c:second:0' }";
constexpr std::string_view kCustomOp =
    "op { name: 'Pair' summary: 'Two.' output_arg { name: 'first' type: "
    "DT_BOOL } output_arg { name: 'second' type: DT_FLOAT } }";

TEST(OpDefinitions, GivenOnesTypeResultsAndAreCarried) {
  const std::string ir = ExactIr(GraphOf(Function(kUsesCustomOp)),
                                 {.ops = ParseText<proto::OpList>(absl::StrCat(
                                      kCustomOp, "op { name: 'Unused' }"))});
  EXPECT_THAT(ir,
              HasSubstr("(tensor<*xf32>) -> (tensor<*xi1>, tensor<*xf32>)"));
  EXPECT_THAT(ir, HasSubstr("graphlift.ops"));
  EXPECT_THAT(ir, Not(HasSubstr("Unused")));
  EXPECT_THAT(ir, Not(HasSubstr("Two.")));
}

TEST(OpDefinitions, ThoseOfAModelComeBeforeGivenOnes) {
  const Model model(ModelKind::kGraphDef,
                    GraphOf(Function(kUsesCustomOp)).bytes(),
                    {.ops = ParseText<proto::OpList>(kCustomOp)});
  for (const std::string_view given : {"", "op { name: 'Pair' }"}) {
    EXPECT_THAT(ExactIr(model, {.ops = ParseText<proto::OpList>(given)}),
                HasSubstr("-> (tensor<*xi1>, tensor<*xf32>)"));
  }
}

TEST(OpDefinitions, AnExportKeepsThoseThatTheIrCarries) {
  const std::string ir =
      ImportText(GraphOf(Function(kUsesCustomOp)),
                 {.ops = ParseText<proto::OpList>(kCustomOp)});
  EXPECT_THAT(ImportText(ExportText(ir).value()),
              HasSubstr("-> (tensor<*xi1>, tensor<*xf32>)"));
}

TEST(OpDefinitions, AMetaGraphsOwnListServesItsCustomOps) {
  const auto meta_graph = ParseText<proto::MetaGraphDef>(
      absl::StrCat("meta_info_def { stripped_op_list {", kCustomOp,
                   "} } graph_def {", Function(kUsesCustomOp), "}"));
  EXPECT_THAT(ExactIr(*Model::FromMessage(meta_graph)),
              HasSubstr("return(%c#1) : tensor<*xf32>"));
}

TEST(OpDefinitions, AnUnknownOpMakesItsFunctionGenericOnlyIfItsOutputsAreUsed) {
  EXPECT_THAT(ExactIr(GraphOf(Function(kUsesCustomOp))),
              HasSubstr("tfg.func generic @F"));
  EXPECT_THAT(
      ExactIr(GraphOf(Function("node_def { name: 'c' op: 'Log2File' input: 'x' "
                               "} ret { key: 'y' value: 'x' }"))),
      HasSubstr("tfg.func @F"));
}

TEST(Edges, EverySpellingInAGraphComesBack) {
  for (const std::string_view input :
       {"a:0", "a:00", "a:01", "a:", ":1", "", "^", "^a:0", "a:-1",
        "a:99999999999", "b:1", "b:1:0"}) {
    ExactIr(
        GraphOf(absl::StrCat("node { name: 'a' op: 'A' } node { name: 'b:1' "
                             "op: 'B' } node { name: 'n' op: 'N' input: '",
                             input, "' }")));
  }
}

TEST(Edges, EverySpellingInAFunctionComesBack) {
  for (const std::string_view input :
       {"x", "x:0", "x:1", "x:y:0", "u", "u:1", "u:y", "u:idx:0", "u:idx:1",
        "u:nope:0", "u:y:00", "u::0", "u:", "gone", "gone:a:1", "^x", "^gone",
        ""}) {
    ExactIr(GraphOf(Function(
        absl::StrCat("node_def { name: 'u' op: 'Unique' input: 'x' } node_def "
                     "{ name: 'n' op: 'NoOp' input: '",
                     input, "' } ret { key: 'y' value: '", input, "' }"))));
  }
}

TEST(Edges, AWholeListIsNotItsFirstTensor) {
  const std::string ir = ExactIr(GraphOf(
      Function("node_def { name: 's' op: 'Split' attr { key: 'num_split' value "
               "{ i: 2 } } } ret { key: 'y' value: 's:output' }")));
  EXPECT_THAT(
      ir,
      HasSubstr(
          R"("tfg.get_result"(%s) {name = "output", number = 0 : i32, whole})"));
}

TEST(Edges, HugeResultCountsTakeNoMemory) {
  const std::string ir = ExactIr(GraphOf(R"(
      node { name: "s" op: "Split" attr { key: "num_split" value { i: 2000000000 } } }
      node { name: "n" op: "AddN" input: ["s", "s:1999999999", "gone:2147483647"] })"));
  EXPECT_THAT(ir, HasSubstr(R"(get_result(%s) "" : 1999999999)"));
  EXPECT_LT(ir.size(), 1000);
}

TEST(Edges, ALongChainNeedsNoStack) {
  proto::GraphDef graph;
  for (int i = 0; i < 50000; ++i) {
    proto::NodeDef& node = *graph.add_node();
    node.set_name(absl::StrCat("n", i));
    node.set_op("Neg");
    node.add_input(absl::StrCat("n", (i + 1) % 50000));
  }
  const absl::StatusOr<Comparison> comparison =
      RoundTrip(*Model::FromMessage(graph));
  ASSERT_EQ(comparison.status(), absl::OkStatus());
  EXPECT_EQ(comparison->ToText(), "");
}

TEST(Functions, ReturnsThatDoNotMatchTheSignatureComeBack) {
  ExactIr(
      GraphOf(Function("ret { key: 'other' value: 'x' } control_ret { key: 'k' "
                       "value: 'gone' }")));
  ExactIr(
      GraphOf("library { function { signature { name: 'F' control_output: "
              "['k', 'k'] } } function {} }"));
  ExactIr(
      GraphOf("library { function { signature { attr { name: 'b' minimum: 3 } "
              "attr { name: '' } attr { name: 'b' type: 'int' } } } }"));
}

TEST(Functions, ResourceIdsAreNoWeightsHoweverMany) {
  std::string ids;
  for (int i = 0; i < 300; ++i)
    absl::StrAppend(&ids, "resource_arg_unique_id { key: ", i, " value: ", i,
                    " } ");
  ExactIr(GraphOf(Function(ids)));
}

TEST(Sizes, ALongStringThatRepeatsIsNotExpanded) {
  const std::string ir = ExactIr(GraphOf(
      absl::StrCat("node { attr { key: 'v' value { tensor { dtype: DT_STRING "
                   "tensor_shape { dim { size: 4096 } } string_val: ['a', '",
                   std::string(20000, 'b'), "'] } } } }")));
  EXPECT_LT(ir.size(), 50000);
}

TEST(DebugInfo, NeedNotBeUtf8) {
  ExactIr(Model(ModelKind::kGraphDef, absl::Cord("\x2a\x03\x0a\x01\xff")));
}

TEST(Edits, AFalseFlagIsOff) {
  const Model model = GraphOf(Function("ret { key: 'y' value: 'x' }"));
  EXPECT_THAT(ExportText(Edited(ImportText(model), "{tfg.name",
                                "{tfg.is_ref = false, tfg.name")),
              EqualsModel(model));
}

TEST(Edits, RenamingANodeKeepsHowItsUsersSpellThePort) {
  const std::string ir =
      ImportText(GraphOf("node { name: 'a' op: 'A' } node { name: 'n' op: 'N' "
                         "input: ['a:0', 'a', '^a'] }"));
  EXPECT_THAT(ExportText(Edited(ir, R"(name("a"))", R"(name("b"))")),
              EqualsGraph("node { name: 'b' op: 'A' } node { name: 'n' op: 'N' "
                          "input: ['b:0', 'b', '^b'] }"));
}

TEST(Edits, RewiringBeatsAStalePort) {
  const std::string ir =
      ImportText(GraphOf("node { name: 'a' op: 'Unique' } node { name: 'n' op: "
                         "'N' input: 'a:0' attr { key: 'k' value {} } }"));
  EXPECT_THAT(
      ExportText(Edited(Edited(ir, "N(%a#0)", "N(%a#1)"),
                        "{k} : !tf_type.tensor", "{k} : tensor<*xi32>")),
      EqualsGraph("node { name: 'a' op: 'Unique' } node { name: 'n' op: 'N' "
                  "input: 'a:1' attr { key: 'k' value {} } }"));
}

TEST(Edits, TheDefaultThatALoopWasGivenIsExportedOnceItIsChanged) {
  const std::string ir = ExactIr(GraphOf("node { name: 'w' op: 'While' }"));
  EXPECT_THAT(ExportText(Edited(ir, "parallel_iterations = 10",
                                "parallel_iterations = 3")),
              EqualsGraph("node { name: 'w' op: 'While' attr { key: "
                          "'parallel_iterations' value { i: 3 } } }"));
}

TEST(Edits, RenamingASignatureIsATextEdit) {
  const auto with_key = [](std::string_view key) {
    return *Model::FromMessage(ParseText<proto::SavedModel>(
        absl::StrCat("meta_graphs { graph_def {} signature_def { key: '", key,
                     "' value { method_name: 'm' } } }")));
  };
  EXPECT_THAT(ExportText(Edited(ImportText(with_key("serving_default")),
                                "serving_default", "predict")),
              EqualsModel(with_key("predict")));
}

TEST(HandWrittenIr, NodesWithoutNamesGetFreeOnes) {
  EXPECT_THAT(
      ExportText(R"(tfg.graph #tf_type.version<producer = 0, min_consumer = 0> {
                %a = NoOp
                %b = NoOp [%a] name("NoOp")
              })"),
      EqualsGraph("node { name: 'NoOp_1' op: 'NoOp' } node { name: 'NoOp' op: "
                  "'NoOp' input: '^NoOp_1' }"));
}

TEST(TensorFlowsIr, PropertiesAndNameLocationsAreRead) {
  EXPECT_THAT(
      ExportText(
          R"("tfg.graph"() <{version = #tf_type.version<producer = 0, min_consumer = 0>}> ({
                %0 = "tfg.If"() <{Tin = []}> {_mlir_name = "if"} : () -> !tf_type.control loc(fused["a@f", "b"])
              }) : () -> ())"),
      EqualsGraph(
          R"(node { name: "if" op: "If" attr { key: "Tin" value { list {} } }
                experimental_debug_info { original_node_names: ["a", "b"] original_func_names: "f" } })"));
}

TEST(SavedModels, HaveAnyNumberOfMetaGraphs) {
  for (const std::string_view text :
       {"", "meta_graphs {}",
        "saved_model_schema_version: 1 meta_graphs { graph_def {} } "
        "meta_graphs {}"}) {
    ExactIr(*Model::FromMessage(ParseText<proto::SavedModel>(text)));
  }
}

TEST(Writing, NeverStoresWhereAnOpWasRead) {
  const std::string ir =
      ImportText(GraphOf(Function("ret { key: 'y' value: 'x:0' }")));
  mlir::MLIRContext context;
  const auto module = ParseIr(ir, &context, "secret/path.mlir");
  for (const IrFormat format :
       {IrFormat::kGenericText, IrFormat::kBytecode, IrFormat::kText}) {
    EXPECT_THAT(*SerializeIr(**module, format), Not(HasSubstr("secret")));
  }
  EXPECT_EQ(*SerializeIr(**module), ir);
}

}  // namespace
}  // namespace graphlift
