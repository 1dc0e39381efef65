// Checkpoints that TensorFlow does not write here: compressed, big-endian, or
// wrong in ways that no checksum shows.

#include "tests/checkpoint/crafted.h"

#include <bit>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "graphlift/proto/checkpoint.pb.h"
#include "gtest/gtest.h"
#include "proto/checkpoint/slice.h"
#include "snappy.h"
#include "tests/checkpoint/fixture.h"
#include "tests/support/parse_text.h"

namespace graphlift {
namespace {

using ::testing::HasSubstr;
using std::string_literals::operator""s;

std::string Header(std::string_view text = "num_shards: 1") {
  return ParseText<proto::BundleHeaderProto>(text).SerializeAsString();
}

std::string Entry(std::string_view text, std::string_view summed = "") {
  auto entry = ParseText<proto::BundleEntryProto>(text);
  entry.set_crc32c(Checksum().Add(summed).Masked());
  return entry.SerializeAsString();
}

std::string ShowOne(std::string_view entry, const std::string& shard,
                    const std::string& header = Header()) {
  return Show(
      OpenInMemory(TableOf({{"", header}, {"w", Entry(entry, shard)}}), shard),
      "w");
}

std::string ErrorOfRows(const std::string& rows) {
  return ErrorOf(OpenInMemory(TableAround(BlockOf(rows))));
}

TEST(CraftedTest, ChecksumIsMaskedCrc32c) {
  EXPECT_EQ(Checksum().Add("1234").Add("56789").Masked(), 0xc78ab0e5);
}

TEST(CraftedTest, SpellsTheKeyOfASlice) {
  const auto key = [](std::string_view name, std::string_view slice) {
    return absl::BytesToHexString(
        SliceKey(name, ParseText<proto::TensorSliceProto>(slice)));
  };
  EXPECT_EQ(key("w", "extent { start: 3 length: 3 } extent { length: 4 }"),
            "00770001010283838084");
  EXPECT_EQ(key("\0\xff"s, "extent {} extent { start: 300 length: 8192 }"),
            "0000ffff0000010102807fc12ce02000");
  EXPECT_EQ(key("w", "extent { start: 63 length: 0x7fffffffffffffff }"),
            "007700010101bfffc07fffffffffffffff");
}

TEST(CraftedTest, ReadsASnappyBlock) {
  const std::string key(500, 'k');
  const std::string block = BlockOf(
      RowOf("", Header()) + RowOf(key, Entry("dtype: DT_INT8 size: 1", "*")));
  std::string packed;
  snappy::Compress(block.data(), block.size(), &packed);
  EXPECT_EQ(Show(OpenInMemory(TableAround(packed, kSnappyBlock), "*"), key),
            "DT_INT8[] 2a");
}

TEST(CraftedTest, RefusesABadBlock) {
  EXPECT_THAT(
      ErrorOf(OpenInMemory(TableAround(Varint(0xffffffff), kSnappyBlock))),
      HasSubstr("not valid Snappy"));
  EXPECT_THAT(ErrorOf(OpenInMemory(TableAround(BlockOf(""), 2))),
              HasSubstr("unknown compression"));
  for (const std::string& block : {"ab"s, Fixed32(1), Fixed32(0x40000000)}) {
    EXPECT_THAT(ErrorOf(OpenInMemory(TableAround(block))),
                HasSubstr("is malformed"));
  }
  EXPECT_THAT(ErrorOf(OpenInMemory(TableAround(BlockOf(""), kPlainBlock, 2))),
              HasSubstr("blocks overlap"));
}

TEST(CraftedTest, RefusesBadRows) {
  const std::string header = RowOf("", Header());
  EXPECT_THAT(ErrorOfRows(RowOf("a", "")), HasSubstr("no header"));
  EXPECT_THAT(ErrorOfRows(header + RowOf("a", "", 1)), HasSubstr("row"));
  EXPECT_THAT(ErrorOfRows(header + "\0\1\1a"s), HasSubstr("row"));
  EXPECT_THAT(ErrorOfRows(header + RowOf("a", "") + RowOf("a", "")),
              HasSubstr("'a' is out of order"));
  EXPECT_THAT(ErrorOfRows(header + RowOf("a", "\x12")),
              HasSubstr("key 'a': not a valid BundleEntryProto"));
  EXPECT_THAT(ErrorOfRows(RowOf("", Header("version { min_consumer: 2 }"))),
              HasSubstr("newer"));
}

TEST(CraftedTest, RefusesKeysThatMultiply) {
  constexpr int kLong = 100'000;
  std::string rows = RowOf("", Header()) + RowOf(std::string(kLong, 'k'), "");
  for (int i = 0; i < 1000; ++i) rows += RowOf("k", "", kLong + i);
  EXPECT_THAT(ErrorOfRows(rows), HasSubstr("which is the limit"));
}

TEST(CraftedTest, SwapsBigEndianData) {
  const std::string big = Header("num_shards: 1 endianness: BIG");
  EXPECT_EQ(ShowOne("dtype: DT_INT32 size: 4", "\0\0\1\2"s, big),
            "DT_INT32[] 258");
  EXPECT_EQ(ShowOne("dtype: DT_COMPLEX64 size: 8", "\1\2\3\4\5\6\7\x08", big),
            "DT_COMPLEX64[] 0403020108070605");
  const std::string length = "\0\0\0\2"s;
  const std::string rest =
      Fixed32(Checksum().Add(length).Masked(), std::endian::big) + "ab";
  const std::string entry = Entry("dtype: DT_STRING size: 7", length + rest);
  EXPECT_EQ(
      Show(OpenInMemory(TableOf({{"", big}, {"w", entry}}), "\2" + rest), "w"),
      "DT_STRING[] 'ab'");
}

TEST(CraftedTest, RefusesAnEntryThatCannotBe) {
  const std::string huge = " shape { dim { size: 0x1000000000000000 } }";
  for (const char* type : {"DT_COMPLEX128", "DT_STRING", "DT_VARIANT"}) {
    EXPECT_THAT(ShowOne(absl::StrCat("dtype: ", type, huge), ""),
                HasSubstr("0 bytes are not 1152921504606846976 elements"));
  }
  EXPECT_THAT(ShowOne("dtype: DT_INT8 shape { dim { size: -1 } }", ""),
              HasSubstr("[?] is unknown"));
  EXPECT_THAT(ShowOne("dtype: DT_RESOURCE", ""), HasSubstr("cannot hold"));
  EXPECT_THAT(ShowOne("dtype: DT_BOOL size: 1", "\2"), HasSubstr("0 nor 1"));
  for (const char* place : {"shard_id: 1", "offset: -1", "size: -1"}) {
    EXPECT_THAT(ShowOne(absl::StrCat("dtype: DT_INT8 ", place), "a"),
                HasSubstr("place of its data"));
  }
  EXPECT_THAT(ShowOne("dtype: DT_INT8 offset: 0x7fffffffffffffff size: 9", "a"),
              HasSubstr("cut short"));
}

TEST(CraftedTest, RefusesKeysThatShareBytes) {
  const std::string entry = Entry("dtype: DT_INT8 size: 1", "*");
  const auto checkpoint =
      OpenInMemory(TableOf({{"", Header()}, {"a", entry}, {"b", entry}}), "*");
  EXPECT_EQ(Show(checkpoint, "a"), "DT_INT8[] 2a");
  EXPECT_THAT(Show(checkpoint, "b"), HasSubstr("overlaps another key's"));
}

// The rows for a vector "w" of `size` zero bytes, stored in `extents`.
std::map<std::string, std::string> Partitioned(
    int64_t size, const std::vector<Extent>& extents) {
  std::map<std::string, std::string> rows = {{"", Header()}};
  proto::BundleEntryProto whole;
  whole.set_dtype(proto::DT_INT8);
  whole.mutable_shape()->add_dim()->set_size(size);
  int64_t offset = 0;
  for (const auto [start, length] : extents) {
    proto::TensorSliceProto& slice = *whole.add_slices();
    slice.add_extent()->set_start(start);
    slice.mutable_extent(0)->set_length(length);
    rows[SliceKey("w", slice)] =
        Entry(absl::StrCat("dtype: DT_INT8 shape { dim { size: ", length,
                           " } } size: ", length, " offset: ", offset),
              std::string(length, 0));
    offset += length;
  }
  rows["w"] = whole.SerializeAsString();
  return rows;
}

TEST(CraftedTest, RefusesSlicesThatDoNotTile) {
  const auto show = [](const auto& rows, std::string_view slice = "") {
    return Show(OpenInMemory(TableOf(rows), std::string(16, 0)), "w", slice);
  };
  const auto with_hole = Partitioned(4, {{0, 1}, {2, 2}});
  EXPECT_THAT(show(with_hole), HasSubstr("leave a hole"));
  EXPECT_EQ(show(with_hole, "4 2,2"), "DT_INT8[2] 00 00");
  EXPECT_THAT(show(Partitioned(int64_t{1} << 60, {{0, 1}, {1, 1}})),
              HasSubstr("leave a hole"));
  for (const Extent second : {Extent{1, 3}, Extent{1, 2}, Extent{0, 2}}) {
    EXPECT_THAT(show(Partitioned(4, {{0, 2}, second})), HasSubstr("overlap"));
    EXPECT_THAT(show(Partitioned(4, {{0, 2}, second}), "4 0,2"),
                HasSubstr("overlap"));
  }
  EXPECT_THAT(show(Partitioned(4, {{3, 2}})), HasSubstr("does not lie within"));
  auto rows = Partitioned(4, {{0, 4}});
  const auto slice_row = rows.upper_bound("");
  slice_row->second = Entry("dtype: DT_INT8 size: 1", "\0"s);
  EXPECT_THAT(show(rows), HasSubstr("wrong type or shape"));
  rows.erase(slice_row);
  EXPECT_THAT(show(rows), HasSubstr("lacks one of its slices"));
}

}  // namespace
}  // namespace graphlift
