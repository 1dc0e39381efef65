// Each rule for a value: its text proto beside its MLIR, checked both ways.

#include "graphlift/values.h"

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "graphlift/node.h"
#include "mlir/Support/DebugStringHelper.h"
#include "tests/support/conversion.h"

namespace graphlift {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;

Model NodeWith(std::string_view value) {
  return GraphOf(
      absl::StrCat(R"(node { name: "n" op: "NoOp" attr { key: "v" value {)",
                   value, "} } }"));
}

std::string NodeText(std::string_view attr, std::string_view hint = "") {
  return absl::StrCat(
      R"(%n.ctl = NoOp name("n") {v)", attr.empty() ? "" : " = ", attr, "}",
      hint.empty()
          ? ""
          : absl::StrCat(" loc(fused<{attrs = {v = {", hint, "}}}>[unknown])"),
      "\n");
}

std::string InGraph(std::string_view node) {
  return absl::StrCat(
      "tfg.graph #tf_type.version<producer = 0, min_consumer = 0> {\n", node,
      "}\n");
}

void ExpectRule(std::string_view value, std::string_view attr,
                std::string_view hint = "") {
  SCOPED_TRACE(value);
  EXPECT_THAT(ImportText(NodeWith(value)), HasSubstr(NodeText(attr, hint)));
  EXPECT_THAT(ExportText(InGraph(NodeText(attr, hint))),
              EqualsModel(NodeWith(value)));
}

void ExpectExports(std::string_view attr, std::string_view hint,
                   std::string_view value) {
  EXPECT_THAT(ExportText(InGraph(NodeText(attr, hint))),
              EqualsModel(NodeWith(value)))
      << attr;
}

std::string Tensor(std::string_view dtype, std::initializer_list<int64_t> sizes,
                   std::string_view fields) {
  std::string text = absl::StrCat("dtype: ", dtype, " tensor_shape { ");
  for (const int64_t size : sizes)
    absl::StrAppend(&text, size == 0
                               ? "dim { } "
                               : absl::StrCat("dim { size: ", size, " } "));
  return absl::StrCat("tensor { ", text, "}", fields.empty() ? "" : " ", fields,
                      " }");
}

// `value` is "tensor { ... }", spelled as protobuf prints it on one line.
void ExpectVerbatim(std::string_view value, std::string_view type) {
  const std::string_view fields = value.substr(9, value.size() - 11);
  const std::string hex = absl::AsciiStrToUpper(
      absl::BytesToHexString(absl::StrCat("tftensor$", fields)));
  ExpectRule(value,
             absl::StrCat("#tf_type<tensor_proto : \"0x", hex, "\"> : ", type));
}

TEST(Values, Scalars) {
  ExpectRule("", "");
  ExpectRule(R"(s: "a\"\\\n\377")", R"("a\22\\\0A\FF")");
  ExpectRule("i: -9223372036854775808", "-9223372036854775808 : i64");
  ExpectRule("f: 0.1", "1.000000e-01 : f32");
  ExpectRule("f: -0.0", "-0.000000e+00 : f32");
  ExpectRule("f: -inf", "0xFF800000 : f32");
  ExpectRule("b: false", "false");
  ExpectRule(R"(placeholder: "T")", R"(#tf_type.placeholder<"T">)");
}

TEST(Values, MangledStringsStayStrings) {
  ExpectRule(R"(s: "tfdtype$DT_FLOAT")", R"("tfdtype$DT_FLOAT")");
}

TEST(Values, EveryDataType) {
  constexpr std::string_view kTypes[][3] = {
      {"FLOAT", "f32", "f32ref"},
      {"DOUBLE", "f64", "f64ref"},
      {"HALF", "f16", "halfref"},
      {"BFLOAT16", "bf16", "bfloat16ref"},
      {"BOOL", "i1", "boolref"},
      {"INT2", "si2", "int2ref"},
      {"INT4", "si4", "int4ref"},
      {"INT8", "i8", "int8ref"},
      {"INT16", "i16", "int16ref"},
      {"INT32", "i32", "int32ref"},
      {"INT64", "i64", "int64ref"},
      {"UINT2", "ui2", "uint2ref"},
      {"UINT4", "ui4", "uint4ref"},
      {"UINT8", "ui8", "uint8ref"},
      {"UINT16", "ui16", "uint16ref"},
      {"UINT32", "ui32", "uint32ref"},
      {"UINT64", "ui64", "uint64ref"},
      {"COMPLEX64", "complex<f32>", "complex64ref"},
      {"COMPLEX128", "complex<f64>", "complex128ref"},
      {"STRING", "!tf_type.string", "stringref"},
      {"RESOURCE", "!tf_type.resource", "resourceref"},
      {"VARIANT", "!tf_type.variant", "variantref"},
      {"QINT8", "!tf_type.qint8", "qint8ref"},
      {"QINT16", "!tf_type.qint16", "qint16ref"},
      {"QINT32", "!tf_type.qint32", "qint32ref"},
      {"QUINT8", "!tf_type.quint8", "quint8ref"},
      {"QUINT16", "!tf_type.quint16", "quint16ref"},
      {"FLOAT8_E5M2", "f8E5M2", "float8e5m2ref"},
      {"FLOAT8_E4M3FN", "f8E4M3FN", "float8e4m3fnref"},
      {"FLOAT8_E4M3FNUZ", "f8E4M3FNUZ", "float8e4m3fnuzref"},
      {"FLOAT8_E4M3B11FNUZ", "f8E4M3B11FNUZ", "float8e4m3b11fnuzref"},
      {"FLOAT8_E5M2FNUZ", "f8E5M2FNUZ", "float8e5m2fnuzref"}};
  EXPECT_EQ(2 * std::size(kTypes) + 1,
            static_cast<size_t>(proto::DataType_descriptor()->value_count()));
  for (const auto& [name, type, ref] : kTypes) {
    ExpectRule(absl::StrCat("type: DT_", name), type);
    ExpectRule(absl::StrCat("type: DT_", name, "_REF"),
               absl::StrCat("!tf_type.", ref));
  }
  ExpectRule("type: DT_INVALID", "!tf_type.dtype<0>");
  ExpectRule("type: 77", "!tf_type.dtype<77>");
}

TEST(Values, Shapes) {
  ExpectRule("shape {}", "#tf_type.shape<>");
  ExpectRule("shape { unknown_rank: true }", "#tf_type.shape<*>");
  ExpectRule(
      "shape { dim {} dim { size: 3 } dim { size: -1 } dim { size: -2 } }",
      "#tf_type.shape<0x3x-1x-2>");
  ExpectRule(R"(shape { dim { size: 2 name: "rows" } })", "#tf_type.shape<2>",
             R"(shape = {dim = [{name = "rows", size = 2 : i64}]})");
  ExpectRule("shape { dim { size: 2 } unknown_rank: true }",
             "#tf_type.shape<*>",
             "shape = {dim = [{size = 2 : i64}], unknown_rank = true}");
}

TEST(Values, Lists) {
  ExpectRule("list {}", "[]");
  ExpectRule("list { i: [1, 2] }", "[1, 2]");
  ExpectRule(
      R"(list { s: "a" i: 1 f: 2 b: true type: DT_BOOL shape {} func { name: "f" } })",
      R"(["a", 1, 2.000000e+00 : f32, true, i1, #tf_type.shape<>, #tf_type.func<@f, {}>])");
  ExpectRule(absl::StrCat("list {", Tensor("DT_INT32", {}, "int_val: 1"),
                          Tensor("DT_INT32", {}, ""), "}"),
             "[dense<1> : tensor<i32>, dense<0> : tensor<i32>]",
             "items = [{}, {listed = 0 : i64}]");
}

TEST(Values, Funcs) {
  ExpectRule("func {}", R"(#tf_type.func<"", {}>)");
  ExpectRule(
      R"(func { name: "a b" attr { key: "g.n" value { func { name: "g" } } } attr { key: "" value { i: 1 } } })",
      R"(#tf_type.func<@"a b", {_mlir_key. = 1 : i64, g.n = #tf_type.func<@g, {}>}>)");
}

TEST(Tensors, WhatPythonWritesNeedsNoHint) {
  ExpectRule(Tensor("DT_FLOAT", {}, "float_val: 2.5"),
             "dense<2.500000e+00> : tensor<f32>");
  ExpectRule(Tensor("DT_INT16", {2}, R"(tensor_content: "\1\0\377\377")"),
             "dense<[1, -1]> : tensor<2xi16>");
  ExpectRule(Tensor("DT_INT64", {1 << 30, 1 << 30}, "int64_val: 7"),
             "dense<7> : tensor<1073741824x1073741824xi64>");
  ExpectRule(Tensor("DT_BOOL", {2}, "bool_val: [true, false]"),
             "dense<[true, false]> : tensor<2xi1>");
  ExpectRule(Tensor("DT_UINT16", {2}, "int_val: [0, 65535]"),
             "dense<[0, 65535]> : tensor<2xui16>");
  ExpectRule(Tensor("DT_HALF", {}, "half_val: 15360"),
             "dense<1.000000e+00> : tensor<f16>");
  ExpectRule(Tensor("DT_COMPLEX64", {1}, "scomplex_val: [1, 2]"),
             "dense<(1.000000e+00,2.000000e+00)> : tensor<1xcomplex<f32>>");
  ExpectRule(Tensor("DT_STRING", {2}, R"(string_val: ["a", ""])"),
             R"(dense<["a", ""]> : tensor<2x!tf_type.string>)");
  ExpectRule(Tensor("DT_FLOAT", {2, 0}, ""), "dense<> : tensor<2x0xf32>");
}

TEST(Tensors, OtherEncodingsGetAHint) {
  ExpectRule(Tensor("DT_INT8", {2}, "int_val: [-128, 127]"),
             "dense<[-128, 127]> : tensor<2xi8>", "listed = 2 : i64");
  ExpectRule(Tensor("DT_INT32", {4}, "int_val: [1, 2]"),
             "dense<[1, 2, 2, 2]> : tensor<4xi32>", "listed = 2 : i64");
  ExpectRule(Tensor("DT_INT32", {3}, ""), "dense<0> : tensor<3xi32>",
             "listed = 0 : i64");
  ExpectRule(Tensor("DT_UINT8", {3}, R"(tensor_content: "\5\5\5")"),
             "dense<5> : tensor<3xui8>", "content = 3 : i64");
  ExpectRule(Tensor("DT_STRING", {2}, R"(tensor_content: "\2\1abc")"),
             R"(dense<["ab", "c"]> : tensor<2x!tf_type.string>)",
             "content = 2 : i64");
  ExpectRule("tensor { dtype: DT_INT32 int_val: 7 }", "dense<7> : tensor<i32>",
             "no_shape");
  ExpectRule(Tensor("DT_INT32", {}, "int_val: 7 version_number: 1"),
             "dense<7> : tensor<i32>",
             "tensor_rest = {version_number = 1 : i64}");
}

TEST(Tensors, WhatHasNoDenseFormStaysATextProto) {
  ExpectVerbatim(Tensor("DT_QINT8", {1}, "int_val: -3"),
                 "tensor<1x!tf_type.qint8>");
  ExpectVerbatim(Tensor("DT_INT4", {1}, "int_val: 7"), "tensor<1xsi4>");
  ExpectVerbatim(
      Tensor("DT_VARIANT", {}, R"(variant_val { type_name: "Box" })"),
      "tensor<!tf_type.variant>");
  ExpectVerbatim(
      Tensor("DT_RESOURCE", {}, R"(resource_handle_val { name: "v" })"),
      "tensor<!tf_type.resource>");
}

TEST(Tensors, IllFormedOnesStayATextProto) {
  ExpectVerbatim(Tensor("DT_INT8", {}, "int_val: 300"), "tensor<i8>");
  ExpectVerbatim(Tensor("DT_INT32", {}, "int_val: 1 int_val: 2"),
                 "tensor<i32>");
  ExpectVerbatim(Tensor("DT_INT32", {}, "float_val: 1"), "tensor<i32>");
  ExpectVerbatim(Tensor("DT_INT32", {2}, R"(tensor_content: "abcde")"),
                 "tensor<2xi32>");
  ExpectVerbatim(Tensor("DT_BOOL", {}, R"(tensor_content: "a")"), "tensor<i1>");
  ExpectVerbatim(Tensor("DT_FLOAT", {-1}, ""), "tensor<?xf32>");
}

TEST(Tensors, AShortListOfAHugeTensorIsNotExpanded) {
  ExpectVerbatim(Tensor("DT_INT32", {1 << 30}, "int_val: 1 int_val: 2"),
                 "tensor<1073741824xi32>");
}

TEST(Tensors, AnEditBeatsAStaleHint) {
  ExpectExports("dense<5> : tensor<3xi32>", "listed = 0",
                Tensor("DT_INT32", {3}, "int_val: 5"));
  ExpectExports("dense<-0.0> : tensor<3xf32>", "listed = 0",
                Tensor("DT_FLOAT", {3}, "float_val: -0.0"));
  ExpectExports("dense<[1, 2, 2, 3]> : tensor<4xi32>", "listed = 2",
                Tensor("DT_INT32", {4}, "int_val: [1, 2, 2, 3]"));
  ExpectExports("dense<1> : tensor<1xi32>", "listed = 9",
                Tensor("DT_INT32", {1}, "int_val: 1"));
  ExpectExports("dense<1> : tensor<1000000000000xi32>", "content = 3",
                Tensor("DT_INT32", {1000000000000}, "int_val: 1"));
  ExpectExports("dense<1> : tensor<2xi32>", "no_shape",
                Tensor("DT_INT32", {2}, "int_val: 1"));
  ExpectExports("#tf_type.shape<5>",
                R"(shape = {dim = [{name = "rows", size = 2}]})",
                R"(shape { dim { size: 5 name: "rows" } })");
  ExpectExports("#tf_type.shape<>",
                R"(shape = {dim = [{name = "rows", size = 2}]})", "shape {}");
  ExpectExports("3", "listed = 0", "i: 3");
}

TEST(Tensors, AHintedSplatIsNotExpandedInMemory) {
  const auto export_splat = [](int count, std::string_view hint) {
    return ExportText(absl::StrCat(
        "tfg.graph #tf_type.version<producer = 1, min_consumer = 0> {\n"
        "%ctl = Op name(\"n\") {a = dense<7> : tensor<",
        count, "xi8>} loc(fused<{attrs = {a = {", hint, " = ", count,
        "}}}>[unknown])\n}"));
  };
  // This is no multiple of the block that is repeated.
  const absl::StatusOr<Model> small = export_splat(600'001, "content");
  ASSERT_TRUE(small.ok()) << small.status();
  EXPECT_EQ(
      small->ToGraphDef()->node(0).attr().at("a").tensor().tensor_content(),
      std::string(600'001, '\7'));
  const absl::StatusOr<Model> large = export_splat(2'000'000'000, "content");
  ASSERT_TRUE(large.ok()) << large.status();
  EXPECT_LT(large->bytes().EstimatedMemoryUsage(
                absl::CordMemoryAccounting::kTotalMorePrecise),
            10 << 20);
  EXPECT_THAT(export_splat(500'000'000, "listed"),
              FailsWith("remove the hint"));
}

TEST(Values, HandWrittenSpellingsExport) {
  ExpectExports("@f", "", R"(func { name: "f" })");
  ExpectExports("0.5", "", "f: 0.5");
  ExpectExports("255 : ui8", "", "i: 255");
  ExpectExports("#tf_type.shape<?x2>", "",
                "shape { dim { size: -1 } dim { size: 2 } }");
  ExpectExports("tensor<2x!tf_type.resource<tensor<f32>>>", "",
                "type: DT_RESOURCE");
  ExpectExports("dense<[-8, 7]> : tensor<2xsi4>", "",
                Tensor("DT_INT4", {2}, R"(tensor_content: "\370\7")"));
}

class ValuesApi : public testing::Test {
 protected:
  mlir::MLIRContext context_{mlir::MLIRContext::Threading::DISABLED};
};

TEST_F(ValuesApi, LiftsAndLowersOneValue) {
  const auto value =
      ParseText<proto::AttrValue>("list { type: [DT_FLOAT_REF, DT_INT32] }");
  const mlir::Attribute attr = LiftAttrValue(value, &context_);
  EXPECT_EQ(mlir::debugString(attr), "[!tf_type.f32ref, i32]");
  EXPECT_EQ(LowerAttrValue(attr)->SerializeAsString(),
            value.SerializeAsString());
  EXPECT_THAT(LowerAttrValue(attr, {.remove_ref_types = true})->list().type(),
              testing::ElementsAre(proto::DT_FLOAT, proto::DT_INT32));
  EXPECT_THAT(LowerAttrValue(mlir::DictionaryAttr::get(&context_)),
              FailsWith("error: a dictionary has no protobuf form"));
}

TEST_F(ValuesApi, LowersAMapWithoutTheIgnoredAttributes) {
  const auto node = ParseText<proto::NodeDef>(
      R"(attr { key: "T" value { type: DT_BOOL_REF } } attr { key: "_x" value { i: 1 } })");
  const mlir::DictionaryAttr attrs = LiftAttrValues(node.attr(), &context_);
  EXPECT_EQ(mlir::debugString(attrs), "{T = !tf_type.boolref, _x = 1 : i64}");
  const auto lowered =
      LowerAttrValues(attrs, {.ignore = {"_x"}, .remove_ref_types = true});
  ASSERT_EQ(lowered->size(), 1);
  EXPECT_EQ(lowered->at("T").type(), proto::DT_BOOL);
}

TEST_F(ValuesApi, LiftsANodeIntoAGraphAndLowersIt) {
  const auto module = Import(
      GraphOf(
          R"(node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } })"),
      &context_);
  mlir::Block& graph = module->get().getBody()->front().getRegion(0).front();
  const auto node = ParseText<proto::NodeDef>(
      R"(name: "u" op: "Unique" input: ["x", "^x"] device: "/cpu:0"
      attr { key: "T" value { type: DT_FLOAT } } experimental_debug_info { original_node_names: "old" })");
  auto builder = mlir::OpBuilder::atBlockEnd(&graph);
  const absl::StatusOr<mlir::Operation*> lifted =
      LiftNode(node, graph.front().getResults(), builder);
  ASSERT_EQ(lifted.status(), absl::OkStatus());
  EXPECT_THAT(mlir::debugString(**lifted),
              EndsWith("(tensor<*xf32>) -> (tensor<*xf32>, tensor<*xi32>)"));
  EXPECT_EQ(LowerNode(*lifted)->SerializeAsString(), node.SerializeAsString());
  EXPECT_TRUE(LowerNode(*lifted, {.ignore = {"T"}})->attr().empty());
  EXPECT_THAT(LowerNode(module->get()), FailsWith("no node"));
}

TEST_F(ValuesApi, RebuildsEveryKindOfNodeWithTheResultsThatItHad) {
  const auto ops = ParseText<proto::OpList>(
      "op { name: 'Pair' output_arg { name: 'a' } output_arg { name: 'b' } }");
  const Model model = GraphOf(R"(
      node { name: "call" op: "F" }
      node { name: "pair" op: "Pair" }
      node { name: "unknown" op: "Unknown" }
      node { name: "n" op: "NoOp" input: ["call:1", "pair:1", "unknown:2"] }
      library {
        function {
          signature { name: "F" output_arg { name: "y" } output_arg { name: "z" } }
          node_def { name: "pair" op: "Pair" }
          node_def { name: "again" op: "F" input: "pair:b:0" }
          node_def { name: "n" op: "NoOp" input: "again:z:0" }
        }
        function {
          signature { name: "G" input_arg { name: "x" type_attr: "T" } }
          node_def { name: "u" op: "Unique" input: "x" }
          node_def { name: "n" op: "NoOp" input: "u:idx:0" }
        }
      })");
  const auto module = Import(model, &context_, {.ops = ops}).value();
  const auto rebuild = [&](const proto::OpList& given) {
    for (const Node node : NodesIn(*module)) {
      mlir::Operation* old = node.operation();
      mlir::OpBuilder builder(old);
      mlir::Operation* built =
          LiftNode(LowerNode(old, {.ops = given}).value(), old->getOperands(),
                   builder, {.ops = given, .results = 3})
              .value();
      ASSERT_TRUE(built->getResultTypes() == old->getResultTypes())
          << node.name();
      old->replaceAllUsesWith(built);
      old->erase();
    }
    EXPECT_THAT(Export(*module, {.ops = given}), EqualsModel(model));
  };
  rebuild({});
  module.get()->removeAttr("graphlift.ops");
  rebuild(ops);
}

}  // namespace
}  // namespace graphlift
