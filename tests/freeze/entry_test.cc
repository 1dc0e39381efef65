// How the entry is chosen, and how its nodes are named.

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "graphlift/signature.h"
#include "gtest/gtest.h"
#include "proto/tensor/dtype.h"
#include "tests/freeze/helpers.h"

namespace graphlift {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

// a -> b -> c
std::string Chain() {
  return Placeholder("a", "dim { size: -1 } dim { size: 3 }") +
         NodeText("b", "Neg", {"a"}, TypeAttr("T")) +
         NodeText("c", "Abs", {"b"}, TypeAttr("T"));
}

std::string Tensor(std::string_view side, std::string_view key,
                   std::string_view name) {
  return absl::StrCat(side, " { key: '", key, "' value { name: '", name,
                      "' dtype: DT_FLOAT } } ");
}

std::string Signature(std::string_view key, std::string_view input = "in",
                      std::string_view output = "out",
                      std::string_view fed = "a:0") {
  return absl::StrCat("signature_def { key: '", key, "' value { ",
                      Tensor("inputs", input, fed),
                      Tensor("outputs", output, "c:0"), "} }");
}

EntryInput Shaped(std::string_view shape) {
  return {.shape = ParseText<proto::TensorShapeProto>(shape)};
}

TEST(FreezeEntry, TheOnlyOrTheDefaultSignatureNeedsNoOption) {
  EXPECT_THAT(FreezeText(Chain(), {}, Signature("only")).lines(),
              ElementsAre("in = Placeholder()", "b = Neg(in)", "c = Abs(b)",
                          "out = Identity(c)"));
  const std::string two = Signature("one") + Signature("two", "x", "y");
  EXPECT_EQ(
      FreezeText(Chain(), {}, two + Signature("serving_default", "x", "z"))
          .lines()
          .back(),
      "z = Identity(c)");
  EXPECT_EQ(
      FreezeText(Chain(), {.entry = {.signature = "two"}}, two).lines().back(),
      "y = Identity(c)");
  EXPECT_THAT(FreezeText(Chain(), {}, two).error,
              HasSubstr("choose one of the 2 signatures"));
  EXPECT_THAT(FreezeText(Chain(), {}).error,
              HasSubstr("the model has no signatures"));
}

TEST(FreezeEntry, OtherNodesGiveWay) {
  const Frozen frozen = FreezeText(Chain(), {}, Signature("s", "c", "b"));
  EXPECT_THAT(frozen.lines(),
              ElementsAre("c = Placeholder()", "b_1 = Neg(c)", "c_1 = Abs(b_1)",
                          "b = Identity(c_1)"));
  EXPECT_THAT(frozen.warnings, IsEmpty());
}

TEST(FreezeEntry, AKeyThatNoNodeCanHaveIsChangedOnlyInTheGraph) {
  const Frozen frozen = FreezeText(Chain(), {.kind = ModelKind::kSavedModel},
                                   Signature("s", "x:0", "_y"));
  EXPECT_THAT(frozen.warnings,
              ElementsAre(HasSubstr("'x:0' is named 'x_0'"),
                          HasSubstr("'_y' is named 'node_y'")));
  const proto::SignatureDef& signature =
      frozen.meta_graph.signature_def().at("s");
  EXPECT_EQ(signature.inputs().at("x:0").name(), "x_0:0");
  EXPECT_EQ(signature.outputs().at("_y").name(), "node_y:0");
  EXPECT_TRUE(signature.outputs().at("_y").tensor_shape().unknown_rank());
  EXPECT_THAT(frozen.meta_graph.meta_info_def().tags(), ElementsAre("serve"));
}

TEST(FreezeEntry, AnInputKeepsAKeyThatAnOutputShares) {
  const Frozen frozen = FreezeText(Chain(), {}, Signature("s", "x", "x"));
  EXPECT_EQ(frozen.lines().front(), "x = Placeholder()");
  EXPECT_EQ(frozen.lines().back(), "x_1 = Identity(c)");
  EXPECT_THAT(frozen.warnings,
              ElementsAre(HasSubstr("an input has that name")));
}

TEST(FreezeEntry, AnInputInsideTheGraphCutsIt) {
  EXPECT_THAT(FreezeText(Chain(), {}, Signature("s", "in", "c", "b:0")).lines(),
              ElementsAre("in = Placeholder()", "c = Abs(in)"));
  EXPECT_THAT(
      FreezeText(Chain(), {.entry = {.inputs = {{"b"}}, .outputs = {"c", "b"}}})
          .lines(),
      ElementsAre("b = Placeholder()", "c = Abs(b)"));
}

TEST(FreezeEntry, OutputsAloneGiveASignatureOfTheirPlaceholders) {
  const Frozen frozen =
      FreezeText(Chain() + Placeholder("unused"),
                 {.entry = {.outputs = {"b"}}, .kind = ModelKind::kSavedModel});
  EXPECT_THAT(frozen.lines(), ElementsAre("a = Placeholder()", "b = Neg(a)"));
  const proto::SignatureDef& signature =
      frozen.meta_graph.signature_def().at("serving_default");
  ASSERT_EQ(signature.inputs_size(), 1);
  EXPECT_EQ(ShapeText(signature.inputs().at("a").tensor_shape()), "[?,3]");
  EXPECT_EQ(signature.outputs().at("b").dtype(), proto::DT_FLOAT);
}

TEST(FreezeEntry, ShapesRefineThoseOfTheGraph) {
  const auto freeze = [](std::vector<EntryInput> inputs) {
    return FreezeText(Chain(), {.entry = {.inputs = std::move(inputs)}},
                      Signature("s"));
  };
  EXPECT_EQ(ShapeText(freeze({Shaped("dim { size: 8 } dim { size: 3 }")})
                          .attr("in", "shape")
                          .shape()),
            "[8,3]");
  EXPECT_THAT(freeze({Shaped("dim { size: 8 } dim { size: -1 }")}).warnings,
              ElementsAre(HasSubstr(
                  "keeps the sizes that the graph was built for: [8,3]")));
  EXPECT_THAT(
      freeze({Shaped("dim { size: 8 } dim { size: 4 }")}).error,
      HasSubstr("input 'in': the graph gives it the shape [?,3], not [8,4]"));
  EXPECT_THAT(freeze({Shaped(""), Shaped("")}).error,
              HasSubstr("2 shapes are given for 1 inputs: 'in'"));
}

TEST(FreezeEntry, ATypeMustBeThatOfTheSignature) {
  const auto error = [](proto::DataType dtype) {
    return FreezeText(Chain(), {.entry = {.inputs = {{.dtype = dtype}}}},
                      Signature("s"))
        .error;
  };
  EXPECT_EQ(error(proto::DT_FLOAT), "");
  EXPECT_THAT(error(proto::DT_INT32), HasSubstr("input 'in' has the type"));
}

TEST(FreezeEntry, ADefaultIsLostWithAWarning) {
  EXPECT_THAT(
      FreezeText(Placeholder("a") + NodeText("c", "PlaceholderWithDefault",
                                             {"a"}, TypeAttr("dtype")),
                 {}, Signature("s", "in", "out", "c:0"))
          .warnings,
      ElementsAre(HasSubstr("input 'in' loses its default")));
}

TEST(FreezeEntry, AMissingNodeMustBeFed) {
  const std::string graph = NodeText("y", "Use", {"gone"});
  EXPECT_THAT(FreezeText(graph, {.entry = {.outputs = {"y"}}}).error,
              HasSubstr("the node 'gone', which the graph lacks"));
  const Frozen frozen = FreezeText(
      graph,
      {.entry = {.inputs = {{"gone", proto::DT_INT32}}, .outputs = {"y"}}});
  EXPECT_THAT(frozen.lines(),
              UnorderedElementsAre("gone = Placeholder()", "y = Use(gone)"));
  EXPECT_EQ(frozen.attr("gone", "dtype").type(), proto::DT_INT32);
}

TEST(FreezeEntry, AFunctionCanBeTheEntry) {
  const std::string library = absl::StrCat(
      "library { function { signature { name: 'f' input_arg { name: 'x' type: "
      "DT_FLOAT } "
      "output_arg { name: 'y' type: DT_FLOAT } } node_def {",
      Fields("neg", "Neg", {"x"}, TypeAttr("T")),
      "} ret { key: 'y' value: 'neg:y:0' } } }");
  const Frozen frozen =
      FreezeText(Chain() + library, {.entry = {.function = "f"}});
  EXPECT_THAT(frozen.lines(),
              ElementsAre("x = Placeholder()", HasSubstr("neg = Neg(x)"),
                          HasSubstr("y = Identity(")));
  EXPECT_THAT(frozen.meta_graph.graph_def().library().function(), IsEmpty());
  EXPECT_THAT(FreezeText(library, {.entry = {.function = "g"}}).error,
              HasSubstr("the nearest is 'f'"));
}

TEST(FreezeEntry, ACallThatStaysGetsOneWarning) {
  const auto function = [](std::string_view name, std::string_view op) {
    return absl::StrCat("function { signature { name: '", name,
                        "' input_arg { name: 'a' type: DT_FLOAT } "
                        "output_arg { name: 'r' type: DT_FLOAT } } node_def {",
                        Fields("inner", op, {"a"}, ""),
                        "} ret { key: 'r' value: 'inner:r:0' } } ");
  };
  const std::string graph =
      absl::StrCat(Placeholder("x"), NodeText("call", "F", {"x"}),
                   NodeText("y", "G", {"call"}), "library { ",
                   function("F", "G"), function("G", "Mine"), "}");
  EXPECT_THAT(
      FreezeText(graph, {.entry = {.outputs = {"y"}}}).warnings,
      ElementsAre(HasSubstr("node 'call/inner': the call is not inlined"),
                  HasSubstr("node 'y': the call is not inlined")));
}

TEST(FreezeEntry, TheOpsThatAModelCarriesAreKnown) {
  const std::string graph =
      absl::StrCat(Placeholder("x"), NodeText("call", "F", {"x"}),
                   NodeText("y", "Mine", {"call"}),
                   "library { function { signature { name: 'F' "
                   "input_arg { name: 'a' type: DT_FLOAT } "
                   "output_arg { name: 'r' type: DT_FLOAT } } node_def {",
                   Fields("inner", "Mine", {"a"}, ""),
                   "} ret { key: 'r' value: 'inner:out:0' } } }");
  ModelSource source;
  source.ops = ParseText<proto::OpList>(
      "op { name: 'Mine' input_arg { name: 'in' type: DT_FLOAT } "
      "output_arg { name: 'out' type: DT_FLOAT } }");
  const Model model(ModelKind::kGraphDef,
                    Model::FromMessage(ParseText(graph)).value().bytes(),
                    source);
  const EntryOptions entry = {.outputs = {"y"}};

  const proto::GraphDef frozen =
      Freeze(model, {.entry = entry}).value().ToGraphDef().value();
  EXPECT_THAT(frozen.library().function(), IsEmpty());

  const proto::SavedModel served =
      Repackage(model, {.entry = entry}).value().ToSavedModel().value();
  const proto::SignatureDef& signature =
      served.meta_graphs(0).signature_def().at("serving_default");
  EXPECT_EQ(signature.outputs().at("y").dtype(), proto::DT_FLOAT);
}

}  // namespace
}  // namespace graphlift
