// Text protos and JSON, read and written.

#include <bit>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "graphlift/model_file.h"
#include "gtest/gtest.h"
#include "proto/base/wire.h"
#include "proto/formats/decode_model.h"
#include "tests/files/fixture.h"

namespace graphlift {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Lt;
using ::testing::SizeIs;
using ::testing::StartsWith;

using TextTest = FileTest;

std::string WithValue(std::string_view value) {
  return absl::StrCat("node { name: 'n' op: 'A' attr { key: 'a' value { ",
                      value, " } } }");
}

std::string WithPayload(std::string_view any) {
  return absl::StrCat("meta_info_def { any_info { ", any, " } }");
}

std::string RawPayload(std::string_view type, std::string_view bytes) {
  return WithPayload(absl::StrCat("type_url: 'type.googleapis.com/", type,
                                  "' value: '", absl::CEscape(bytes), "'"));
}

// Each function attribute adds three levels to the three of `WithValue`.
std::string Nested(int functions, std::string value) {
  for (int i = 0; i < functions; ++i) {
    value = "func { attr { key: 'f' value { " + value + " } } }";
  }
  return WithValue(value);
}

Model WithFloat(uint32_t bits) {
  proto::GraphDef graph = ParseText(WithValue(""));
  graph.mutable_node(0)->mutable_attr()->at("a").mutable_list()->add_f(
      std::bit_cast<float>(bits));
  return *Model::FromMessage(graph);
}

// The bytes that come back, or the error.
std::string Through(const std::string& path, const Model& model,
                    const WriteOptions& options = {}) {
  const absl::Status written = WriteModel(model, path, options);
  return written.ok() ? BytesOf(ReadModel(path)) : ErrorOf(written);
}

TEST_F(TextTest, ErrorsGiveLineAndColumn) {
  const std::pair<std::string, std::string> cases[] = {
      {"node {\n\topp: 'A' }",
       "in:2:2: error: NodeDef has no field 'opp'; did you mean 'op'?"},
      {"nodes { }", "in:1:1: error: GraphDef has no field 'nodes'; did you"},
      {"object_graph_def { nodes { attributes {} } }",
       "in:1:28: error: SavedObject has no field 'attributes'"},
      {WithValue("type: DT_FLOT"), "in:1:56: error: unknown enumeration value"},
      {"node { name: 'x'\n", "in:2:1: error: the text ends too early"},
      {"// c\nnode { }", "in:1:1: error: a comment in a text proto starts"},
      {"node { name: 'x\n' }", "in:1:16: error: "},
      {"node { name: '\xE9' }", "in: error: node '\\351': field 'name' is not"},
      {"node { name: “x” }", "in:1:14: error: a character that is not ASCII"},
      {"{\"node\": [\n {\"opp\": 1}]}", "in:2:"},
      {"{\"version\": 1,\n \"version\": 2}", "in:2:"},
      {"{\"node\": [\n", "in:2:1: error: the JSON ends too early"},
  };
  for (const auto& [text, error] : cases) {
    EXPECT_THAT(ErrorOf(Read(text)), StartsWith(error));
  }
}

TEST_F(TextTest, ExplainsWhatOnlyLooksLikeJson) {
  EXPECT_THAT(ErrorOf(Read(R"({"version": 1, })")), HasSubstr("no comma"));
  EXPECT_THAT(ErrorOf(Read(R"({"node": [{}, ]})")), HasSubstr("no comma"));
  EXPECT_THAT(ErrorOf(Read(R"({"node": [{"attr": {"a": {"f": NaN}}}]})")),
              HasSubstr("need quotes"));
}

TEST_F(TextTest, ErrorsNeverDumpATensor) {
  const std::string tensor = '"' + std::string(100'000, 'x') + '"';
  for (const std::string& text :
       {WithValue("tensor { " + tensor + " }"),
        R"({"node": [{"attr": {"a": {"type": )" + tensor + "}}}]}"}) {
    EXPECT_THAT(ErrorOf(Read(text)),
                AllOf(StartsWith("in:1:"), SizeIs(Lt(400))));
  }
}

TEST_F(TextTest, ReadsWhatPythonReads) {
  const std::pair<std::string, std::string> spellings[] = {
      {"list { i: +1 i: 1_000 i: 010 }", "list { i: [1, 1000, 8] }"},
      {"list { f: [inff, -Infinityf, 01.5, 00.5f, +2e+1, .5] }",
       "list { f: [inf, -inf, 1.5, 0.5, 20, 0.5] }"},
      {R"(s: "\d+\?\\d\n +1")", R"(s: "\\d+\\?\\d\n +1")"},
      {"b:\xC2\xA0True", "b: true"},
  };
  for (const auto& [python, cpp] : spellings) {
    EXPECT_EQ(BytesOf(Read(WithValue(python))), Wire(WithValue(cpp)));
  }
}

TEST_F(TextTest, TheLastOfRepeatedValuesCountsWithAWarning) {
  EXPECT_EQ(BytesOf(Read("node { op: 'A'\n op: 'B' }")),
            Wire("node { op: 'B' }"));
  EXPECT_EQ(BytesOf(Read(WithValue("i: 1 f: 2"))), Wire(WithValue("f: 2")));
  EXPECT_THAT(warnings_, ElementsAre(StartsWith("in:2:2: warning: "),
                                     HasSubstr("the last value counts")));
}

TEST_F(TextTest, TheLastOfRepeatedKeysCountsWithAWarning) {
  EXPECT_EQ(BytesOf(Read(WithValue("i: 1 } } attr { key: 'a' value { i: 2"))),
            Wire(WithValue("i: 2")));
  EXPECT_THAT(warnings_, ElementsAre("in: warning: node 'n': the key 'a' is "
                                     "given twice; the last value counts"));
}

TEST_F(TextTest, NestingStopsWhereProtobufStops) {
  const std::string deepest = Nested(32, "list {}");
  EXPECT_EQ(Through("out.pbtxt", ModelOf(deepest)), Wire(deepest));
  const std::string too_deep = Nested(32, "list { shape {} }");
  std::string json = R"({"node": [)";
  for (int i = 0; i < 2000; ++i) json += R"({"attr": {"a": {"func": )";
  for (const std::string& file :
       {too_deep, Nested(2000, ""), Wire(too_deep) + Field(99, ""), json}) {
    EXPECT_THAT(ErrorOf(Read(file)), HasSubstr("limit of 100 levels"));
  }
  EXPECT_THAT(Through("out.json", ModelOf(deepest)),
              testing::AnyOf(Wire(deepest), HasSubstr("100 levels")));
}

TEST_F(TextTest, ReadsPayloadsThatAreSpelledOut) {
  const std::string graph =
      "node { attr { key: 'c' } attr { key: 'a' } attr { key: 'b' } }" +
      WithValue("tensor { dtype: 77 float_val: -0.0 string_val: '\\351' }");
  const std::string raw = RawPayload("tensorflow.GraphDef", Wire(graph));
  EXPECT_EQ(BytesOf(Read(WithPayload(
                "[type.googleapis.com/tensorflow.GraphDef] {" + graph + "}"))),
            Wire<proto::MetaGraphDef>(raw));
  EXPECT_EQ(Through("out.json", ModelOf<proto::MetaGraphDef>(raw)),
            Wire<proto::MetaGraphDef>(raw));
  EXPECT_THAT(
      Get("out.json"),
      HasSubstr(R"("@type": "type.googleapis.com/tensorflow.GraphDef")"));
}

TEST_F(TextTest, StringsThatAreNotUtf8AreRefusedAndNeverLogged) {
  const auto spelled_out = [](std::string_view payload) {
    return WithPayload(absl::StrCat("[type.googleapis.com/", payload));
  };
  for (const std::string& file :
       {spelled_out("tensorflow.NodeDef] { name: '\\351' }"),
        spelled_out("tensorflow.NodeDef] { attr { key: '\\351' } }"),
        spelled_out("google.protobuf.StringValue] { value: '\\351' }"),
        spelled_out("tensorflow.MetaGraphDef] {" +
                    WithPayload("type_url: '\\351'") + "}"),
        WithValue("placeholder: '\\351'"),
        std::string("{\"node\": [{\"name\": \"\xE9\"}]}")}) {
    testing::internal::CaptureStderr();
    const std::string error = ErrorOf(Read(file));
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    EXPECT_THAT(error, HasSubstr("UTF-8")) << file;
  }
}

TEST_F(TextTest, RefusesPayloadsOfUnknownSchema) {
  for (const std::string& file :
       {WithPayload("[type.googleapis.com/x.Y] { z: 1 }"),
        std::string(R"({"metaInfoDef": {"anyInfo": )"
                    R"({"@type": "type.googleapis.com/x.Y", "z": 1}}})")}) {
    EXPECT_THAT(ErrorOf(Read(file)), AllOf(HasSubstr("type.googleapis.com/x.Y"),
                                           HasSubstr("not known here")));
  }
}

TEST_F(TextTest, OnlyJsonNeedsToUnderstandAPayload) {
  const std::pair<std::string, std::string> payloads[] = {
      {RawPayload("x.Y", "\1"), "whose schema is not known"},
      {RawPayload("tensorflow.NodeDef", "\7"), "which is damaged"},
      {RawPayload("tensorflow.NodeDef", Field(99, "")), "field 99 of NodeDef"},
      {RawPayload("tensorflow.NodeDef", Field(2, "A") + Field(1, "n")),
       "the order of the fields"}};
  for (const auto& [text, loss] : payloads) {
    const Model model =
        ModelOf<proto::MetaGraphDef>(text + "graph_def {" + kGraph + "}");
    EXPECT_EQ(Through("out.pbtxt", model), BytesOf(model));
    EXPECT_THAT(Through("out.json", model), HasSubstr(loss));
    EXPECT_EQ(ErrorOf(WriteModel(model, "out.json", {.allow_loss = true})),
              "no error");
  }
}

TEST_F(TextTest, UnknownFieldsAreNamedOrDroppedOnRequest) {
  const std::string node = Field(1, "n") + Field(2, "A");
  const Model model(ModelKind::kGraphDef,
                    MoveToCord(Field(1, node + Field(98, "") + Field(99, ""))));
  EXPECT_EQ(Through("out.pbtxt", model),
            "out.pbtxt: error: node 'n': text cannot hold unknown field 98 of "
            "NodeDef (and 1 more like it); write a binary file, or accept that "
            "with the option `allow_loss`");
  EXPECT_THAT(List(), testing::IsEmpty());
  EXPECT_EQ(Through("out.json", model, {.allow_loss = true, .warn = warn_}),
            Field(1, node));
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("JSON cannot hold unknown")));
}

TEST_F(TextTest, NansKeepTheirBitsOrAreNamed) {
  EXPECT_EQ(Through("out.pbtxt", WithFloat(0xFFC00000)),
            BytesOf(WithFloat(0xFFC00000)));
  EXPECT_EQ(Through("out.json", WithFloat(0x7FC00000)),
            BytesOf(WithFloat(0x7FC00000)));
  EXPECT_THAT(Through("out.json", WithFloat(0xFFC00000)), HasSubstr("sign"));
  EXPECT_THAT(Through("out.pbtxt", WithFloat(0x7FC00001)),
              HasSubstr("node 'n': attribute 'a': text cannot hold the payload "
                        "of a NaN in 'f'"));
  EXPECT_EQ(Through("out.pbtxt", WithFloat(0x7FC00001), {.allow_loss = true}),
            BytesOf(WithFloat(0x7FC00000)));
}

TEST_F(TextTest, JsonNamesDebugInfoThatIsNotUtf8) {
  const Model model =
      ModelOf(kGraph + std::string("debug_info { files: '\\351' }"));
  EXPECT_EQ(Through("out.pbtxt", model), BytesOf(model));
  EXPECT_THAT(Through("out.json", model),
              HasSubstr("'files', which is not UTF-8"));
}

TEST_F(TextTest, EveryOtherValueComesBackExactly) {
  proto::GraphDef graph = ParseText(
      WithValue("tensor { dtype: 77 tensor_shape {} float_val: [-0.0, inf, "
                "1e-45, 3.4028235e38] double_val: [5e-324, -0.0] string_val: "
                "['', '\\377\\0'] uint64_val: 18446744073709551615 }") +
      "node { name: '<\\n\\\"é' attr { key: '' value { i: 0 } } "
      "attr { key: 's' value { s: '' } } attr { key: 'f' value { f: -0.0 } } "
      "attr { key: 'l' value { list {} } } attr { key: 'u' value {} } } "
      "library { function { arg_attr { key: 0 value {} } } } "
      "debug_info { frames_by_id { key: 0 value { line: 0 } } }");
  proto::TensorProto& tensor =
      *graph.mutable_node(0)->mutable_attr()->at("a").mutable_tensor();
  std::mt19937_64 random(1);
  for (int i = 0; i < 2000; ++i) {
    // Clearing one bit of the exponent rules out NaNs.
    const uint64_t bits = random() & ~(uint64_t{1} << 52 | 1 << 23);
    tensor.add_float_val(std::bit_cast<float>(static_cast<uint32_t>(bits)));
    tensor.add_double_val(std::bit_cast<double>(bits));
    tensor.add_int64_val(static_cast<int64_t>(bits));
  }
  const Model model = *Model::FromMessage(graph);
  for (const char* path :
       {"out.pbtxt", "out.json", "out.json.gz", "out.pb.gz"}) {
    const std::string back = Through(path, model);
    EXPECT_TRUE(back == BytesOf(model)) << path << ": " << back.substr(0, 200);
  }
  EXPECT_THAT(Get("out.json"), HasSubstr(R"("f": -0.0)"));
  EXPECT_THAT(Get("out.pb.gz"), StartsWith("\x1F\x8B"));
}

TEST_F(TextTest, FindsTheLineOfANode) {
  EXPECT_EQ(PlaceOf(*Read(kGraph), {.node = 1}), "in:2:1");
  EXPECT_EQ(PlaceOf(*Read(Wire(kGraph)), {.node = 1}), "in");
  EXPECT_EQ(PlaceOf(*Read(kGraph), {.node = 2}), "in");
  EXPECT_EQ(PlaceOf(*Read(SavedModelText(), {.graph_only = true}), {.node = 1}),
            "in:6:1");
  const Model functions = *Read("library {\n function {\n  node_def {} } }");
  EXPECT_EQ(PlaceOf(functions, {.function = 0}), "in:2:2");
  EXPECT_EQ(PlaceOf(functions, {.function = 0, .node = 0}), "in:3:3");
  EXPECT_EQ(PlaceOf(*Read("node: [{}, {}]\nnode {}"), {.node = 1}), "in");
}

}  // namespace
}  // namespace graphlift
