// What an input is taken for, and what is said of one that is no model.

#include <sys/stat.h>
#include <zlib.h>

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "graphlift/model_file.h"
#include "gtest/gtest.h"
#include "proto/formats/decode_model.h"
#include "proto/formats/open_input.h"
#include "proto/os/input_file.h"
#include "tests/files/fixture.h"

namespace graphlift {
namespace {

using namespace std::string_literals;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

class ReadTest : public FileTest {
 protected:
  static std::string Gzip(std::string_view bytes) {
    gzFile file = gzopen("zipped", "wb1");
    gzwrite(file, bytes.data(), bytes.size());
    gzclose(file);
    return Get("zipped");
  }

  static bool IsMlir(std::string_view bytes) {
    Put("ir", bytes);
    return HoldsMlir(*OpenInput("ir"));
  }
};

std::string LittleEndian(std::u16string_view text) {
  std::string bytes;
  for (const char16_t unit : text)
    bytes += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
  return bytes;
}

std::string Swapped(std::string bytes) {
  for (size_t i = 0; i < bytes.size(); i += 2)
    std::swap(bytes[i], bytes[i + 1]);
  return bytes;
}

TEST_F(ReadTest, FindsKindAndEncodingFromContent) {
  const std::pair<ModelKind, std::string> kinds[] = {
      {ModelKind::kGraphDef, kGraph},
      {ModelKind::kMetaGraph, MetaGraphText("'serve'")},
      {ModelKind::kSavedModel, SavedModelText()}};
  for (const auto& [kind, text] : kinds) {
    const absl::StatusOr<Model> original = Read(text);
    ASSERT_TRUE(original.ok()) << original.status();
    for (const Encoding encoding :
         {Encoding::kBinary, Encoding::kText, Encoding::kJson}) {
      ASSERT_TRUE(WriteModel(*original, "é .pb", {.encoding = encoding}).ok());
      const absl::StatusOr<Model> model = ReadModel("é .pb", {.warn = warn_});
      ASSERT_EQ(BytesOf(model), BytesOf(original));
      EXPECT_EQ(model->kind(), kind);
      EXPECT_EQ(model->source().encoding, encoding);
    }
  }
  EXPECT_THAT(warnings_, IsEmpty());
}

// The lengths of a node and of its name are its second and fourth bytes.
TEST_F(ReadTest, BinaryGraphMayBeginLikeAnything) {
  for (const std::string name :
       {"module", "TFL3", "node {", "\"node\":", "x"}) {
    for (size_t name_size : {9, 10, 32, 34, 35, 58}) {
      for (size_t op_size = 1; op_size < 110; ++op_size) {
        std::string padded = name;
        padded.resize(name_size, ' ');
        const std::string graph =
            Field(1, Field(1, padded) + Field(2, std::string(op_size, 'A'))) +
            (op_size % 2 == 0 ? "" : Field(99, "unknown"));
        const InputFile input = {.bytes = absl::Cord(graph)};
        ASSERT_FALSE(HoldsMlir(input)) << graph;
        ASSERT_EQ(BytesOf(DecodeModel(input, {})), graph);
      }
    }
  }
}

TEST_F(ReadTest, FewestUnknownBytesWin) {
  const std::string unknown = Field(99, std::string(500, '\1'));
  EXPECT_EQ(Read(Wire(kGraph) + unknown)->kind(), ModelKind::kGraphDef);
  EXPECT_EQ(Read(Field(2, Wire(kGraph)) + unknown)->kind(),
            ModelKind::kMetaGraph);
  EXPECT_EQ(Read(Field(2, Field(2, Wire(kGraph))) + unknown)->kind(),
            ModelKind::kSavedModel);
  EXPECT_EQ(Read(Wire("library { function { signature { name: 'f' } "
                      "node_def { name: 'n' op: 'NoOp' } } }"))
                ->kind(),
            ModelKind::kGraphDef);
  EXPECT_THAT(warnings_, IsEmpty());
}

TEST_F(ReadTest, GraphDefWinsATieUnlessKindIsGiven) {
  EXPECT_EQ(Read(Wire("library {}"))->kind(), ModelKind::kGraphDef);
  EXPECT_EQ(Read(Wire("library {}"), {.kind = ModelKind::kSavedModel})->kind(),
            ModelKind::kSavedModel);
  EXPECT_THAT(warnings_,
              ElementsAre(AllOf(HasSubstr("ambiguous"), HasSubstr("`kind`"))));
}

TEST_F(ReadTest, KindDoesNotOverruleClearContent) {
  for (const std::string& graph : {Wire(kGraph), std::string(kGraph)}) {
    EXPECT_THAT(ErrorOf(Read(graph, {.kind = ModelKind::kSavedModel})),
                HasSubstr("this is a GraphDef, not a SavedModel"));
  }
}

TEST_F(ReadTest, WarnsOfFilesWithNothingInThem) {
  for (const char* nothing : {"", " \n", "# node {}\n", "{}", "\xEF\xBB\xBF"}) {
    warnings_.clear();
    EXPECT_EQ(BytesOf(Read(nothing)), "");
    EXPECT_THAT(warnings_, ElementsAre(HasSubstr("an empty GraphDef")));
  }
  EXPECT_TRUE(Read(Field(99, "\1")).ok());
  EXPECT_THAT(warnings_.back(), HasSubstr("may be some other message"));
}

TEST_F(ReadTest, UndoesHowTextWasSaved) {
  const std::string text = "# é\nnode { name: 'é😀' op: 'NoOp' }\n";
  const std::string utf16 =
      LittleEndian(u"# é\r\nnode { name: 'é😀' op: 'NoOp' }\r\n");
  const std::string json = R"({"node": [{"op": "NoOp", "name": "é😀"}]})";
  for (const std::string& saved :
       {"\xEF\xBB\xBF" + text, "\xEF\xBB\xBF" + json,
        absl::StrReplaceAll(text, {{"\n", "\r\n"}}),
        absl::StrReplaceAll(text, {{"\n", "\r"}}), utf16, Swapped(utf16),
        "\xFF\xFE" + utf16, "\xFE\xFF" + Swapped(utf16), Gzip(text),
        Gzip("\xFF\xFE" + utf16), Gzip(Wire(text)) + "\0\0"s,
        Gzip(text.substr(0, 9)) + Gzip(text.substr(9))}) {
    EXPECT_EQ(BytesOf(Read(saved)), Wire(text)) << saved;
  }
}

TEST_F(ReadTest, ConvertsSurrogatePairsAcrossBlocks) {
  std::u16string wide = u"\uFEFF";
  std::string narrow;
  for (int i = 0; i < 600'000; ++i) {
    wide += u"😀";
    narrow += "😀";
  }
  Put("wide", LittleEndian(wide));
  EXPECT_TRUE(OpenInput("wide")->view() == narrow);
}

TEST_F(ReadTest, ReadsAPipe) {
  ASSERT_EQ(mkfifo("pipe", 0600), 0);
  const std::string graph =
      Wire(kGraph) + Field(99, std::string(3 << 20, '\1'));
  const std::jthread writer([&] { Put("pipe", graph); });
  EXPECT_TRUE(BytesOf(ReadModel("pipe")) == graph);
}

TEST_F(ReadTest, TellsMlirFromModels) {
  for (const std::string& mlir :
       {"ML\xEFR\x0D"s, "module {}"s, "// c\n\n  tfg.graph #tf_type.version"s,
        "#loc = loc(\"a\":1:1)\n\"builtin.module\"() ({})"s, "!t = i32\n"s,
        "func.func @f() {"s, "// only a comment"s, "\xEF\xBB\xBFmodule {}"s,
        "\xFF\xFE" + LittleEndian(u"module {}"), Gzip("module {}"),
        "#big = dense<\"0x" + std::string(2 << 20, '0')}) {
    EXPECT_TRUE(IsMlir(mlir)) << mlir.substr(0, 40);
  }
  for (const std::string& model :
       {""s, "#a = b\nnode { name: 'tfg.graph' }"s, "# module {}"s, "{}"s,
        Wire(kGraph), "// c\nnode {}"s}) {
    EXPECT_FALSE(IsMlir(model)) << model;
  }
}

TEST_F(ReadTest, NamesWhatAWrongFileReallyIs) {
  const std::string zeros(64, '\0');
  const std::string onnx = "\x08\x08" + Field(2, "pytorch") + Field(7, zeros);
  const std::pair<std::string, std::string> files[] = {
      {"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"},
      {"\n<!DOCTYPE html>\n<title>404</title>", "HTML page"},
      {"<?xml version='1.0'?><Error/>", "XML document"},
      {"\x1C\0\0\0TFL3"s + zeros, "TFLite"},
      {"\x89HDF\r\n\x1A\n" + zeros, "HDF5"},
      {"PK\x03\x04" + zeros, "zip archive"},
      {Gzip(std::string(257, '\0') + "ustar"), "tar archive"},
      {zeros + "\x57\xFB\x80\x8B\x24\x75\x47\xDB", "checkpoint index"},
      {"\xFF\xFE\0\0n\0\0\0"s, "UTF-32"},
      {onnx, "ONNX"},
      {onnx.substr(0, 20), "ONNX"},
      {"module {}", "MLIR"},
      {"model_checkpoint_path: 'm'", "list of a run's checkpoints"},
      {"# c\nfeatures { }",
       "in:2:1: error: this is a text proto of some other"},
      {R"({"format": "graph-model"})", "TensorFlow.js"},
      {R"({"weights": []})", "JSON of some other message"},
      {"op { name: 'A' }", "`ops`"},
      {Wire<proto::OpList>("op { name: 'A' input_arg { name: 'x' } }"),
       "`ops`"},
      {"\x08\x01\x10\x02\x18\x03", "some other message"},
      {"Not Found", "this is text, but not a text proto"},
      {"404: Not Found", "it starts with '404: Not Found'"},
      {"frozen_graph.pb", "it starts with 'frozen_graph.pb'"},
      {"\x07\x01\x02", "starts with the bytes 070102"},
      {"\r" + Wire(kGraph), "line endings"},
      {Wire(kGraph) + zeros, "only zeros from offset"},
      {Wire(kGraph) + "\x07rest",
       absl::StrCat("no valid field starts at offset ", Wire(kGraph).size())},
      {Field(1, Field(2, "Op") + Field(1, "\xE9")) + Field(99, ""),
       "node '\\351': field 'name' at offset 6 is not UTF-8"},
      {Gzip(kGraph).substr(0, 30), "gzip data is truncated at offset 30"},
      {Gzip(kGraph) + "junk", "gzip data is damaged"},
      {"\xFF\xFE" + LittleEndian(u"a\nb") + "c", "UTF-16 text is truncated"},
  };
  for (const auto& [bytes, cause] : files) {
    EXPECT_THAT(ErrorOf(Read(bytes)),
                AllOf(StartsWith("in:"), HasSubstr(cause)));
  }
  Put("fingerprint.pb", "\x08\x01\x10\x02");
  EXPECT_THAT(ErrorOf(ReadModel("fingerprint.pb")), HasSubstr("side file"));
}

TEST_F(ReadTest, EveryCutIsReportedWithItsOffset) {
  const std::string model = Wire<proto::SavedModel>(SavedModelText());
  for (size_t size = 4; size < model.size(); ++size) {
    EXPECT_THAT(ErrorOf(Read(model.substr(0, size))),
                HasSubstr(absl::StrCat("truncated: it ends at offset ", size)));
  }
  const std::string graph = Wire(kGraph);
  EXPECT_EQ(ErrorOf(Read(graph.substr(0, graph.size() - 6))),
            "in: error: node 'y': attribute 'T': the file is truncated: it "
            "ends at offset 38, inside field 'value', and at least 2 bytes are "
            "missing");
}

TEST_F(ReadTest, RefusesTwoGibibytes) {
  Put("large", Wire(kGraph));
  std::filesystem::resize_file("large", size_t{1} << 31);
  EXPECT_THAT(ErrorOf(ReadModel("large")), HasSubstr("2 GiB"));

  const std::string member = Gzip(std::string(16 << 20, '\1'));
  std::string bomb;
  for (int i = 0; i < 128; ++i) bomb += member;
  EXPECT_THAT(ErrorOf(Read(bomb)), HasSubstr("unzipped file is 2 GiB"));
}

TEST_F(ReadTest, FindsTheMessageInAFolder) {
  Put("m/1/saved_model.pbtxt", SavedModelText());
  EXPECT_EQ(ReadModel("m/1")->source().path, "m/1/saved_model.pbtxt");
  EXPECT_EQ(ReadModel("m/1/saved_model.pbtxt")->source().folder, "m/1");
  Put("m/1/saved_model.pb", Wire(kGraph));
  EXPECT_EQ(ReadModel("m/1/")->kind(), ModelKind::kGraphDef);
  EXPECT_THAT(ErrorOf(ReadModel("m")), HasSubstr("did you mean 'm/1'?"));
  EXPECT_EQ(ErrorOf(ReadModel("gone")),
            "gone: error: cannot read: No such file or directory");
  Put("model.ckpt.meta", "");
  EXPECT_THAT(ErrorOf(ReadModel("model.ckpt")), HasSubstr("'model.ckpt.meta'"));
  Put("ckpt-1.index", "");
  EXPECT_THAT(ErrorOf(ReadModel("ckpt-1")),
              HasSubstr("variables but no graph"));
}

TEST_F(ReadTest, SelectsByTags) {
  const std::string train = MetaGraphText("'train', 'gpu'");
  const std::string both = SavedModelText() + "meta_graphs {" + train + "}";
  EXPECT_EQ(BytesOf(Read(both, {.tags = {"serve"}})),
            Wire<proto::SavedModel>(SavedModelText()));
  EXPECT_EQ(BytesOf(Read(both, {.tags = {"gpu", "train"}, .graph_only = true})),
            Wire(kGraph));
  EXPECT_EQ(Read(train, {.graph_only = true})->kind(), ModelKind::kGraphDef);
  EXPECT_EQ(BytesOf(Read(kGraph, {.graph_only = true})), Wire(kGraph));
  EXPECT_EQ(ErrorOf(Read(both, {.tags = {"train"}})),
            "in: error: no MetaGraph has exactly the tags 'train'; the model "
            "has 'serve', 'gpu,train'");
  EXPECT_THAT(ErrorOf(Read(both, {.graph_only = true})),
              HasSubstr("2 MetaGraphs; pick one with the option `tags`"));
  EXPECT_THAT(ErrorOf(Read(kGraph, {.tags = {"serve"}})), HasSubstr("no tags"));
  EXPECT_TRUE(Read(both + "meta_graphs {" + MetaGraphText("'serve'") + "}",
                   {.tags = {"serve"}})
                  .ok());
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("taking the first")));
}

TEST_F(ReadTest, ReadsOpListsInEachEncoding) {
  const std::string text = "op { name: 'A' output_arg { name: 'y' } }";
  for (const std::string& file :
       {text, Wire<proto::OpList>(text),
        R"({"op": [{"name": "A", "outputArg": [{"name": "y"}]}]})"s}) {
    Put("ops", file);
    const absl::StatusOr<proto::OpList> ops = ReadOpList("ops");
    ASSERT_TRUE(ops.ok()) << ops.status();
    EXPECT_EQ(ops->SerializeAsString(), Wire<proto::OpList>(text));
  }
  Put("graph", Wire(kGraph));
  EXPECT_THAT(ErrorOf(ReadOpList("graph")), HasSubstr("not an OpList"));
}

}  // namespace
}  // namespace graphlift
