#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "proto/base/wire.h"
#include "proto/checkpoint/write_checkpoint.h"
#include "tests/checkpoint/fixture.h"

namespace graphlift {
namespace {

using ::testing::HasSubstr;

using WriteTest = CheckpointTest;

CheckpointTensor Floats(std::string key, int64_t count,
                        const std::vector<float>& stored) {
  CheckpointTensor tensor = {.key = std::move(key),
                             .values = {.dtype = proto::DT_FLOAT,
                                        .count = count,
                                        .bytes = MoveToCord(BytesOf(stored))}};
  tensor.shape.add_dim()->set_size(count);
  return tensor;
}

TEST_F(WriteTest, WritesTheBytesThatTensorFlowDoes) {
  ASSERT_EQ(ErrorOf(WriteCheckpoint({Floats("w", 2, {1, 2})}, "new/example")),
            "no error");
  const auto types = Checkpoint::Open("types");
  std::vector<CheckpointTensor> tensors;
  for (const CheckpointEntry& entry : types->entries()) {
    tensors.insert(tensors.begin(), types->Read(entry.key).value());
  }
  ASSERT_EQ(ErrorOf(WriteCheckpoint(tensors, "new/types")), "no error");
  for (const std::string name : {"example", "types"}) {
    for (const char* suffix : {".index", ".data-00000-of-00001"}) {
      EXPECT_EQ(Get("new/" + name + suffix), Get(name + suffix));
    }
  }
}

TEST_F(WriteTest, StreamsWithoutCopyingOrExpanding) {
  const CheckpointTensor splat =
      Floats("w", int64_t{1} << 40, std::vector<float>(100));
  std::vector<std::string_view> writes;
  const auto stop_soon = [&](std::string_view bytes) {
    writes.push_back(bytes);
    return writes.size() < 3 ? absl::OkStatus() : absl::AbortedError("full");
  };
  EXPECT_EQ(ErrorOf(EncodeCheckpoint({splat}, stop_soon)), "full");
  ASSERT_EQ(writes.size(), 3);
  EXPECT_EQ(writes[0].data(), splat.values.view().data());
  EXPECT_LT(writes[1].size(), 1 << 20);
}

TEST_F(WriteTest, ARefusalLeavesTheEarlierCheckpoint) {
  const auto error = [](const std::vector<CheckpointTensor>& tensors) {
    return ErrorOf(WriteCheckpoint(tensors, "example", {.shown_prefix = "p"}));
  };
  EXPECT_EQ(error({Floats("w", 1, {1}), Floats("w", 1, {2})}),
            "p: error: two tensors have the key 'w'");
  EXPECT_THAT(error({Floats("", 1, {1})}), HasSubstr("cannot be empty"));
  EXPECT_THAT(error({Floats("w", 1, {1, 2})}), HasSubstr("do not fit"));
  EXPECT_THAT(error({Floats("w", 1, {})}), HasSubstr("do not fit"));
  EXPECT_THAT(error({Floats("w", -1, {1})}), HasSubstr("is unknown"));
  EXPECT_THAT(error({Floats("w", int64_t{1} << 62, {1})}),
              HasSubstr("too large for a file"));
  EXPECT_THAT(error({Floats("w", int64_t{1} << 60, {1})}),
              HasSubstr("more than the disk has free"));
  EXPECT_EQ(Show(Checkpoint::Open("example"), "w"),
            "DT_FLOAT[2] 0000803f 00000040");
}

TEST_F(WriteTest, WritesNoTensorsAndALongSplat) {
  ASSERT_EQ(ErrorOf(WriteCheckpoint({}, "none")), "no error");
  EXPECT_TRUE(Checkpoint::Open("none").value().entries().empty());
  std::vector<float> expanded(200'001, 2);
  expanded[0] = 1;
  ASSERT_EQ(ErrorOf(WriteCheckpoint({Floats("w", 200'001, {1, 2})}, "long")),
            "no error");
  EXPECT_TRUE(Checkpoint::Open("long")->Read("w").value().values.view() ==
              BytesOf(expanded));
}

CheckpointTensor RandomTensor(int number, std::mt19937& random) {
  const auto bytes = [&](size_t size) {
    std::string text(size, 0);
    std::ranges::generate(text, [&] { return static_cast<char>(random()); });
    return text;
  };
  constexpr proto::DataType kTypes[] = {
      proto::DT_FLOAT, proto::DT_INT4,   proto::DT_COMPLEX128,
      proto::DT_HALF,  proto::DT_STRING, proto::DT_VARIANT};
  // Long keys make an index of several blocks.
  CheckpointTensor tensor = {
      .key = absl::StrCat("k", bytes(random() % 2000), "/", number),
      .values = {.dtype = kTypes[random() % std::size(kTypes)], .count = 1}};
  TensorValues& values = tensor.values;
  for (size_t rank = random() % 4; rank > 0; --rank) {
    const int64_t size = random() % 5;
    tensor.shape.add_dim()->set_size(size);
    values.count *= size;
  }
  const size_t stored = values.count == 0 ? 0 : 1 + random() % values.count;
  if (const NumericType* type = FindNumericType(values.dtype)) {
    values.bytes = MoveToCord(bytes(stored * type->bytes));
  } else {
    for (size_t i = 0; i < stored; ++i) {
      values.strings.push_back(bytes(random() % 3 * 70));
    }
  }
  return tensor;
}

TEST_F(WriteTest, RandomTensorsComeBackTheSame) {
  for (const int seed : {1, 2, 3}) {
    std::mt19937 random(seed);
    std::vector<CheckpointTensor> tensors;
    for (int i = 0; i < 600; ++i) tensors.push_back(RandomTensor(i, random));
    ASSERT_EQ(ErrorOf(WriteCheckpoint(tensors, "random")), "no error");
    EXPECT_GT(std::filesystem::file_size("random.index"), 2 * (256 << 10));
    const auto back = Checkpoint::Open("random");
    ASSERT_EQ(back.value().entries().size(), tensors.size());
    for (const CheckpointTensor& tensor : tensors) {
      ASSERT_EQ(Show(back, tensor.key), Show(tensor)) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace graphlift
