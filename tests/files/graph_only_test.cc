// What taking the graph out of a MetaGraph leaves unfilled.

#include <string>
#include <vector>

#include "tests/files/fixture.h"

namespace graphlift {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::IsEmpty;

class GraphOnly : public FileTest {
 protected:
  std::vector<std::string> Warnings(const std::string& nodes,
                                    const std::string& rest = "") {
    warnings_.clear();
    EXPECT_EQ(
        ErrorOf(Read("graph_def {" + nodes + "}" + rest, {.graph_only = true})),
        "no error");
    return warnings_;
  }
};

constexpr char kMainOp[] = R"(collection_def { key: "saved_model_main_op"
  value { node_list { value: "init" } } })";
constexpr char kInitSignature[] =
    R"(signature_def { key: "__saved_model_init_op"
  value { outputs { key: "__saved_model_init_op" value { name: "init:0" } } } })";

TEST_F(GraphOnly, NamesAVariable) {
  EXPECT_THAT(
      Warnings("node { name: 'v' op: 'VarHandleOp' } node { name: 'w' op: "
               "'VariableV2' } "
               "node { name: 't' op: 'MutableHashTableV2' }"),
      ElementsAre(EndsWith("nothing will fill the variable 'v' and 2 more")));
}

TEST_F(GraphOnly, NamesATableAndItsInitializer) {
  const std::string nodes = R"(node { name: "table" op: "HashTableV2" }
    node { name: "fill" op: "StatefulPartitionedCall" input: "table" }
    node { name: "init" op: "NoOp" input: "^fill" })";
  for (const char* init : {kMainOp, kInitSignature}) {
    EXPECT_THAT(
        Warnings(nodes, init),
        ElementsAre(EndsWith(
            "the initializer 'fill', so nothing will fill the table 'table'")));
  }
  EXPECT_THAT(Warnings(nodes), ElementsAre(EndsWith("the table 'table'")));
}

TEST_F(GraphOnly, IsQuietWithoutState) {
  EXPECT_THAT(
      Warnings("node { name: 'init' op: 'NoOp' input: ['^init', '^gone'] }",
               kMainOp),
      IsEmpty());
}

}  // namespace
}  // namespace graphlift
