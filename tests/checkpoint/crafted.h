// Checkpoints in memory, whose checksums hold whatever else is wrong with them.

#ifndef GRAPHLIFT_TESTS_CHECKPOINT_CRAFTED_H_
#define GRAPHLIFT_TESTS_CHECKPOINT_CRAFTED_H_

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "proto/base/wire.h"
#include "proto/checkpoint/checkpoint.h"
#include "proto/checkpoint/coding.h"
#include "proto/checkpoint/sorted_table.h"
#include "proto/formats/sniff.h"

namespace graphlift {

inline constexpr char kPlainBlock = 0;
inline constexpr char kSnappyBlock = 1;

inline std::string BlockOf(std::string_view rows) {
  return absl::StrCat(rows, Fixed32(0), Fixed32(1));
}

inline std::string RowOf(std::string_view key, std::string_view value,
                         int shared = 0) {
  return absl::StrCat(Varint(shared), Varint(key.size()), Varint(value.size()),
                      key, value);
}

// A table of one data block, which its index names `mentions` times.
inline std::string TableAround(std::string_view stored,
                               char compression = kPlainBlock,
                               int mentions = 1) {
  std::string file;
  const auto append = [&](std::string_view block, char type) {
    std::string handle = Varint(file.size()) + Varint(block.size());
    const std::string summed = std::string(block) + type;
    file += summed + Fixed32(Checksum().Add(summed).Masked());
    return handle;
  };
  const std::string handle = append(stored, compression);
  std::string rows;
  for (int i = 0; i < mentions; ++i) rows += RowOf("\xff", handle);
  std::string footer = append(BlockOf(""), kPlainBlock);
  footer += append(BlockOf(rows), kPlainBlock);
  footer.resize(40);
  return absl::StrCat(file, footer, kTableMagic);
}

inline std::string TableOf(const std::map<std::string, std::string>& rows) {
  SortedTableWriter table;
  for (const auto& [key, value] : rows) table.Add(key, value);
  return std::move(table).Finish();
}

// The prefix is "c", and every shard is `shard`.
inline absl::StatusOr<Checkpoint> OpenInMemory(std::string index,
                                               std::string shard = "") {
  return Checkpoint::Open(
      "c", [index = MoveToCord(std::move(index)),
            shard = MoveToCord(std::move(shard))](const std::string& path) {
        return path == "c.index" ? index : shard;
      });
}

}  // namespace graphlift

#endif  // GRAPHLIFT_TESTS_CHECKPOINT_CRAFTED_H_
