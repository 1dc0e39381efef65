// Checkpoints that TensorFlow wrote, whole and damaged, and how they are found.

#include <sys/stat.h>

#include <cstddef>
#include <filesystem>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "proto/base/status.h"
#include "proto/checkpoint/checkpoint.h"
#include "proto/checkpoint/checkpoint_files.h"
#include "tests/checkpoint/fixture.h"

namespace graphlift {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

using ReadTest = CheckpointTest;
using FindTest = CheckpointTest;

TEST_F(ReadTest, ReadsEveryKindOfElement) {
  const auto types = Checkpoint::Open("types");
  EXPECT_EQ(Show(types, "bool"), "DT_BOOL[3] 01 00 01");
  EXPECT_EQ(Show(types, "complex"), "DT_COMPLEX64[] 0000803f00000040");
  EXPECT_EQ(Show(types, "empty"), "DT_FLOAT[2,0]");
  EXPECT_EQ(Show(types, "half"), "DT_HALF[1] 003e");
  EXPECT_EQ(Show(types, "int64"),
            "DT_INT64[2,1] 0100000000000000 feffffffffffffff");
  EXPECT_EQ(Show(types, "no_strings"), "DT_STRING[0]");
  EXPECT_EQ(Show(types, "strings"),
            "DT_STRING[4] 'a' '' '\\x00\\xff' '" + std::string(300, 'b') + "'");
  proto::VariantTensorDataProto state;
  ASSERT_TRUE(state.ParseFromString(types->Read("variant")->values.At(1)));
  EXPECT_EQ(state.type_name(), "tensorflow::Iterator");
}

TEST_F(ReadTest, ListsAPartitionedVariableAsOneWithoutItsShards) {
  fs::remove("sliced.data-00000-of-00002");
  fs::remove("sliced.data-00001-of-00002");
  const auto sliced = Checkpoint::Open("sliced");
  std::vector<std::string> listed;
  for (const auto& [key, dtype, shape] : sliced->entries()) {
    listed.push_back(key + " " + DataTypeName(dtype) + ShapeText(shape));
  }
  EXPECT_THAT(listed, ElementsAre("first DT_INT32[]", "long DT_UINT8[8200]",
                                  "s DT_STRING[3]", "second DT_INT32[]",
                                  "w DT_INT32[6,4]"));
  EXPECT_EQ(sliced->Find("s"), &sliced->entries()[2]);
  EXPECT_EQ(sliced->Find("t"), nullptr);
}

TEST_F(ReadTest, AssemblesSlices) {
  const auto sliced = Checkpoint::Open("sliced");
  EXPECT_EQ(Show(sliced, "s"), "DT_STRING[3] 'a' 'bc' 'd'");
  EXPECT_EQ(Show(sliced, "s", "3 2,1"), "DT_STRING[1] 'd'");
  EXPECT_EQ(Show(sliced, "w", "6 4 5,1:-"), "DT_INT32[1,4] 20 21 22 23");
  std::string expected;
  for (int i = 0; i < 8200; ++i) expected += static_cast<char>(i % 251);
  EXPECT_EQ(sliced->Read("long")->values.view(), expected);
}

TEST_F(ReadTest, ReadsEveryPartOfAPartitionedVariable) {
  const auto sliced = Checkpoint::Open("sliced");
  for (int top = 0; top < 6; ++top) {
    for (int rows = 0; top + rows <= 6; ++rows) {
      for (int left = 0; left < 4; ++left) {
        for (int columns = 1; left + columns <= 4; ++columns) {
          std::string want = absl::StrCat("DT_INT32[", rows, ",", columns, "]");
          for (int i = 0; i < rows * columns; ++i) {
            absl::StrAppend(&want, " ",
                            (top + i / columns) * 4 + left + i % columns);
          }
          EXPECT_EQ(Show(sliced, "w",
                         absl::StrCat("6 4 ", top, ",", rows, ":", left, ",",
                                      columns)),
                    want);
        }
      }
    }
  }
}

TEST_F(ReadTest, RefusesAWrongSlice) {
  const auto sliced = Checkpoint::Open("sliced");
  for (const char* slice : {"6", "6 x -:-", "6 4 1:-", "6 4 0,-1:-"}) {
    EXPECT_THAT(Show(sliced, "w", slice), HasSubstr("is malformed")) << slice;
  }
  for (const char* slice :
       {"6 4 -", "6 4 4,3:-", "6 4 -1,2:-", "6 4 9223372036854775807,2:-"}) {
    EXPECT_THAT(Show(sliced, "w", slice), HasSubstr("does not lie within"));
  }
  EXPECT_THAT(Show(sliced, "w", "4 6 -:-"),
              HasSubstr("not of the stored shape [6,4]"));
}

TEST_F(ReadTest, NumbersShareTheShardAndOutliveTheCheckpoint) {
  absl::StatusOr<CheckpointTensor> part;
  {
    const auto sliced = Checkpoint::Open("sliced");
    part = sliced->Read("long", "8200 100,50");
    EXPECT_EQ(part->values.view().data() + 900,
              sliced->Read("long", "8200 1000,50")->values.view().data());
  }
  EXPECT_EQ(part->values.At(49), "\x95");
}

TEST_F(ReadTest, ThreadsReadAtOnce) {
  const auto sliced = Checkpoint::Open("sliced");
  std::vector<std::jthread> threads;
  for (int i = 0; i < 8; ++i) {
    threads.emplace_back([&] {
      EXPECT_EQ(Show(sliced, "w", "6 4 2,2:0,2"), "DT_INT32[2,2] 8 9 12 13");
    });
  }
}

TEST_F(ReadTest, AMissingShardMattersOnlyWhereItIsNeeded) {
  fs::remove("sliced.data-00001-of-00002");
  const auto sliced = Checkpoint::Open("sliced");
  EXPECT_EQ(Show(sliced, "first"), "DT_INT32[] 1");
  EXPECT_EQ(Show(sliced, "w", "6 4 0,1:-"), "DT_INT32[1,4] 0 1 2 3");
  EXPECT_EQ(ErrorOf(Within(sliced->Read("w").status(), "variable", "v")),
            "sliced.data-00001-of-00002: error: variable 'v': key 'w': cannot "
            "read: No such file or directory");
  EXPECT_EQ(Show(sliced, "x"),
            "sliced.index: error: key 'x': the checkpoint has no such key");
}

TEST_F(ReadTest, RefusesAShardThatIsCutOrAPipe) {
  const std::string path = "example.data-00000-of-00001";
  Put(path, Get(path).substr(0, 5));
  EXPECT_EQ(Show(Checkpoint::Open("example"), "w"),
            path +
                ": error: key 'w': the file is cut short: it has 5 bytes, "
                "and the data ends at byte 8");
  fs::remove(path);
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  EXPECT_THAT(Show(Checkpoint::Open("example"), "w"), HasSubstr("a pipe"));
}

TEST_F(ReadTest, AnyChangedByteOfAShardSpoilsExactlyOneKey) {
  const std::string path = "types.data-00000-of-00001";
  const std::string whole = Get(path);
  for (size_t at = 0; at < whole.size(); ++at) {
    if (at >= 29 && at < 33) continue;  // Of "no_strings", and never needed.
    std::string damaged = whole;
    damaged[at] ^= 1 << (at % 8);
    Put(path, damaged);
    const auto types = Checkpoint::Open("types");
    std::vector<std::string> errors;
    for (const CheckpointEntry& entry : types->entries()) {
      const auto tensor = types->Read(entry.key);
      if (!tensor.ok()) errors.push_back(ErrorOf(tensor));
    }
    EXPECT_THAT(errors, ElementsAre(StartsWith(path + ": error: key '"))) << at;
  }
}

TEST_F(ReadTest, ADamagedIndexIsRefusedOrReadsTheSame) {
  const std::string whole = Get("example.index");
  const std::string expected = Show(Checkpoint::Open("example"), "w");
  for (size_t at = 0; at < whole.size(); ++at) {
    Put("example.index", whole.substr(0, at));
    EXPECT_THAT(ErrorOf(Checkpoint::Open("example")), HasSubstr("cut short"));
    std::string damaged = whole;
    damaged[at] ^= 4;
    Put("example.index", damaged);
    const std::string shown = Show(Checkpoint::Open("example"), "w");
    // The meta block, its handle and the footer's padding are never read.
    if ((at >= 41 && at < 54) || at == 73 || at == 74 ||
        (at >= 77 && at < 113)) {
      EXPECT_EQ(shown, expected) << at;
    } else {
      EXPECT_THAT(shown, StartsWith("example.index: error: ")) << at;
    }
  }
}

TEST_F(ReadTest, NamesAV1Checkpoint) {
  Put("old/m-00001-of-00002", Get("v1"));
  Put("old/checkpoint", R"(model_checkpoint_path: "/gone/m-?????-of-00002")");
  Put("renamed.index", Get("v1"));
  for (const char* path : {"v1", "old", "old/m", "renamed"}) {
    EXPECT_THAT(ErrorOf(Checkpoint::Open(FindCheckpoint(path).value())),
                HasSubstr("error: this is a V1 checkpoint"));
  }
}

std::string Found(const std::string& path) {
  const absl::StatusOr<std::string> prefix = FindCheckpoint(path);
  return prefix.ok() ? *prefix : ErrorOf(prefix);
}

TEST_F(FindTest, TakesAPrefixAFileOrAFolder) {
  for (const char* rest : {"", "/", "/checkpoint", "/model-7", "/model-7.index",
                           "/model-7.meta", "/model-7.data-00000-of-00001"}) {
    EXPECT_EQ(Found(absl::StrCat("training", rest)), "training/model-7");
  }
  for (const char* rest : {"", "/saved_model.pb", "/variables"}) {
    EXPECT_EQ(Found(absl::StrCat("saved_model", rest)),
              "saved_model/variables/variables");
  }
}

TEST_F(FindTest, FollowsTheStateFileOfAFolderThatMoved) {
  const auto found_with = [](const std::string& named) {
    Put("training/checkpoint", "model_checkpoint_path: '" + named + "'");
    return Found("training");
  };
  Put("original/model-7.index", "");
  EXPECT_EQ(found_with("/gone/model-7"), "training/model-7");
  EXPECT_EQ(found_with(R"(C:\\gone\\model-7)"), "training/model-7");
  EXPECT_EQ(found_with(fs::absolute("original/model-7")), "training/model-7");
  EXPECT_EQ(found_with("../original/model-7"), "training/../original/model-7");
  EXPECT_EQ(found_with(fs::absolute("example")), fs::absolute("example"));
  EXPECT_EQ(found_with("model-8"),
            "training/checkpoint: error: this names the checkpoint 'model-8', "
            "which is missing");
  EXPECT_THAT(found_with("'"), StartsWith("training/checkpoint:1:"));
}

TEST_F(FindTest, SaysWhatIsMissing) {
  EXPECT_EQ(Found("x.meta"),
            "x.meta: error: no checkpoint is here: 'x.index' is missing");
  EXPECT_THAT(Found("."), HasSubstr("holds 3 checkpoints"));
  fs::remove("saved_model/variables/variables.index");
  EXPECT_THAT(Found("saved_model"), HasSubstr("no variables/variables.index"));
  EXPECT_THAT(Found("saved_model/variables"), HasSubstr("holds no checkpoint"));
}

TEST_F(FindTest, KnowsWhereAModelKeepsIt) {
  EXPECT_EQ(CheckpointPrefixOf({.path = "m/saved_model.pb", .folder = "m"}),
            "m/variables/variables");
  EXPECT_EQ(CheckpointPrefixOf({.path = "a/x-7.meta"}), "a/x-7");
  EXPECT_FALSE(CheckpointPrefixOf({.path = "graph.pb"}).has_value());
}

}  // namespace
}  // namespace graphlift
