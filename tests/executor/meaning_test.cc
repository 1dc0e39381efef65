// What TensorFlow's passes and kernels need, and the limits on growth.

#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/executor/helpers.h"

namespace graphlift::executor_test {
namespace {

using ::testing::Contains;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Not;

// `read` stands between two assignments, as TensorFlow's pipeline leaves it.
proto::GraphDef BetweenAssigns(const std::string& read) {
  return Exported(absl::Substitute(R"(
      !t = tensor<f32>
      func.func @main(%x: !t) -> !t {
        %v = "tf.VariableV2"() {shape = #tf_type.shape<>} : () -> !t loc("v")
        %same = "tf.Identity"(%v) : (!t) -> !t loc("same")
        %0 = "tf.Assign"(%v, %x) : (!t, !t) -> !t loc("before")
        %1 = "tf.Sqrt"($0) : (!t) -> !t loc("read")
        %2 = "tf.Assign"(%v, %x) : (!t, !t) -> !t loc("after")
        return %1 : !t
      })",
                                   read));
}

TEST(Variables, AReadStaysBetweenItsAssignsThoughNoTypeIsARef) {
  EXPECT_THAT(Outline(BetweenAssigns("%v").node()),
              IsSupersetOf({"read = Sqrt(v, ^before)",
                            "after = Assign(v, input_0, ^read)"}));
  EXPECT_THAT(Outline(BetweenAssigns("%same").node()),
              Contains("read = Sqrt(same, ^before)"));
  EXPECT_THAT(Outline(BetweenAssigns("%x").node()),
              Contains("read = Sqrt(input_0)"));
}

TEST(Variables, TwoReadsDoNotLookAlike) {
  const std::string text = ImportText(R"(
      node { name: "v" op: "VariableV2" attr { key: "dtype" value { type: DT_FLOAT } } }
      node { name: "old" op: "Sqrt" input: "v" attr { key: "T" value { type: DT_FLOAT } } }
      node { name: "set" op: "Assign" input: ["v", "old"] attr { key: "T" value { type: DT_FLOAT } } }
      node { name: "new" op: "Sqrt" input: ["v", "^set"] attr { key: "T" value { type: DT_FLOAT } } })")
                               .text;
  EXPECT_THAT(text, HasSubstr(R"(name = "new")"));
  EXPECT_EQ(Attr(Exported(text), "new", "name"), "absent");
}

TEST(Variables, NoRefReachesAnOpWhoseVerifierRefusesIt) {
  const auto read_by = [](const char* op) {
    return ImportText(absl::Substitute(R"(
        node { name: "v" op: "VariableV2" attr { key: "dtype" value { type: DT_INT32 } } }
        node { name: "y" op: "$0" input: ["v", "v"] attr { key: "T" value { type: DT_INT32 } } })",
                                       op))
        .text;
  };
  EXPECT_THAT(read_by("Mul"), HasSubstr("int32ref"));
  for (const char* op : {"Reshape", "Cumsum"}) {
    EXPECT_THAT(read_by(op), HasSubstr("(tensor<*xi32>, tensor<*xi32>)")) << op;
  }
}

Outcome WithValue(const std::string& value) {
  return ImportText(
      absl::StrCat(R"(node { name: "n" op: "NoOp" attr { key: "_a" value {)",
                   value, "} } }"));
}

Outcome WithTensor(const std::string& dtype, int64_t size,
                   const std::string& values) {
  return WithValue(absl::Substitute(
      "tensor { dtype: $0 tensor_shape { dim { size: $1 } } $2 }", dtype, size,
      values));
}

TEST(Values, AnUnknownSizeIsDynamicAtAnyDepth) {
  const std::string value =
      R"(func { name: "f" attr { key: "s" value { list { shape { dim { size: -1 } dim { size: 3 } } } } } })";
  const std::string text = WithValue(value).text;
  EXPECT_THAT(text, HasSubstr("[#tf_type.shape<?x3>]"));
  EXPECT_EQ(Attr(Exported(text), "n", "_a"), value);
}

TEST(Values, TensorsAreDense) {
  EXPECT_THAT(WithTensor("DT_INT8", 5000, "int_val: [1, 2]").text,
              HasSubstr(R"(dense<"0x01020202)"));
  EXPECT_THAT(WithTensor("DT_INT4", 2, "int_val: [-1, 2]").text,
              HasSubstr("dense<[-1, 2]> : tensor<2xsi4>"));
  EXPECT_THAT(
      WithTensor("DT_FLOAT8_E4M3FN", 1000000000, "float8_val: '8'").text,
      HasSubstr("dense<1.000000e+00>"));
  EXPECT_THAT(WithTensor("DT_INT32", 0, "int_val: 0").text,
              HasSubstr("dense<>"));
  EXPECT_THAT(WithTensor("DT_INT32", 2, "int_val: [1, 2, 3]").text,
              HasSubstr("dense<[1, 2]>"));
  EXPECT_THAT(WithTensor("DT_QINT8", 2, "int_val: [1, 2]").text,
              Not(HasSubstr("dense")));
}

TEST(Values, AHugeShortListIsLeftWithAWarning) {
  const Outcome outcome =
      WithTensor("DT_FLOAT", 1000000000, "float_val: [1, 2]");
  EXPECT_THAT(outcome.text, HasSubstr("tensor_proto"));
  EXPECT_THAT(outcome.warnings, HasSubstr("limited to 64 MiB"));
}

TEST(Ops, OnlyAnIdleCastIsAnIdentity) {
  const proto::GraphDef graph = Exported(R"(
      func.func @main(%x: tensor<2xf32>) {
        %0 = "tf.Cast"(%x) {Truncate = false} : (tensor<2xf32>) -> tensor<*xf32> loc("idle")
        %1 = "tf.Cast"(%x) : (tensor<2xf32>) -> tensor<*xf16> loc("real")
        return
      })");
  EXPECT_THAT(Outline(graph.node()), IsSupersetOf({"idle = Identity(input_0)",
                                                   "real = Cast(input_0)"}));
  EXPECT_EQ(Attr(graph, "idle", "T"), "type: DT_FLOAT");
  EXPECT_EQ(Attr(graph, "idle", "Truncate"), "absent");
}

TEST(Ops, AFunctionGivesWayToAnOpOfItsName) {
  const Outcome outcome = ExportText(R"(
      !t = tensor<f32>
      func.func private @Neg(%x: !t) -> !t { return %x : !t }
      func.func @main(%x: !t) {
        %0 = func.call @Neg(%x) : (!t) -> !t loc("call")
        %1 = "tf.Neg"(%x) {_f = @Neg} : (!t) -> !t loc("op")
        return
      })");
  ASSERT_EQ(outcome.error, "");
  EXPECT_EQ(outcome.graph.library().function(0).signature().name(), "Neg_1");
  EXPECT_THAT(Outline(outcome.graph.node()),
              IsSupersetOf({"call = Neg_1(input_0)", "op = Neg(input_0)"}));
  EXPECT_EQ(Attr(outcome.graph, "op", "_f"), R"(func { name: "Neg_1" })");
  EXPECT_THAT(outcome.warnings, HasSubstr("'Neg' becomes 'Neg_1'"));
}

TEST(Arguments, TheTensorsOfAListShareItsStatedShape) {
  EXPECT_THAT(ImportText(R"(
      node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
      node { name: "c" op: "f" input: ["x", "x", "x"] attr { key: "N" value { i: 2 } } }
      library { function {
        signature { name: "f" input_arg { name: "a" type: DT_FLOAT number_attr: "N" }
                    input_arg { name: "b" type: DT_FLOAT }
                    output_arg { name: "y" type: DT_FLOAT } attr { name: "N" type: "int" } }
        ret { key: "y" value: "b" }
        attr { key: "_input_shapes" value { list {
          shape { dim { size: 2 } } shape { dim { size: 3 } } } } } } })")
                  .text,
              ContainsRegex("%arg1: tensor<2xf32>[^%]*%arg2: tensor<3xf32>"));
}

TEST(Growth, ManyWideNodesAreRefused) {
  std::string graph;
  for (int i = 0; i < 100; ++i) {
    absl::SubstituteAndAppend(
        &graph,
        R"(node { name: "u$0" op: "Unpack" attr { key: "num" value { i: 65536 } } })",
        i);
  }
  EXPECT_THAT(ImportText(graph).error, HasSubstr("spelling out outputs"));
}

TEST(Growth, FuncAttributesThatMultiplyAreRefused) {
  std::string copies;
  for (int i = 0; i < 10; ++i)
    absl::SubstituteAndAppend(
        &copies, R"(attr { key: "p$0" value { placeholder: "k" } })", i);
  std::string graph =
      R"(node { name: "y" op: "f0" attr { key: "k" value { i: 0 } } } library {)";
  for (int i = 0; i < 12; ++i) {
    absl::SubstituteAndAppend(&graph, R"(function {
        signature { name: "f$0" attr { name: "k" } }
        node_def { name: "c" op: "f$1" attr { key: "k" value { func { name: "Relu" $2 } } } } })",
                              i, i + 1, copies);
  }
  EXPECT_THAT(ImportText(graph + "}").error,
              HasSubstr("spelling out placeholders"));
}

}  // namespace
}  // namespace graphlift::executor_test
