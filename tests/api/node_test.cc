#include "graphlift/node.h"

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "graphlift/convert.h"
#include "graphlift/ir_file.h"
#include "graphlift/matchers.h"
#include "gtest/gtest.h"
#include "mlir/IR/Builders.h"
#include "tests/api/helpers.h"
#include "tests/support/conversion.h"

namespace graphlift {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

constexpr char kGraph[] = R"(
  node { name: "x" op: "Pair" device: "/cpu:0" }
  node { name: "y" op: "My>Op" input: ["x:1", "absent", "^x"] }
  library {
    function {
      signature { name: "f" input_arg { name: "a" type: DT_FLOAT } }
      node_def { name: "y" op: "Unique" input: ["a", "^a"] }
      node_def { name: "z" op: "Neg" input: "y:idx:0" }
    }
    function {
      signature { name: "generic" }
      node_def { name: "u" op: "Unknown" }
      node_def { name: "v" op: "AddN" input: ["u:parts:2", "u:all"] }
    }
  })";

// Each as "producer's op|name|output|index".
std::vector<std::string> Spell(const std::vector<Input>& inputs) {
  std::vector<std::string> texts;
  for (const Input& input : inputs) {
    texts.push_back(absl::StrCat(input.producer ? input.producer->op() : "",
                                 "|", input.name, "|", input.output, "|",
                                 input.index));
  }
  return texts;
}

class NodeTest : public testing::Test {
 protected:
  void Load(const proto::GraphDef& graph) {
    module_ = Ok(Import(graph, &context_));
  }
  void Load(std::string_view text) { Load(ParseText<proto::GraphDef>(text)); }

  Node Find(std::string_view name, std::string_view function = {}) {
    return FindNode(*module_, name, function).value();
  }

  Constant ConstantOf(std::string_view tensor) {
    Load(absl::StrCat("node { name: 'c' op: 'Const' attr { key: 'value' ",
                      "value { tensor { ", tensor, " } } } }"));
    return Ok(Find("c").ReadConstant());
  }

  mlir::MLIRContext context_{mlir::MLIRContext::Threading::DISABLED};
  mlir::OwningOpRef<mlir::ModuleOp> module_;
};

TEST_F(NodeTest, ListsTheNodesOfTheGraphAndItsFunctions) {
  Load(kGraph);
  std::vector<std::string> names;
  for (const Node node : NodesIn(*module_))
    names.push_back(absl::StrCat(node.function(), ":", node.name()));
  EXPECT_THAT(names,
              ElementsAre(":x", ":y", "f:y", "f:z", "generic:u", "generic:v"));
  EXPECT_EQ(NodesIn(Find("z", "f").operation()->getParentOp()).size(), 2);
}

TEST_F(NodeTest, FindsANameOnlyWhereItIsAsked) {
  Load(kGraph);
  EXPECT_EQ(Find("y").op(), "My>Op");
  EXPECT_EQ(Find("y", "f").op(), "Unique");
  EXPECT_FALSE(FindNode(*module_, "z"));
  EXPECT_TRUE(FindNode(Find("y", "f").operation()->getParentOp(), "z"));
  EXPECT_FALSE(FindNode(*module_, "absent"));
  EXPECT_FALSE(FindNode(nullptr, "x"));
  EXPECT_FALSE(Node::From(*module_));
}

TEST_F(NodeTest, TracesInputsToTheirProducers) {
  Load(kGraph);
  const std::vector<Input> inputs = Find("y").data_inputs();
  EXPECT_THAT(Spell(inputs), ElementsAre("Pair|x||1", "external|absent||0"));
  EXPECT_TRUE(inputs[0].producer == Find("x"));
  EXPECT_TRUE(inputs[0].value == Find("x").data_results()[1]);
  EXPECT_FALSE(inputs[0].producer->is_external());
  EXPECT_TRUE(inputs[1].producer->is_external());
  EXPECT_THAT(Spell(Find("y").control_inputs()), ElementsAre("Pair|x||-1"));
  EXPECT_TRUE(Find("y").control_inputs()[0].value ==
              Find("x").control_result());

  EXPECT_THAT(Spell(Find("y", "f").data_inputs()), ElementsAre("|a||0"));
  EXPECT_THAT(Spell(Find("y", "f").control_inputs()), ElementsAre("|a||-1"));
  EXPECT_THAT(Spell(Find("z", "f").data_inputs()), ElementsAre("Unique|y||1"));
  EXPECT_THAT(Spell(Find("v", "generic").data_inputs()),
              ElementsAre("Unknown|u|parts|2", "Unknown|u|all|0"));
  EXPECT_FALSE(Find("v", "generic").data_inputs()[0].is_whole_output);
  EXPECT_TRUE(Find("v", "generic").data_inputs()[1].is_whole_output);
}

TEST_F(NodeTest, EditsShowInTheExport) {
  Load(R"(node { name: "x" op: "A" device: "/cpu:0"
                 attr { key: "old" value { i: 1 } } }
          node { name: "y" op: "B" input: ["x", "^x"] })");
  const Node node = Find("x");
  EXPECT_EQ(node.device(), "/cpu:0");
  node.SetName("renamed");
  node.SetDevice("");
  node.SetAttr("old", nullptr);
  node.SetAttr("_mlir_name", mlir::Builder(&context_).getI64IntegerAttr(2));
  Find("y").SetDevice("/gpu:0");
  EXPECT_THAT(node.attr_keys(), ElementsAre("_mlir_name"));
  EXPECT_THAT(Export(*module_), EqualsGraph(R"(
    node { name: "renamed" op: "A" attr { key: "_mlir_name" value { i: 2 } } }
    node { name: "y" op: "B" input: ["renamed", "^renamed"] device: "/gpu:0" }
  )"));
}

TEST_F(NodeTest, HidesTheAttributeThatOnlyTensorFlowsParserNeeds) {
  Load("node { name: 'w' op: 'While' }");
  const Node loop = Find("w");
  EXPECT_THAT(loop.attr_keys(), IsEmpty());
  EXPECT_FALSE(loop.GetAttr("parallel_iterations"));
  loop.SetAttr("parallel_iterations",
               mlir::Builder(&context_).getI64IntegerAttr(10));
  EXPECT_THAT(Export(*module_), EqualsGraph(R"(node { name: "w" op: "While"
    attr { key: "parallel_iterations" value { i: 10 } } })"));
}

TEST_F(NodeTest, ReadsAHugeSplatWithoutExpandingIt) {
  const Constant splat = ConstantOf(R"(dtype: DT_FLOAT float_val: 2.5
    tensor_shape { dim { size: 1000000 } dim { size: 1000000 } })");
  EXPECT_EQ(splat.dtype(), proto::DT_FLOAT);
  EXPECT_THAT(splat.shape(), ElementsAre(1000000, 1000000));
  EXPECT_EQ(splat.size(), 1000000000000);
  EXPECT_EQ(splat.stored_size(), 1);
  EXPECT_EQ(splat.NumberAt(splat.size() - 1), 2.5);
  EXPECT_EQ(splat.NumberAt(splat.size()), std::nullopt);
  EXPECT_EQ(splat.NumberAt(-1), std::nullopt);
  EXPECT_EQ(splat.IntegerAt(0), std::nullopt);
}

TEST_F(NodeTest, ReadsEveryKindOfElement) {
  EXPECT_EQ(ConstantOf("dtype: DT_INT8 int_val: -3").IntegerAt(0), -3);
  EXPECT_EQ(ConstantOf("dtype: DT_UINT8 int_val: 253").IntegerAt(0), 253);
  EXPECT_EQ(ConstantOf("dtype: DT_INT4 int_val: -3").NumberAt(0), -3);
  EXPECT_EQ(ConstantOf("dtype: DT_BOOL bool_val: true").IntegerAt(0), 1);
  EXPECT_EQ(ConstantOf("dtype: DT_HALF half_val: 0x3e00").NumberAt(0), 1.5);
  EXPECT_EQ(ConstantOf("dtype: DT_BFLOAT16 half_val: 0xc000").NumberAt(0), -2);
  EXPECT_EQ(ConstantOf("dtype: DT_FLOAT8_E5M2 float8_val: '<'").NumberAt(0), 1);
  EXPECT_EQ(ConstantOf("dtype: DT_DOUBLE double_val: 0.1").NumberAt(0), 0.1);
  EXPECT_EQ(ConstantOf("dtype: DT_COMPLEX64").NumberAt(0), std::nullopt);
  EXPECT_EQ(ConstantOf("dtype: DT_COMPLEX64").BytesAt(0), std::string(8, 0));
  EXPECT_EQ(ConstantOf("dtype: DT_STRING string_val: 'a'").BytesAt(0), "a");
  EXPECT_EQ(ConstantOf("dtype: DT_STRING").NumberAt(0), std::nullopt);
  EXPECT_EQ(ConstantOf("dtype: DT_INT32 tensor_shape { dim {} }").BytesAt(0),
            std::nullopt);

  const Constant huge =
      ConstantOf("dtype: DT_UINT64 uint64_val: 0x8000000000000000");
  EXPECT_EQ(huge.IntegerAt(0), std::nullopt);
  EXPECT_EQ(huge.NumberAt(0), 0x1p63);

  const Constant quantized = ConstantOf(
      "dtype: DT_QINT8 tensor_shape { dim { size: 3 } } int_val: [4, -5]");
  EXPECT_THAT(quantized.shape(), ElementsAre(3));
  EXPECT_EQ(quantized.IntegerAt(2), -5);
}

TEST_F(NodeTest, ReadsBlobsAtEveryAlignment) {
  std::set<uintptr_t> offsets;
  for (const std::string_view name : {"a", "ab", "abc", "abcd"}) {
    Load(GraphWithWeights(/*first=*/1, name));
    const Constant weights = Ok(Find(name).ReadConstant());
    EXPECT_EQ(weights.NumberAt(kWeights - 1), kWeights);
    offsets.insert(reinterpret_cast<uintptr_t>(weights.BytesAt(0)->data()) % 4);
  }
  EXPECT_EQ(offsets.size(), 4);
}

// If each read wrapped the one before, freeing them would overflow the stack.
TEST_F(NodeTest, ReadsOneBlobAnyNumberOfTimes) {
  Load(GraphWithWeights());
  const Node node = Find("w");
  for (int i = 0; i < 200000; ++i) ASSERT_TRUE(node.ReadConstant().ok());
}

TEST_F(NodeTest, NamesThePlaceOfWhatIsNoConstant) {
  Load(R"(library { function { signature { name: "f" }
    node_def { name: "n" op: "NoOp" attr { key: "N" value { i: 1 } } } } })");
  module_ = Ok(ParseIr(Ok(SerializeIr(*module_)), &context_, "m.mlir"));
  EXPECT_THAT(
      Find("n", "f").ReadConstant("N").status().message(),
      AllOf(StartsWith("m.mlir:"),
            HasSubstr("error: function 'f': node 'n': attribute 'N': expected "
                      "a tensor")));
  EXPECT_THAT(Find("n", "f").ReadConstant().status().message(),
              HasSubstr("attribute 'value': there is no such attribute"));
  EXPECT_EQ(Constant::Read(nullptr).status().message(),
            "error: there is no such attribute");
}

}  // namespace
}  // namespace graphlift
