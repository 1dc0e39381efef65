// What a user's own test needs to link: the library, the matchers and a Cord.

#include <string>
#include <utility>

#include "absl/strings/cord.h"
#include "gmock/gmock.h"
#include "graphlift/convert.h"
#include "graphlift/matchers.h"
#include "gtest/gtest.h"

namespace {

TEST(Consumer, ConvertsBytes) {
  graphlift::proto::GraphDef graph;
  graph.add_node()->set_op("NoOp");
  // With Clang, moving a string into a Cord links only under the right flags.
  std::string bytes = graph.SerializeAsString();
  const graphlift::Model model(graphlift::ModelKind::kGraphDef,
                               absl::Cord(std::move(bytes)));

  mlir::MLIRContext context;
  const auto module = graphlift::Import(model, &context);
  ASSERT_TRUE(module.ok()) << module.status();
  EXPECT_THAT(graphlift::Export(module->get()),
              graphlift::EqualsGraph("node { op: 'NoOp' }"));
}

}  // namespace
