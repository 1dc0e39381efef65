// Text that protobuf's other printers write, and its other parsers read.

#include <string>

#include "tests/files/fixture.h"

namespace graphlift {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

using OtherTools = FileTest;

TEST_F(OtherTools, DebugStringsAreRead) {
  const auto graph = ParseText<proto::GraphDef>(kGraph);
  for (const std::string& text :
       {graph.DebugString(), graph.ShortDebugString(), graph.Utf8DebugString(),
        "goo.gle/debugstr  \n" + std::string(kGraph),
        "# From a log.\ngo/debugproto " + std::string(kGraph)}) {
    EXPECT_EQ(BytesOf(Read(text)), Wire(kGraph)) << text;
  }
  EXPECT_EQ(BytesOf(Read("goo.gle/debugonly " + SavedModelText())),
            Wire<proto::SavedModel>(SavedModelText()));
  EXPECT_EQ(BytesOf(Read("node { goo.gle/debugstr name: 'goo.gle/debugstr' }")),
            Wire("node { name: 'goo.gle/debugstr' }"));
  EXPECT_THAT(ErrorOf(Read("goo.gle/debugstr node { nmae: 'x' }")),
              StartsWith("in:1:25: error: NodeDef has no field 'nmae'"));
  for (const char* text : {"node { 99: 1 }", "node { 99 { 1: 2 } }"})
    EXPECT_THAT(ErrorOf(Read(text)), HasSubstr("DebugString")) << text;
  EXPECT_THAT(ErrorOf(Read("node { name: 'x' 99 }")), HasSubstr("identifier"));
}

TEST_F(OtherTools, TheLargestFloatInJsonIsWithinPythonsRange) {
  const Model model = ModelOf(R"(node { name: "3.40282347e+38" op: "Const"
    attr { key: "doubleVal" value { f: -3.4028235e38 } }
    attr { key: "value" value { tensor {
      float_val: [3.4028235e38, 1, -3.4028235e38]
      double_val: [3.40282347e38, 3.40282347e38]
      scomplex_val: 3.4028235e38 dcomplex_val: 3.40282347e38 } } } })");
  ASSERT_EQ(WriteModel(model, "m.json"), absl::OkStatus());
  EXPECT_EQ(BytesOf(ReadModel("m.json")), BytesOf(model));
  std::string json = Get("m.json");
  std::erase_if(json, [](char c) { return c == ' ' || c == '\n'; });
  EXPECT_THAT(json, HasSubstr(R"("f":-3.4028234663852886e+38)"));
  EXPECT_THAT(json,
              HasSubstr("[3.4028234663852886e+38,1,-3.4028234663852886e+38]"));
  EXPECT_THAT(json, HasSubstr(R"("scomplexVal":[3.4028234663852886e+38])"));
}

}  // namespace
}  // namespace graphlift
