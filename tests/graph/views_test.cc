// The op table, the kinds of modules, and types that the IR already has.

#include <initializer_list>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "converter/executor/executor.h"
#include "gmock/gmock.h"
#include "graphlift/ir_file.h"
#include "gtest/gtest.h"
#include "mlir_bridge/graph/module_kind.h"
#include "proto/ops/op_table.h"
#include "tests/support/conversion.h"

namespace graphlift {
namespace {

using ::testing::HasSubstr;

proto::OpList ListOf(std::initializer_list<std::string_view> names) {
  proto::OpList list;
  for (const std::string_view name : names) list.add_op()->set_name(name);
  return list;
}

TEST(OpTable, AnEarlierSourceBeatsALaterOne) {
  const OpTable ops({.functions = ListOf({"Abs"}),
                     .carried = ListOf({"Abs", "Cos"}),
                     .given = ListOf({"Abs", "Cos", "Exp"}),
                     .listed = ListOf({"Abs", "Cos", "Exp", "Log"})});
  EXPECT_EQ(ops.Find("Abs")->origin(), OpOrigin::kFunction);
  EXPECT_EQ(ops.Find("Cos")->origin(), OpOrigin::kCarried);
  EXPECT_EQ(ops.Find("Exp")->origin(), OpOrigin::kGiven);
  EXPECT_EQ(ops.Find("Log")->origin(), OpOrigin::kListed);
  EXPECT_EQ(ops.Find("Neg")->origin(), OpOrigin::kBuiltin);
  EXPECT_EQ(ops.Find("Nothing"), nullptr);
}

TEST(OpTable, ThreadsFindTheSameDefinition) {
  const OpTable ops;
  std::vector<const OpInfo*> found(4);
  {
    std::vector<std::jthread> threads;
    for (const OpInfo*& op : found)
      threads.emplace_back([&] { op = ops.Find("Conv3D"); });
  }
  ASSERT_THAT(found, testing::Each(FindBuiltinOp("Conv3D")));
  EXPECT_EQ(found[0]->FindDefault("data_format")->s(), "NDHWC");
}

absl::StatusOr<ModuleKind> KindOfFunctionWith(const std::string& body) {
  mlir::MLIRContext context;
  context.allowUnregisteredDialects();
  const auto module = ParseIr("func.func @main() {\n" + body + "\nreturn\n}",
                              &context, "m.mlir");
  if (!module.ok()) return module.status();
  return KindOf(**module);
}

TEST(KindOf, AFunctionIsTensorFlowsOnlyByWhatItHolds) {
  const std::string ours = "\"tf.NoOp\"() : () -> ()\n";
  const std::string foreign = "\"stablehlo.fill\"() : () -> ()\n";
  EXPECT_EQ(KindOfFunctionWith(ours).value(), ModuleKind::kExecutor);
  EXPECT_EQ(KindOfFunctionWith(foreign + ours).value(), ModuleKind::kExecutor);
  EXPECT_EQ(KindOfFunctionWith("").value(), ModuleKind::kExecutor);
  EXPECT_THAT(KindOfFunctionWith(foreign),
              FailsWith("m.mlir:2:1: error: the op 'stablehlo.fill' has no"));
}

TEST(KindOf, AStrayFunctionDoesNotChangeTheDialectOfAGraph) {
  EXPECT_THAT(ExportText(R"(
    tfg.graph #tf_type.version<producer = 1, min_consumer = 0> {}
    func.func private @f())"),
              FailsWith("'func.func' has no GraphDef form"));
}

TEST(FromTfg, KeepsTheShapesOfTheIr) {
  mlir::MLIRContext context;
  const auto module = ParseIr(R"(
    tfg.graph #tf_type.version<producer = 100, min_consumer = 0> {
      %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<?x3xf32>)
      %y, %y.ctl = Relu(%x) name("y") {T = f32} : (tensor<?x3xf32>) -> (tensor<?x3xf32>)
    })",
                              &context);
  ASSERT_TRUE(module.ok()) << module.status();
  const auto converted =
      executor::FromTfg(**module, {{.inputs = {{"x"}}, .outputs = {"y"}}, {}});
  ASSERT_TRUE(converted.ok()) << converted.status();
  EXPECT_THAT(
      *SerializeIr(**converted),
      HasSubstr("@main(%arg0: tensor<?x3xf32> loc(\"x\")) -> tensor<?x3xf32>"));
}

}  // namespace
}  // namespace graphlift
