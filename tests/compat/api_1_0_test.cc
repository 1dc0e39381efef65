// A program that was written against release 1.0, and names every public
// function and field. Every later release must compile and pass it unchanged.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gmock/gmock.h"
#include "graphlift/compare.h"
#include "graphlift/convert.h"
#include "graphlift/executor_options.h"
#include "graphlift/inspect.h"
#include "graphlift/ir_file.h"
#include "graphlift/matchers.h"
#include "graphlift/model.h"
#include "graphlift/model_file.h"
#include "graphlift/node.h"
#include "graphlift/passes.h"
#include "graphlift/roundtrip.h"
#include "graphlift/values.h"
#include "graphlift/version.h"
#include "gtest/gtest.h"

namespace graphlift {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;

constexpr std::string_view kGraph = R"(
  node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_INT32 } } }
  node { name: "c" op: "Const" attr { key: "dtype" value { type: DT_INT32 } }
         attr { key: "value" value { tensor { dtype: DT_INT32 tensor_shape {} int_val: 7 } } } }
  node { name: "y" op: "Mul" input: ["x", "c", "^c"] attr { key: "T" value { type: DT_INT32 } } })";

class Api : public testing::Test {
 protected:
  Api() {
    EXPECT_EQ(WriteFile(kGraph, path_), absl::OkStatus());
    model_ = ReadModel(path_).value();
  }

  const std::string path_ = testing::TempDir() + "/api.pbtxt";
  const WarningHandler warn_ = [](std::string_view warning) {
    ADD_FAILURE() << warning;
  };
  Model model_;
  mlir::MLIRContext context_;
};

TEST_F(Api, Models) {
  const ModelSource source = {.path = "m",
                              .folder = "",
                              .encoding = Encoding::kJson,
                              .is_mlir = false,
                              .text = absl::Cord()};
  const Model copy(model_.kind(), model_.bytes(), source);
  EXPECT_EQ(copy.source().path, "m");
  EXPECT_EQ(ModelKindName(ModelKind::kGraphDef), "GraphDef");
  EXPECT_THAT(Model::FromMessage(copy.ToGraphDef().value()),
              EqualsGraph(kGraph));
  EXPECT_TRUE(Model::FromMessage(proto::MetaGraphDef())->ToMetaGraphDef().ok());
  EXPECT_TRUE(Model::FromMessage(proto::SavedModel())->ToSavedModel().ok());
  EXPECT_NE(ModelKind::kMetaGraph, ModelKind::kSavedModel);
}

TEST_F(Api, ModelFiles) {
  EXPECT_EQ(model_.source().encoding, Encoding::kText);
  ASSERT_EQ(WriteModel(model_, path_,
                       {.encoding = Encoding::kBinary,
                        .copy_from = "",
                        .allow_loss = false,
                        .warn = warn_}),
            absl::OkStatus());
  const ReadOptions read = {.kind = ModelKind::kGraphDef,
                            .tags = {},
                            .graph_only = true,
                            .warn = warn_};
  EXPECT_THAT(ReadModel(path_, read), EqualsModel(model_));
  EXPECT_THAT(SelectFromModel(model_, read), EqualsModel(model_));
  ASSERT_EQ(WriteFile("op { name: 'A' }", path_), absl::OkStatus());
  EXPECT_EQ(ReadOpList(path_)->op(0).name(), "A");
}

TEST_F(Api, ConversionAndIrFiles) {
  mlir::DialectRegistry registry;
  RegisterDialects(registry);
  EXPECT_TRUE(registry.getDialectAllocator("tfg"));
  const auto module = Import(model_.ToGraphDef().value(), &context_).value();
  for (const IrFormat format :
       {IrFormat::kText, IrFormat::kGenericText, IrFormat::kBytecode}) {
    const auto parsed =
        ParseIr(SerializeIr(*module, format).value(), &context_, "name");
    EXPECT_THAT(Export(*parsed.value()), EqualsModel(model_));
    EXPECT_TRUE(RoundTrip(model_, {.format = format, .ops = {}, .warn = warn_})
                    ->equal());
  }
  const std::string ir = testing::TempDir() + "/api.mlir";
  for (const auto weights :
       {WeightStorage::kInline, WeightStorage::kExternal}) {
    ASSERT_EQ(
        WriteIr(*module, ir,
                {.format = std::nullopt, .weights = weights, .warn = warn_}),
        absl::OkStatus());
    EXPECT_THAT(Export(*ReadIr(ir, &context_).value()), EqualsModel(model_));
  }
  EXPECT_THAT(LoadModel(ir, {.read = {}, .ops = {}}), EqualsModel(model_));
  const LoadedModule loaded = LoadModule(path_, &context_).value();
  EXPECT_THAT(Export(*loaded.module), EqualsModel(model_));
  EXPECT_EQ(loaded.folder, "");
}

TEST_F(Api, ExecutorDialect) {
  EXPECT_EQ(ImportOptions().dialect, Dialect::kTfg);
  EXPECT_EQ(ExportOptions().entry, EntryNodes::kPlaceholders);
  const EntryInput input = {
      .name = "x", .dtype = proto::DT_INT32, .shape = std::nullopt};
  const EntryOptions entry = {.inputs = {input},
                              .outputs = {"y"},
                              .control_outputs = {},
                              .signature = "",
                              .prune = true};
  const auto module = Import(
      model_, &context_,
      {.ops = {}, .dialect = Dialect::kExecutor, .entry = entry, .warn = {}});
  const auto exported =
      Export(*module.value(), {.ops = {},
                               .assume_verified = false,
                               .entry = EntryNodes::kArgRetval,
                               .warn = {}});
  EXPECT_THAT(exported->ToGraphDef()->node(),
              Contains(testing::Property(&proto::NodeDef::op, "_Retval")));
}

TEST_F(Api, Nodes) {
  const auto module = Import(model_, &context_).value();
  const Node node = FindNode(*module, "y", "").value();
  EXPECT_TRUE(NodesIn(*module).back() == Node::From(node.operation()));
  node.SetName("z");
  node.SetDevice("/cpu:0");
  node.SetAttr("U", node.GetAttr("T"));
  EXPECT_EQ(node.op(), "Mul");
  EXPECT_EQ(node.function(), "");
  EXPECT_EQ(node.name(), "z");
  EXPECT_EQ(node.device(), "/cpu:0");
  EXPECT_THAT(node.attr_keys(), ElementsAre("T", "U"));
  EXPECT_FALSE(node.is_external());

  const Input input = node.data_inputs().at(1);
  const Node producer = input.producer.value();
  EXPECT_TRUE(input.value == producer.data_results()[input.index]);
  EXPECT_EQ(input.name, "c");
  EXPECT_EQ(input.output, "");
  EXPECT_FALSE(input.is_whole_output);
  EXPECT_TRUE(node.control_inputs().at(0).value == producer.control_result());

  const Constant constant = producer.ReadConstant("value").value();
  EXPECT_EQ(constant.dtype(), proto::DT_INT32);
  EXPECT_TRUE(constant.shape().empty());
  EXPECT_EQ(constant.size(), constant.stored_size());
  EXPECT_EQ(constant.IntegerAt(0), 7);
  EXPECT_EQ(constant.NumberAt(0), 7);
  EXPECT_EQ(Constant::Read(producer.GetAttr("value"))->BytesAt(0)->size(), 4);
}

TEST_F(Api, Values) {
  const LowerOptions options = {
      .ignore = {"value"}, .remove_ref_types = true, .ops = {}};
  const proto::NodeDef node = model_.ToGraphDef()->node(1);
  const AttrValueMap lowered =
      LowerAttrValues(LiftAttrValues(node.attr(), &context_), options).value();
  EXPECT_EQ(lowered.size(), 1);
  EXPECT_EQ(
      LowerAttrValue(LiftAttrValue(lowered.at("dtype"), &context_))->type(),
      proto::DT_INT32);
  const auto module = Import(model_, &context_).value();
  mlir::OpBuilder builder(NodesIn(*module).front().operation());
  EXPECT_EQ(
      LowerNode(LiftNode(node, {}, builder, {.ops = {}, .results = 1}).value(),
                options)
          ->name(),
      "c");
}

TEST_F(Api, Passes) {
  RegisterPasses();
  for (const PassDescription& pass : ListPasses()) {
    EXPECT_THAT(pass.usage, HasSubstr(pass.name));
    EXPECT_NE(pass.summary, "");
  }
  EXPECT_EQ(CheckPipeline("toposort"), absl::OkStatus());
  std::string reported;
  const auto module = Import(model_, &context_).value();
  EXPECT_EQ(RunPipeline(*module, "prune{outputs=c}",
                        {.ops = {},
                         .report = [&](std::string_view pass,
                                       std::string_view) { reported = pass; },
                         .warn = warn_}),
            absl::OkStatus());
  EXPECT_EQ(reported, "prune");
  EXPECT_EQ(NodesIn(*module).size(), 1);
}

TEST_F(Api, Comparing) {
  const CompareRule rule = CompareRules().front();
  EXPECT_TRUE(rule.is_semantic);
  EXPECT_NE(rule.summary, "");
  proto::GraphDef graph = model_.ToGraphDef().value();
  const proto::GraphDef original = graph;
  (*graph.mutable_node(1)->mutable_attr())["value"]
      .mutable_tensor()
      ->set_int_val(0, 9);
  const Comparison comparison =
      Compare(original, graph,
              {.semantic = true, .ignore = {std::string(rule.name)}, .ops = {}})
          .value();
  EXPECT_EQ(comparison.left_name, comparison.right_name);
  EXPECT_THAT(comparison.ToText({.color = false, .limit = 1}),
              HasSubstr("'c'"));
  EXPECT_THAT(comparison.ToJson(), HasSubstr("\"c\""));

  const Difference difference = comparison.differences.at(0);
  EXPECT_EQ(difference.kind, Difference::Kind::kChanged);
  EXPECT_THAT((std::vector{Difference::Kind::kAdded, Difference::Kind::kRemoved,
                           Difference::Kind::kReordered}),
              testing::Not(Contains(difference.kind)));
  EXPECT_FALSE(difference.meta_graph || difference.function);
  EXPECT_EQ(difference.node, "c");
  EXPECT_EQ(difference.path, "attr['value'].tensor");
  EXPECT_THAT(difference.ToString(), HasSubstr(difference.note));
  EXPECT_NE(difference.left, "");
  EXPECT_NE(difference.right, "");
  EXPECT_THAT(
      difference.tensor.value(),
      testing::AllOf(Field(&TensorDifference::elements, 1),
                     Field(&TensorDifference::differing, 1),
                     Field(&TensorDifference::first_index, ElementsAre()),
                     Field(&TensorDifference::largest_error, 2.0)));

  EXPECT_TRUE(Compare(model_, model_)->equal());
  EXPECT_TRUE(Compare(proto::MetaGraphDef(), proto::MetaGraphDef())->equal());
  EXPECT_TRUE(Compare(proto::SavedModel(), proto::SavedModel())->equal());
}

TEST_F(Api, Inspecting) {
  EXPECT_THAT(DescribeModel(model_, {.json = true}).value(),
              HasSubstr("\"Mul\""));
  EXPECT_THAT(DrawModel(model_, {.depth = 0,
                                 .around = "y",
                                 .radius = 1,
                                 .function = "",
                                 .warn = warn_})
                  .value(),
              HasSubstr("digraph"));
}

TEST_F(Api, Version) {
  const Versions versions = GetVersions();
  EXPECT_GE(versions.format, 1);
  EXPECT_NE(versions.program, "");
  EXPECT_NE(versions.mlir, "");
  EXPECT_THAT(versions.op_table, HasSubstr("TensorFlow"));
}

}  // namespace
}  // namespace graphlift
