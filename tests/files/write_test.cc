// Outputs appear whole or not at all, files and folders alike.

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <string>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/cord.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "graphlift/model_file.h"
#include "gtest/gtest.h"
#include "proto/base/wire.h"
#include "proto/os/descriptor.h"
#include "proto/os/output_file.h"
#include "tests/files/fixture.h"

namespace graphlift {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

// Makes writes fail as on a full disk, for as long as the result lives.
[[nodiscard]] auto LimitFileSize(rlim_t bytes) {
  rlimit earlier;
  getrlimit(RLIMIT_FSIZE, &earlier);
  const rlimit limit = {bytes, earlier.rlim_max};
  setrlimit(RLIMIT_FSIZE, &limit);
  return absl::MakeCleanup([earlier] { setrlimit(RLIMIT_FSIZE, &earlier); });
}

using OutputTest = FileTest;

TEST_F(OutputTest, KeepsTheOrderOfSmallAndLargeWrites) {
  Put("out", "earlier");
  const auto output = *OutputFile::Open("out");
  std::string expected;
  for (int i = 0; i < 60; ++i) {
    const std::string piece(i % 20 == 19 ? 2'000'000 : 20'000, 'A' + i);
    output->Write(piece);
    expected += piece;
  }
  EXPECT_EQ(Get("out"), "earlier");
  ASSERT_TRUE(output->Commit().ok());
  EXPECT_THAT(List(), ElementsAre("out"));
  EXPECT_TRUE(Get("out") == expected);
}

TEST_F(OutputTest, ExtensionChoosesTheEncoding) {
  for (const char* path : {"a.meta", "a", "a.PBTXT", "a.json"}) {
    ASSERT_TRUE(WriteModel(ModelOf(kGraph), path).ok());
  }
  EXPECT_EQ(Get("a.meta"), Wire(kGraph));
  EXPECT_EQ(Get("a"), Wire(kGraph));
  EXPECT_THAT(Get("a.PBTXT"), StartsWith("node {\n"));
  EXPECT_THAT(Get("a.json"), StartsWith("{\n"));
  EXPECT_THAT(ErrorOf(WriteModel({}, "a.mlir")), HasSubstr("is for MLIR"));
  EXPECT_THAT(ErrorOf(WriteModel({}, ".")), HasSubstr("end the path in '/'"));
  EXPECT_EQ(ErrorOf(WriteFile("", "a.svg/")),
            "a.svg/: error: this is a folder; name a file");
  EXPECT_THAT(ErrorOf(WriteModel({}, "no/a")), HasSubstr("No such file"));
}

TEST_F(OutputTest, FullDiskLeavesTheEarlierFile) {
  for (const std::string path : {"out.pb", "out.pbtxt", "out.json.gz"}) {
    Put(path, "earlier");
    const absl::Status status = [&] {
      const auto limit = LimitFileSize(8);
      return WriteModel(ModelOf(kGraph), path);
    }();
    EXPECT_EQ(ErrorOf(status), path + ": error: cannot write: File too large");
    EXPECT_EQ(Get(path), "earlier");
  }
  EXPECT_EQ(List().size(), 3u);
}

TEST_F(OutputTest, KillLeavesTheEarlierFile) {
  Put("out", "earlier");
  const auto write_and_die = [] {
    const auto output = *OutputFile::Open("out");
    output->Write("later");
    if (output->Flush().ok()) raise(SIGKILL);
  };
  EXPECT_EXIT(write_and_die(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(Get("out"), "earlier");
  if (FileDescriptor(open(".", O_TMPFILE | O_WRONLY, 0600))) {
    EXPECT_THAT(List(), ElementsAre("out"));
  }
}

TEST_F(OutputTest, ClosedPipeIsAnErrorAndNoSignal) {
  ASSERT_EQ(mkfifo("pipe", 0600), 0);
  FileDescriptor reader(open("pipe", O_RDONLY | O_NONBLOCK));
  const auto output = *OutputFile::Open("pipe");
  reader.Close();
  output->Write("bytes");
  EXPECT_EQ(ErrorOf(output->Commit()),
            "pipe: error: cannot write: Broken pipe");
  EXPECT_TRUE(fs::is_fifo("pipe"));
}

TEST_F(OutputTest, AddsToAFileThatIsAlreadyOpen) {
  Put("log", "earlier");
  const FileDescriptor log(open("log", O_WRONLY | O_APPEND));
  ASSERT_TRUE(
      WriteModel(ModelOf(kGraph), absl::StrCat("/dev/fd/", log.get())).ok());
  EXPECT_EQ(Get("log"), "earlier" + Wire(kGraph));
}

TEST_F(OutputTest, FollowsLinksAndKeepsPermissions) {
  Put("real/file", "earlier");
  fs::permissions("real/file", fs::perms{0640});
  fs::create_symlink("file", "real/link");
  fs::create_symlink("real/new", "dangling");
  fs::create_symlink("loop", "loop");
  ASSERT_TRUE(WriteModel(ModelOf(kGraph), "real/link").ok());
  ASSERT_TRUE(WriteModel(ModelOf(kGraph), "dangling").ok());
  EXPECT_EQ(Get("real/file"), Wire(kGraph));
  EXPECT_EQ(Get("real/new"), Wire(kGraph));
  EXPECT_EQ(fs::status("real/file").permissions(), fs::perms{0640});
  EXPECT_THAT(ErrorOf(WriteModel({}, "loop")), HasSubstr("symbolic links"));
}

TEST_F(OutputTest, MayReplaceItsOwnInput) {
  const Model model = *Read(Wire(kGraph));
  ASSERT_TRUE(WriteModel(model, "in", {.encoding = Encoding::kText}).ok());
  EXPECT_EQ(BytesOf(model), Wire(kGraph));
  EXPECT_EQ(BytesOf(ReadModel("in")), Wire(kGraph));
}

TEST_F(OutputTest, RefusesTwoGibibytes) {
  absl::Cord bytes = MoveToCord(std::string(1 << 20, 0));
  for (int i = 0; i < 11; ++i) bytes.Append(bytes);
  EXPECT_THAT(ErrorOf(WriteModel(Model(ModelKind::kGraphDef, bytes), "out.pb")),
              HasSubstr("2 GiB"));
  EXPECT_THAT(List(), IsEmpty());
}

constexpr char kSaver[] = "saver_def { restore_op_name: 'restore' }";
constexpr char kAsset[] = "asset_file_def { filename: 'words' }";

Model SavedModelWith(const std::string& rest) {
  return ModelOf<proto::SavedModel>(SavedModelText(rest));
}

class FolderTest : public FileTest {
 protected:
  FolderTest() {
    Put("from/saved_model.pb", BytesOf(original_));
    Put("from/fingerprint.pb", "fingerprint");
    Put("from/variables/variables.index", std::string(1000, 'v'));
    Put("from/assets/words", "words");
    Put("from/assets.extra/deep/notes", "notes");
  }

  std::string Write(const Model& model, const std::string& path,
                    const std::string& from = "from") {
    return ErrorOf(WriteModel(model, path, {.copy_from = from, .warn = warn_}));
  }

  const Model original_ = SavedModelWith(absl::StrCat(kSaver, kAsset));
  const Model edited_ = SavedModelWith(kSaver);
};

TEST_F(FolderTest, CopiesEverySideFile) {
  Put("from/README", "readme");
  for (int run = 0; run < 2; ++run) {
    ASSERT_EQ(Write(original_, "new/1/", "from/saved_model.pb"), "no error");
  }
  EXPECT_EQ(List("new/1"), List("from"));
  EXPECT_EQ(Get("new/1/saved_model.pb"), BytesOf(original_));
  EXPECT_EQ(Get("new/1/assets.extra/deep/notes"), "notes");
  EXPECT_THAT(List("new"), ElementsAre("1"));
  EXPECT_THAT(warnings_, IsEmpty());
}

TEST_F(FolderTest, FingerprintStaysOnlyWithTheBytesThatItIsOf) {
  const std::string bytes = BytesOf(original_);
  const std::string reordered = bytes.substr(2) + bytes.substr(0, 2);
  Put("from/saved_model.pb", reordered);
  ASSERT_EQ(Write(original_, "out/"), "no error");
  EXPECT_EQ(Get("out/saved_model.pb"), reordered);
  EXPECT_EQ(Get("out/fingerprint.pb"), "fingerprint");

  const Model same_size = SavedModelWith(
      absl::StrCat("saver_def { restore_op_name: 'RESTORE' }", kAsset));
  ASSERT_EQ(Write(same_size, "out/"), "no error");
  EXPECT_EQ(Get("out/saved_model.pb"), BytesOf(same_size));
  EXPECT_FALSE(fs::exists("out/fingerprint.pb"));
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("fingerprint.pb is left out")));
}

TEST_F(FolderTest, SaysWhenASourceIsNeeded) {
  const std::string listed_asset = absl::StrCat(
      "collection_def { key: 'saved_model_assets' value { any_list { value { "
      "value: '",
      absl::CEscape(Field(2, "words")), "' } } } }");
  EXPECT_THAT(Write(edited_, "out/", ""), HasSubstr("needs its variables"));
  for (const std::string& asset : {std::string(kAsset), listed_asset}) {
    EXPECT_THAT(Write(SavedModelWith(asset), "out/", ""),
                HasSubstr("needs its assets"));
  }
  EXPECT_THAT(Write(edited_, "out/", "gone"), StartsWith("gone: error: "));
  EXPECT_THAT(Write(edited_, "out/", "from/assets"),
              HasSubstr("`copy_from` needs"));
  EXPECT_THAT(Write(ModelOf(kGraph), "out/"), HasSubstr("a GraphDef has no"));
  EXPECT_THAT(List(), ElementsAre("from"));
  EXPECT_EQ(Write(edited_, "out.pb", ""), "no error");
}

TEST_F(FolderTest, FindsAnAssetWhoseTypeIsNotUtf8AndLogsNothing) {
  const std::string any = Field(1, "\xE9") + Field(2, Field(2, "words"));
  const std::string collection =
      Field(1, "saved_model_assets") + Field(2, Field(5, Field(1, any)));
  const Model model(ModelKind::kMetaGraph, MoveToCord(Field(4, collection)));
  testing::internal::CaptureStderr();
  const std::string error = Write(model, "out/", "");
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_THAT(error, HasSubstr("needs its assets"));
}

TEST_F(FolderTest, WarnsOfAFileWhereAFolderWasMeant) {
  ASSERT_EQ(Write(edited_, "out"), "no error");
  ASSERT_EQ(Write(edited_, "from/saved_model.pb", ""), "no error");
  EXPECT_THAT(
      warnings_,
      ElementsAre(StartsWith("out: warning: the option `copy_from` is not"),
                  HasSubstr("fingerprint.pb beside it")));
}

TEST_F(FolderTest, WarnsOfAMetaFileThatHoldsNoMetaGraph) {
  ASSERT_EQ(Write(edited_, "out.meta", ""), "no error");
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("this is a SavedModel, and")));
}

TEST_F(FolderTest, WrapsAMetaGraph) {
  ASSERT_EQ(
      Write(ModelOf<proto::MetaGraphDef>(MetaGraphText("'serve'")), "out/", ""),
      "no error");
  EXPECT_EQ(Get("out/saved_model.pb"), BytesOf(SavedModelWith("")));
}

TEST_F(FolderTest, CopyMayLackOnlyWhatItsOriginalLacks) {
  EXPECT_EQ(
      Write(SavedModelWith("asset_file_def { filename: 'new' }"), "out/"),
      "out/: error: the model needs 'assets/new', which is not in 'from'");
  fs::remove("from/assets/words");
  EXPECT_EQ(Write(original_, "out/"), "no error");
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("needs 'assets/words'")));
}

TEST_F(FolderTest, NeverDeletesWhatIsNoSavedModel) {
  Put("out/thesis", "years of work");
  EXPECT_THAT(Write(edited_, "out/"), HasSubstr("is no SavedModel"));
  EXPECT_THAT(Write(edited_, "out/thesis/"), HasSubstr("a file, not a folder"));
  Put("out/saved_model.pb", "");
  EXPECT_THAT(Write(edited_, "out/"), HasSubstr("would delete 'thesis'"));
  EXPECT_EQ(Get("out/thesis"), "years of work");
  fs::rename("from", "out/assets");
  EXPECT_THAT(Write(edited_, "out/", "out/assets"),
              HasSubstr("would delete the source"));
}

TEST_F(FolderTest, NeverDeletesWhatWasAddedToAnEarlierOutput) {
  Put("from/notes/first", "");
  Put("from/saved_model.pbtxt", "");
  ASSERT_EQ(Write(original_, "out/"), "no error");
  for (const std::string added :
       {"notes/second", "assets.extra/deep/warmup", "saved_model.pbtxt"}) {
    Put("out/" + added, "added");
    EXPECT_THAT(Write(original_, "out/"), HasSubstr("delete '" + added + "'"));
    EXPECT_TRUE(fs::remove("out/" + added));
  }
  Put("out/assets/stale", "");
  ASSERT_EQ(Write(original_, "out/"), "no error");
  EXPECT_THAT(List("out/assets"), ElementsAre("words"));
}

TEST_F(FolderTest, NeverDeletesTheWorkingFolder) {
  fs::create_directory("out");
  fs::current_path("out");
  EXPECT_THAT(Write(edited_, "./", "../from"), HasSubstr("the working folder"));
  EXPECT_EQ(Write(edited_, "new/", "../from"), "no error");
}

TEST_F(FolderTest, ReadOnlyFolderIsCopiedButNotReplaced) {
  if (getuid() == 0) GTEST_SKIP() << "nothing is read-only for root";
  fs::permissions("from/variables", fs::perms{0555});
  for (int run = 0; run < 2; ++run) {
    EXPECT_EQ(Write(original_, "out/"), "no error");
  }
  EXPECT_THAT(Write(original_, "from/", "out"),
              HasSubstr("cannot replace 'variables': Permission denied"));
  EXPECT_THAT(List(), ElementsAre("from", "out"));
  fs::permissions("from/variables", fs::perms{0755});
}

TEST_F(FolderTest, FullDiskLeavesTheEarlierFolder) {
  Put("out/saved_model.pb", "earlier");
  const std::string error = [&] {
    const auto limit = LimitFileSize(500);
    return Write(edited_, "out/");
  }();
  EXPECT_THAT(error, HasSubstr("out/variables/variables.index: error: cannot"));
  EXPECT_THAT(List(), ElementsAre("from", "out"));
  EXPECT_THAT(List("out"), ElementsAre("saved_model.pb"));
  EXPECT_EQ(Get("out/saved_model.pb"), "earlier");
}

TEST_F(FolderTest, TargetMayBeTheSourceOrWithinIt) {
  fs::create_directory_symlink("from", "link");
  ASSERT_EQ(Write(edited_, "link/"), "no error");
  EXPECT_EQ(Get("from/saved_model.pb"), BytesOf(edited_));
  const auto entries = List("from");
  EXPECT_THAT(entries, ElementsAre("assets", "assets.extra", "saved_model.pb",
                                   "variables"));
  for (int run = 0; run < 2; ++run) {
    ASSERT_EQ(Write(edited_, "from/copy/"), "no error");
  }
  EXPECT_EQ(List("from/copy"), entries);
}

TEST_F(FolderTest, InPlaceNeverWritesThroughALinkThatLeadsOut) {
  fs::rename("from/saved_model.pb", "elsewhere");
  fs::create_symlink("../elsewhere", "from/saved_model.pb");
  EXPECT_THAT(Write(edited_, "from/"), HasSubstr("a link that leads out"));
  EXPECT_EQ(Get("elsewhere"), BytesOf(original_));
  EXPECT_EQ(Get("from/fingerprint.pb"), "fingerprint");
}

TEST_F(FolderTest, InPlaceReplacesOnlyTheMessageThatIsLoaded) {
  Put("from/saved_model.pbtxt", "# working copy");
  ASSERT_EQ(Write(edited_, "from/"), "no error");
  EXPECT_EQ(Get("from/saved_model.pbtxt"), "# working copy");
  EXPECT_THAT(warnings_.at(0), HasSubstr("saved_model.pbtxt is left"));

  fs::remove("from/saved_model.pb");
  ASSERT_EQ(Write(edited_, "from/"), "no error");
  EXPECT_EQ(ReadModel("from")->source().path, "from/saved_model.pbtxt");
  EXPECT_EQ(BytesOf(ReadModel("from")), BytesOf(edited_));

  ASSERT_TRUE(WriteModel(edited_, "from/",
                         {.encoding = Encoding::kBinary, .copy_from = "from"})
                  .ok());
  EXPECT_EQ(Get("from/saved_model.pb"), BytesOf(edited_));
  EXPECT_FALSE(fs::exists("from/saved_model.pbtxt"));
}

TEST_F(FolderTest, NothingOutsideTheSourceIsCopied) {
  Put("secret", "secret");
  fs::create_symlink(fs::absolute("from/assets/words"), "from/assets/alias");
  ASSERT_EQ(Write(SavedModelWith("asset_file_def { filename: '../../secret' }"),
                  "out/"),
            "no error");
  EXPECT_THAT(warnings_[0], HasSubstr("outside the model's folder"));
  EXPECT_THAT(List("out/assets"), ElementsAre("alias", "words"));
  EXPECT_EQ(fs::read_symlink("out/assets/alias"), "words");

  fs::create_symlink("../../secret", "from/assets/leak");
  EXPECT_THAT(Write(edited_, "out/"),
              HasSubstr("leak: error: this link leads out"));
  EXPECT_THAT(List("out/assets"), ElementsAre("alias", "words"));
}

}  // namespace
}  // namespace graphlift
