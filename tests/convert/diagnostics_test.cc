// Each error and warning of import and export.

#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "tests/support/conversion.h"

namespace graphlift {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::string Repeat(std::string_view text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

// The nodes start on line 2.
std::string InGraph(std::string_view nodes) {
  return absl::StrCat(
      "tfg.graph #tf_type.version<producer = 1, min_consumer = 0> {\n", nodes,
      "\n}\n");
}

std::string InFunction(std::string_view body, std::string_view attrs = "") {
  return absl::StrCat(
      R"(tfg.func @F(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32> {tfg.name = "y"}) )",
      attrs, " {\n", body, "\n}\n");
}

void ExpectRefused(std::string_view ir, std::string_view message) {
  EXPECT_THAT(ExportText(ir), FailsWith(std::string(message)))
      << ir.substr(0, 500);
}

void ExpectValueRefused(std::string_view attr, std::string_view cause) {
  ExpectRefused(
      InGraph(absl::StrCat(R"(%n = NoOp name("n") {v = )", attr, "}")),
      absl::StrCat("m.mlir:2:6: error: node 'n': attribute 'v': ", cause));
}

absl::Status ImportStatus(const Model& model) {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  return Import(model, &context).status();
}

TEST(ImportErrors, TwoNodesOfOneNameAreFoundInTheText) {
  const std::string path = NewFolder() + "g.pbtxt";
  PutFile(path,
          "library { function { signature { name: 'F' }\n  node_def { name: "
          "'a' }\n  node_def { name: 'a' } } }");
  EXPECT_THAT(
      ImportStatus(*ReadModel(path)).message(),
      HasSubstr("g.pbtxt:3:3: error: function 'F': two nodes are named 'a'"));
}

TEST(ImportErrors, TwoFunctionsOfOneName) {
  EXPECT_THAT(
      ImportStatus(GraphOf("library { function { signature { name: 'F' } } "
                           "function { signature { name: 'F' } } }"))
          .message(),
      HasSubstr("two functions are named 'F'"));
}

TEST(ImportErrors, DamagedBytesNameTheNodeAndTheAttribute) {
  const auto status = [](std::string_view bytes) {
    return ImportStatus(Model(ModelKind::kGraphDef, absl::Cord(bytes)));
  };
  EXPECT_THAT(
      status("\x0a\x0c\x0a\x01n\x2a\x07\x0a\x01v\x12\x02\x12\x09").message(),
      HasSubstr("node 'n': attribute 'v': not a valid AttrValue"));
  EXPECT_THAT(status("\x0a\x03\x0a\x01\xff").message(),
              HasSubstr("must be UTF-8"));
  EXPECT_THAT(status("\x0a\x05\x0a").message(),
              HasSubstr("not a valid GraphDef"));
}

TEST(ImportErrors, OnlyLinalgTakesACheckpoint) {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  for (const Dialect dialect :
       {Dialect::kTfg, Dialect::kExecutor, Dialect::kSavedModel}) {
    EXPECT_THAT(
        Import(Model(), &context, {.dialect = dialect, .checkpoint = "model"})
            .status()
            .message(),
        HasSubstr("the option `checkpoint` needs the option `dialect`"));
  }
}

TEST(ImportWarnings, MissingNodesAreListedTogetherAndSorted) {
  std::vector<std::string> warnings;
  ImportText(GraphOf("node { name: 'n' op: 'AddN' input: ['g', 'f:1', 'e', "
                     "'d', 'c', 'b', '^a', 'g'] }"),
             {.warn = [&](std::string_view warning) {
               warnings.emplace_back(warning);
             }});
  EXPECT_THAT(
      warnings,
      ElementsAre("warning: inputs name 7 nodes that the graph lacks, kept as "
                  "tfg.external: 'a', 'b', 'c', 'd', 'e' and 2 more"));
}

TEST(ExportErrors, ValuesWithNoProtobufForm) {
  ExpectValueRefused("affine_map<(d0) -> (d0)>",
                     "'affine_map<(d0) -> (d0)>' has no protobuf form");
  ExpectValueRefused("{a = 1}", "a dictionary has no protobuf form");
  ExpectValueRefused("[1, [2]]", "list item '1': a list has no protobuf form");
  ExpectValueRefused("sparse<[[0]], [1]> : tensor<2xi32>",
                     "a sparse tensor has no protobuf form");
  ExpectValueRefused(
      "#tf_type.func<@f, {t = index}>",
      "attribute 't': the type 'index' is no TensorFlow DataType");
  ExpectValueRefused("18446744073709551615 : ui64",
                     "'18446744073709551615 : ui64' is out of range");
  ExpectValueRefused("1.0e300", "'1.000000e+300 : f64' is out of range");
  ExpectValueRefused(R"(#tf_type.placeholder<"\FF">)", "a name must be UTF-8");
}

TEST(ExportErrors, TensorsThatCannotBeRead) {
  ExpectValueRefused("dense_resource<__elided__> : tensor<64xf32>",
                     "the tensor's data was elided");
  ExpectValueRefused("dense_resource<gone> : tensor<64xf32>",
                     "the resource 'gone' has no data");
  ExpectValueRefused(
      R"(dense<"a"> : tensor<!tf_type.variant>)",
      "a tensor of DT_VARIANT must be written as a tensor_proto");
  ExpectValueRefused(R"(#tf_type<tensor_proto : "0x41"> : tensor<f32>)",
                     "expected tftensor$ and the text of a TensorProto");
  ExpectValueRefused(
      R"(#tf_type<tensor_proto : "0x746674656E736F7224"> : tensor<2xf32>)",
      "the tensor_proto holds a 'tensor<!tf_type.dtype<0>>', not a "
      "'tensor<2xf32>'");
  ExpectRefused(
      InGraph(
          R"(%n = NoOp name("n") {v = dense_resource<r> : tensor<2xi32>})") +
          R"({-# dialect_resources: {builtin: {r: "0x0400000001000000"}} #-})",
      "attribute 'v': the resource 'r' has 4 bytes, which is the wrong size "
      "for 'tensor<2xi32>'");
}

TEST(ExportErrors, NamesInATensorProtoMustBeUtf8) {
  for (const std::string_view field :
       {"resource_handle_val { name: '\\377' }",
        "variant_val { tensors { variant_val { type_name: '\\377' } } }"}) {
    const std::string hex = absl::BytesToHexString(
        absl::StrCat("tftensor$dtype: DT_VARIANT ", field));
    ExpectValueRefused(absl::StrCat("#tf_type<tensor_proto : \"0x", hex,
                                    "\"> : tensor<!tf_type.variant>"),
                       "its field '");
  }
}

TEST(ExportErrors, NamesThatCannotBeExported) {
  ExpectRefused(InGraph("%a = NoOp name(\"n\")\n%b = NoOp name(\"n\")"),
                "m.mlir:3:6: error: two nodes are named 'n'");
  ExpectRefused(InGraph(R"(%a = NoOp name("\FF"))"),
                "m.mlir:2:6: error: node '\\377': a name must be UTF-8");
  ExpectRefused(InGraph("%a, %c = A name(\"^a\") : () -> (tensor<f32>)\n%b = "
                        "B(%a) name(\"b\") : tensor<f32>"),
                "m.mlir:3:6: error: node 'b': the input '^a' would read as a "
                "control input");
  ExpectRefused(InGraph("%a, %c = A name(\"a\") : () -> (!tf_type.tensor)\n%r "
                        "= get_result(%a) \"out\" : 0\n%b = B(%r) name(\"b\") "
                        ": !tf_type.tensor"),
                "node 'b': only in a function can get_result name an output");
}

TEST(ExportErrors, NamesThatWouldFindSomethingElse) {
  ExpectRefused(
      R"(tfg.func @F(%a: f32 {tfg.name = "x"}, %b: f32 {tfg.name = "x"}) -> (f32) { return(%b) : f32 })",
      "function 'F': two arguments are named 'x'");
  ExpectRefused(
      InFunction("%n = NoOp [%x.ctl] name(\"x\")\nreturn(%x) : tensor<f32>"),
      "an argument and a node are named 'x'");
  ExpectRefused(
      InGraph("%e = tfg.external name(\"n\")\n%n = NoOp [%e] name(\"n\")"),
      "m.mlir:2:6: error: 'n' is in the graph");
  ExpectRefused(InGraph("%e = tfg.external\n%n = NoOp [%e]"),
                "a tfg.external that a node reads needs a name");
  ExpectRefused(InGraph("%a:2, %c = A : () -> (!tf_type.tensor, "
                        "!tf_type.tensor)\n%r = get_result(%a#1) \"\" : 0"),
                "needs a node's first result");
}

TEST(ExportErrors, OutputsThatAFunctionCannotName) {
  ExpectRefused(
      InFunction("%a, %c = MyOp name(\"a\") : () -> "
                 "(tensor<f32>)\nreturn(%a) : tensor<f32>"),
      "function 'F': result 'y': the outputs of the unknown op "
      "'MyOp' have no names; give its definition with the option `ops`");
  ExpectRefused(
      InFunction("%a:2, %c = Neg(%x) name(\"a\") : (tensor<f32>) -> "
                 "(tensor<f32>, tensor<f32>)\n%b = B(%a#1) name(\"b\") : "
                 "tensor<f32>\nreturn(%x) : tensor<f32>"),
      "m.mlir:3:6: error: function 'F': node 'b': by its op and attributes, "
      "node 'a' has no result 1");
  ExpectRefused(InFunction("%a = NoOp name(\"a\")\nreturn(%x) [%a {tfg.name = "
                           "\"k\"}, %x.ctl {tfg.name = \"k\"}] : tensor<f32>"),
                "function 'F': two outputs are named 'k'");
}

TEST(ExportErrors, MalformedFunctionAttributes) {
  const auto with = [](std::string_view attrs) {
    return InFunction("return(%x) : tensor<f32>",
                      absl::StrCat("attributes {", attrs, "}"));
  };
  ExpectRefused(with("tf.v = {}"),
                "m.mlir:1:1: error: function 'F': attribute 'v': a dictionary "
                "has no protobuf form");
  ExpectRefused(with("gradient = \"G\""),
                "attribute 'gradient' failed to satisfy constraint");
  ExpectRefused(with("tfg.func_attrs = 1"),
                "tfg.func_attrs must be a dictionary");
  ExpectRefused(
      with("tfg.func_attrs = {T = {typo = 1}}"),
      "declared attribute 'T': a declared attribute has no field 'typo'");
  ExpectRefused(with("rest = {signature = {sumary = \"\"}}"),
                "attribute 'rest': field 'signature': field 'sumary': OpDef "
                "has no such field");
  ExpectRefused(
      with("resource_arg_unique_ids_keys = dense<0> : tensor<2xi32>, "
           "resource_arg_unique_ids_values = dense<0> : tensor<2xi32>"),
      "argument 0 has two resource ids");
  ExpectRefused(
      Edited(with("tf.v"), "tfg.name = \"x\"",
             "tfg.name = \"x\", tfg.handle_data = [1]"),
      "argument 'x': attribute 'tfg.handle_data': expected a tensor type");
}

TEST(ExportErrors, TwoSpellingsOfOneKey) {
  constexpr std::string_view kTwice = "the key 'a' is given twice";
  const std::string returns = "return(%x) : tensor<f32>";
  ExpectValueRefused("#tf_type.func<@f, {a = 1, _mlir_key.a = 2}>", kTwice);
  ExpectRefused(InGraph(R"(%n = NoOp name("n") {a = 1, _mlir_key.a = 2})"),
                kTwice);
  ExpectRefused(
      InFunction(returns,
                 "attributes {tfg.func_attrs = {a = {}, _mlir_key.a = {}}}"),
      kTwice);
  ExpectRefused(Edited(InFunction(returns), R"(tfg.name = "x")",
                       R"(tfg.name = "x", tf.a = 1, tfg.arg_attrs = {a = 2})"),
                kTwice);
  ExpectRefused(
      "module attributes {graphlift.meta_graph = {collection_def = "
      "{a = {}, _mlir_key.a = {}}}} {}",
      kTwice);
  ExpectRefused(
      InFunction(returns,
                 R"(attributes {rest = {arg_attr = {"01" = {}, "1" = {}}}})"),
      "the key '1' is given twice");
  // The node's name is no AttrValue, and only the first escape is taken off.
  EXPECT_EQ(
      ExportText(InGraph(R"(%n = NoOp name("n") {_mlir_key._mlir_name = 1, )"
                         "_mlir_key.a = 2, _mlir_key._mlir_key.a = 3}"))
          .status(),
      absl::OkStatus());
}

TEST(ExportErrors, MalformedMetaGraphs) {
  const auto with = [](std::string_view fields) {
    return absl::StrCat("module attributes {graphlift.meta_graph = {", fields,
                        "}} {}");
  };
  ExpectRefused(with("saver_def = {sharded = 1}"),
                "field 'saver_def': field 'sharded': expected true or false, "
                "but found '1 : i64'");
  ExpectRefused(with("graph_def = {}"),
                "the graph of a MetaGraph is the module's body");
  ExpectRefused(with("saver_def = {version = \"V3\"}"),
                "is no CheckpointFormatVersion");
  ExpectRefused(with("saver_def = {max_to_keep = 4000000000}"),
                "is out of range");
  ExpectRefused(
      with("collection_def = {c = {node_list = {}, bytes_list = {}}}"),
      "key 'c': field 'node_list': cannot be set together with 'bytes_list'");
  ExpectRefused(with("unknown_fields = \"\\FF\""), "not a valid MetaGraphDef");
  ExpectRefused(
      "module attributes {graphlift.saved_model = {}} {\n" + InGraph("") + "}",
      "must be in a module with the attribute graphlift.meta_graph");
}

TEST(ExportErrors, ModulesThatHoldNoOneGraph) {
  ExpectRefused("module {}", "m.mlir: error: the module holds no graph");
  ExpectRefused(InGraph("") + InGraph(""),
                "m.mlir:4:1: error: a module can hold only one tfg.graph");
  ExpectRefused(InGraph("") + "module {}",
                "m.mlir:4:1: error: 'builtin.module' has no GraphDef form");
}

TEST(ExportErrors, ALaterFormatGivesBothNumbers) {
  constexpr std::string_view kMessage =
      "m.mlir: error: the IR has format version 7, but this graphlift reads up "
      "to version 2";
  ExpectRefused(
      "module attributes {graphlift.format = 7} {\n" + InGraph("") + "}",
      kMessage);
  ExpectRefused(
      "module attributes {graphlift.format = 7 : i64} {\n  some new syntax\n}",
      kMessage);
}

TEST(ExportErrors, GiveTheRealLineOfAnOpWithAWrittenLocation) {
  const std::string node =
      R"(%n = NoOp name("n") {v = {}} loc(fused<{ports = []}>["elsewhere":9:9]))";
  ExpectRefused(InGraph("\n" + node), "m.mlir:3:6: error: node 'n'");
  ExpectRefused(InGraph("\n" + node + " // makes MLIR's own parser read it"),
                "m.mlir:3:6: error: node 'n'");
}

TEST(SyntaxErrors, GiveTheLineAndTheNode) {
  ExpectRefused(InGraph(R"(%n = NoOp name("n") {v = })"),
                "m.mlir:2:25: error: node 'n': expected attribute value");
  ExpectRefused(InGraph(R"(%n = NoOp [%gone] name("n"))"),
                "m.mlir:2:12: error: node 'n': use of undeclared SSA value");
  const auto with = [](std::string_view attr) {
    return InGraph(absl::StrCat("%n = NoOp {v = ", attr, "}"));
  };
  ExpectRefused(with("#tf_type.shape<2y3>"), "expected a shape such as <2x-1>");
  ExpectRefused(with("#tf_type.shap<2>"), "unknown attribute '#tf_type.shap'");
  ExpectRefused(with("!tf_type.strin"), "unknown type '!tf_type.strin'");
  ExpectRefused(with("!tf_type.string<tensor<f32>>"),
                "only a resource or a variant has subtypes");
  ExpectRefused(with("#tf_type.full_type<prod>"), "unknown full type 'prod'");
  ExpectRefused(with(R"(#tf_type<tensor_proto : "41"> : tensor<f32>)"),
                "expected #tf_type<tensor_proto");
}

TEST(SyntaxErrors, NameWhatAPastedLineMayHide) {
  ExpectRefused(InGraph("%n =\u00A0NoOp"),
                "m.mlir:2:5: error: unexpected character; look for a no-break");
}

TEST(SyntaxErrors, QuoteTheInputAsUtf8) {
  ExpectRefused(InGraph("%n = NoOp {v = #other.attr<\xff>}"), "attr<\uFFFD>");
}

TEST(SyntaxErrors, TruncatedBytecode) {
  const std::string bytecode = ImportText(
      GraphOf("node { name: 'n' op: 'NoOp' }"), {}, IrFormat::kBytecode);
  for (size_t size = 4; size < bytecode.size(); ++size)
    ExpectRefused(bytecode.substr(0, size),
                  "m.mlir: error: damaged or truncated bytecode");
}

TEST(Verifier, RefusesOpsThatAreNoNodes) {
  ExpectRefused(InGraph(R"("tfg.A"() {_mlir_name = "a"} : () -> ())"),
                "m.mlir:2:1: error: node 'a': the last result, and no other, "
                "must be a control token");
  ExpectRefused(InGraph(R"(%a = "tfg.A"() ({}) : () -> !tf_type.control)"),
                "is a region op, which has no GraphDef form");
  ExpectRefused(
      InGraph(
          R"(%a:2 = "tfg.A"(%a#1, %a#0) : (!tf_type.control, i1) -> (i1, !tf_type.control))"),
      "control operands must follow data operands");
  ExpectRefused(InGraph("%a = A {_mlir_device = 1}"),
                "attribute '_mlir_device' must be a string");
  ExpectRefused(InGraph("%a = A {_mlir_fulltype = 1}"),
                "attribute '_mlir_fulltype' must be a full type");
  ExpectRefused(InGraph(R"(%a = tfg.external [%a] name("a"))"),
                "a node outside the graph cannot have inputs");
  ExpectRefused(InGraph("builtin.module {}"), "'builtin.module' is no node");
}

TEST(Verifier, RefusesIllFormedFunctions) {
  ExpectRefused(InFunction("%a = NoOp"),
                "function 'F': the body must end with 'return'");
  ExpectRefused(
      InFunction("return"),
      "m.mlir:2:1: error: function 'F': returns 0 values but declares 1");
  ExpectRefused("tfg.func generic @F() -> (!tf_type.control) {\nreturn\n}",
                "returns 0 control tokens but declares 1");
  ExpectRefused(InFunction("return(%x) : tensor<f32>",
                           "attributes {resource_arg_unique_ids_keys = "
                           "dense<0> : tensor<1xi32>}"),
                "needs one resource id for each key");
  ExpectRefused(
      R"("tfg.func"() <{sym_name = "F", function_type = (f32) -> ()}> ({^bb(%x: f32): "tfg.return"() <{control_ret_attrs = []}> : () -> ()}) : () -> ())",
      "each argument must be followed by its control token");
}

TEST(Limits, NestingInText) {
  ExpectRefused(
      InGraph("%n = NoOp {v = " + Repeat("[", 100000)),
      "m.mlir:2:514: error: nested deeper than the limit of 500 levels");
  ExpectRefused(InGraph("%n = NoOp {v = affine_map<(d0) -> (" +
                        Repeat("- ", 300000) + "d0)>}"),
                "an affine map or set is longer than the limit");
  std::string deep = "#a0 = [1]\n";
  std::string wide = "#a0 = [1]\n";
  for (int i = 1; i < 1000; ++i) {
    absl::StrAppend(&deep, "#a", i, " = [#a", i - 1, "]\n");
    absl::StrAppend(&wide, "#a", i, " = [#a", i - 1, ", #a", i - 1, "]\n");
  }
  ExpectRefused(deep, "nested deeper than the limit");
  ExpectRefused(wide, "stand for more than the limit");
}

TEST(Limits, ExportWritesNothingDeeperThanProtobufReads) {
  const auto nested = [](int levels) {
    return InGraph(absl::StrCat(
        "%n = NoOp {v = ", Repeat("#tf_type.func<@f, {v = ", levels), "1",
        Repeat("}>", levels), "}"));
  };
  EXPECT_EQ(ExportText(nested(32))->ToGraphDef().status(), absl::OkStatus());
  ExpectRefused(nested(33),
                "nested deeper than protobuf's limit of 100 levels");
}

TEST(Limits, ASplatIsNotExpandedBeyondWhatAModelHolds) {
  ExpectRefused(
      InGraph(
          R"(%n = NoOp {v = dense<1> : tensor<1073741824xi32>} loc(fused<{attrs = {v = {content = 1073741824}}}>[unknown]))"),
      "the tensor is 2 GiB or more");
}

TEST(ExportWarnings, DroppedLocations) {
  const std::string ir =
      ImportText(GraphOf("node { name: 'n' op: 'NoOp' experimental_debug_info "
                         "{ original_node_names: 'old' } }"));
  std::vector<std::string> warnings;
  ASSERT_TRUE(ExportText(ir, &warnings).ok());
  EXPECT_THAT(warnings, IsEmpty());
  ASSERT_TRUE(ExportText(Edited(Edited(ir, " loc(", " // "), " loc(", " // "),
                         &warnings)
                  .ok());
  EXPECT_THAT(warnings,
              ElementsAre(HasSubstr(
                  "m.mlir: warning: the IR's locations were dropped")));
}

TEST(ExportWarnings, AttributesThatAModelHasNoPlaceFor) {
  std::vector<std::string> warnings;
  ASSERT_TRUE(ExportText(InFunction("return(%x) : tensor<f32>",
                                    "attributes {_noinline = true}"),
                         &warnings)
                  .ok());
  EXPECT_THAT(
      warnings,
      ElementsAre("m.mlir:1:1: warning: attribute '_noinline' in 'tfg.func' "
                  "has no place in a model, and is left out"));
}

TEST(ExportWarnings, EditsThatHaveNoEffect) {
  std::vector<std::string> warnings;
  ASSERT_TRUE(
      ExportText(
          InFunction(
              R"(return(%x) [%x.ctl {tfg.nmae = "k"}] {foo} : tensor<f32>)",
              R"(attributes {control_output = ["k"]})"),
          &warnings)
          .ok());
  EXPECT_THAT(warnings,
              ElementsAre(HasSubstr("'control_output'"),
                          HasSubstr("'tfg.nmae'"), HasSubstr("'foo'")));
}

TEST(ExportWarnings, AMisspelledModuleAttribute) {
  std::vector<std::string> warnings;
  ASSERT_TRUE(ExportText("module attributes {graphlift.metagraph = {}} {\n" +
                             InGraph("") + "}",
                         &warnings)
                  .ok());
  EXPECT_THAT(
      warnings,
      ElementsAre(HasSubstr(
          "attribute 'graphlift.metagraph' in 'builtin.module' has no place")));
}

}  // namespace
}  // namespace graphlift
