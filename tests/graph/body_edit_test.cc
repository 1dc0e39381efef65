// Several edits in one batch, which no single pass makes.

#include "mlir_bridge/graph/body_edit.h"

#include <string>
#include <string_view>

#include "gmock/gmock.h"
#include "graphlift/convert.h"
#include "graphlift/matchers.h"
#include "gtest/gtest.h"
#include "tests/support/parse_text.h"

namespace graphlift {
namespace {

Model MetaGraphOf(std::string_view text) {
  return *Model::FromMessage(ParseText<proto::MetaGraphDef>(text));
}

Model AfterEdits(std::string_view text,
                 llvm::function_ref<void(BodyEdit&)> edit) {
  mlir::MLIRContext context;
  const auto module = Import(MetaGraphOf(text), &context);
  const Environment environment;
  Report report;
  const auto graph = GraphEdit::Open(**module, environment, report);
  BodyEdit nodes(*(*graph)->main(), **graph);
  edit(nodes);
  nodes.Commit();
  (*graph)->Commit();
  const absl::StatusOr<Model> model = Export(**module);
  EXPECT_TRUE(model.ok()) << model.status();
  return model.value_or(Model());
}

constexpr std::string_view kTwoNodes = R"pb(
  graph_def {
    node { name: "a" op: "A" }
    node {
      name: "b"
      op: "B"
      input: "a"
      attr {
        key: "_class"
        value { list { s: "loc:@a" } }
      }
    }
  }
  collection_def {
    key: "c"
    value { node_list { value: [ "a:0", "b" ] } }
  }
)pb";

TEST(BodyEdit, NamesCanBeSwapped) {
  const Model edited = AfterEdits(kTwoNodes, [](BodyEdit& nodes) {
    nodes.Rename(nodes.Find("a"), "spare");
    nodes.Rename(nodes.Find("b"), "a");
    nodes.Rename(nodes.Find("spare"), "b");
  });
  EXPECT_THAT(edited, EqualsModel(MetaGraphOf(R"pb(
                graph_def {
                  node { name: "b" op: "A" }
                  node {
                    name: "a"
                    op: "B"
                    input: "b"
                    attr {
                      key: "_class"
                      value { list { s: "loc:@b" } }
                    }
                  }
                }
                collection_def {
                  key: "c"
                  value { node_list { value: [ "b:0", "a" ] } }
                }
              )pb")));
}

TEST(BodyEdit, MentionsFollowTheNodeThatHadTheNameFirst) {
  const Model edited = AfterEdits(kTwoNodes, [](BodyEdit& nodes) {
    nodes.Rename(nodes.Find("b"), "last");
    nodes.Erase(nodes.Add({.op = "NoOp", .name = "b"}));
  });
  EXPECT_THAT(
      edited.ToMetaGraphDef()->collection_def().at("c").node_list().value(),
      testing::ElementsAre("a:0", "last"));
}

TEST(BodyEdit, AnErasedNodeLosesItsMentions) {
  const Model edited = AfterEdits(kTwoNodes, [](BodyEdit& nodes) {
    mlir::Operation* erased = nodes.Find("a");
    nodes.Erase(erased);
    EXPECT_EQ(nodes.Find("a"), nullptr);
    // Its op gives it one result, and the name is still taken.
    mlir::Operation* added = nodes.Add({.op = "Timestamp", .name = "a"});
    nodes.Rewire(erased, tfg::DataResults(added), tfg::ControlResult(added));
  });
  EXPECT_THAT(edited, EqualsModel(MetaGraphOf(R"pb(
                graph_def {
                  node { name: "b" op: "B" input: "a_1" }
                  node { name: "a_1" op: "Timestamp" }
                }
                collection_def {
                  key: "c"
                  value { node_list { value: "b" } }
                }
              )pb")));
}

TEST(BodyEdit, ANodeInThePlaceOfAnotherKeepsItsMentions) {
  const Model edited = AfterEdits(kTwoNodes, [](BodyEdit& nodes) {
    mlir::Operation* before = nodes.Find("a");
    mlir::Operation* after = nodes.AddInPlaceOf(before, {.op = "Timestamp"});
    nodes.Rewire(before, tfg::DataResults(after), tfg::ControlResult(after));
  });
  auto expected = ParseText<proto::MetaGraphDef>(kTwoNodes);
  expected.mutable_graph_def()->mutable_node(0)->set_op("Timestamp");
  EXPECT_THAT(edited, EqualsModel(*Model::FromMessage(expected)));
}

TEST(BodyEdit, ErasingSuchANodeDropsThem) {
  const Model edited = AfterEdits(kTwoNodes, [](BodyEdit& nodes) {
    nodes.Erase(nodes.AddInPlaceOf(nodes.Find("b"), {.op = "NoOp"}));
  });
  EXPECT_THAT(
      edited.ToMetaGraphDef()->collection_def().at("c").node_list().value(),
      testing::ElementsAre("a:0"));
}

// With a walk of the body for each edit, this would take ten billion steps.
TEST(BodyEdit, EveryNodeOfALargeGraphCanBeRenamed) {
  constexpr int kNodes = 100'000;
  const Model edited = AfterEdits(kTwoNodes, [](BodyEdit& nodes) {
    for (int i = 0; i < kNodes; ++i)
      nodes.Rename(nodes.Add({.op = "NoOp"}), "n" + std::to_string(i));
  });
  const proto::GraphDef graph = edited.ToMetaGraphDef()->graph_def();
  ASSERT_EQ(graph.node_size(), kNodes + 2);
  EXPECT_EQ(graph.node(kNodes + 1).name(), "n99999");
}

}  // namespace
}  // namespace graphlift
