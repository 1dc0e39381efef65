#include "proto/checkpoint/sorted_table.h"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <optional>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "proto/base/status.h"
#include "proto/checkpoint/coding.h"
#include "proto/formats/sniff.h"
#include "snappy.h"

namespace graphlift {
namespace {

constexpr size_t kFooterSize = 48;
constexpr size_t kTrailerSize = 5;
constexpr size_t kBlockSize = 256 << 10;
constexpr char kPlain = 0;
constexpr char kSnappy = 1;

// A row of a few bytes can repeat most of a long key. TensorFlow spells out
// every 16th key, so its tables never reach this.
constexpr uint64_t kKeyBytesPerBlockByte = 16;
constexpr uint64_t kSpareKeyBytes = 16 << 20;

template <typename... Parts>
absl::Status Damaged(const Parts&... parts) {
  return Invalid("the checkpoint's index is damaged: ", parts...);
}

struct BlockHandle {
  uint64_t offset;
  uint64_t size;  // Without the trailer.
};

absl::StatusOr<BlockHandle> TakeHandle(std::string_view& bytes) {
  const std::optional<uint64_t> offset = TakeVarint(bytes);
  const std::optional<uint64_t> size = TakeVarint(bytes);
  if (!offset || !size) return Damaged("the place of a block is malformed");
  return BlockHandle{*offset, *size};
}

class TableReader {
 public:
  explicit TableReader(std::string_view blocks) : blocks_(blocks) {}

  absl::Status Read(BlockHandle index, RowVisitor visit) {
    uint64_t read_up_to = 0;
    std::optional<std::string> last_key;
    const auto visit_row = [&](std::string_view key, std::string_view value) {
      if (last_key && key <= *last_key) {
        return Damaged("the key ", Quoted(key), " is out of order");
      }
      last_key = key;
      return visit(key, value);
    };
    return ReadBlock(
        index, [&](std::string_view, std::string_view value) -> absl::Status {
          ASSIGN_OR_RETURN(const BlockHandle handle, TakeHandle(value));
          if (handle.offset < read_up_to) return Damaged("its blocks overlap");
          read_up_to = handle.offset + handle.size + kTrailerSize;
          return ReadBlock(handle, visit_row);
        });
  }

 private:
  absl::Status ReadBlock(BlockHandle handle, RowVisitor visit) {
    const auto fault = [&](std::string_view cause) {
      return Damaged("the block at byte ", handle.offset, " ", cause);
    };
    std::string_view rest = blocks_;
    if (!TakeBytes(rest, handle.offset) || !TakeBytes(rest, handle.size) ||
        rest.size() < kTrailerSize) {
      return fault("runs past the end of the file");
    }
    std::string_view block = blocks_.substr(handle.offset, handle.size);
    if (Fixed32(Checksum().Add(block).Add(rest.substr(0, 1)).Masked()) !=
        rest.substr(1, sizeof(uint32_t))) {
      return fault("fails its checksum");
    }
    std::string unpacked;
    if (rest.front() == kSnappy) {
      // Checking first keeps a false size from being allocated.
      if (!snappy::IsValidCompressedBuffer(block.data(), block.size()) ||
          !snappy::Uncompress(block.data(), block.size(), &unpacked)) {
        return fault("is not valid Snappy data");
      }
      block = unpacked;
    } else if (rest.front() != kPlain) {
      return fault("has an unknown compression");
    }

    uint32_t restarts = 0;
    if (block.size() < sizeof(restarts)) return fault("is malformed");
    block.remove_suffix(sizeof(restarts));
    std::memcpy(&restarts, block.data() + block.size(), sizeof(restarts));
    if (restarts > block.size() / sizeof(restarts))
      return fault("is malformed");
    block.remove_suffix(restarts * sizeof(restarts));

    key_allowance_ += kKeyBytesPerBlockByte * block.size();
    for (std::string key; !block.empty();) {
      const std::optional<uint64_t> shared = TakeVarint(block);
      const std::optional<uint64_t> added = TakeVarint(block);
      const std::optional<uint64_t> value_size = TakeVarint(block);
      if (!shared || !added || !value_size || *shared > key.size() ||
          *added > block.size() || *value_size > block.size() - *added) {
        return fault("has a malformed row");
      }
      key.resize(*shared);
      key += *TakeBytes(block, *added);
      if (key.size() > key_allowance_) {
        return Invalid("the keys of the checkpoint's index unpack to over ",
                       kKeyBytesPerBlockByte,
                       " times the size of its blocks, which is the limit");
      }
      key_allowance_ -= key.size();
      RETURN_IF_ERROR(visit(key, *TakeBytes(block, *value_size)));
    }
    return absl::OkStatus();
  }

  const std::string_view blocks_;
  uint64_t key_allowance_ = kSpareKeyBytes;
};

// A short key that is not below `key`.
std::string ShortUpperBound(std::string key) {
  const size_t raised = key.find_first_not_of('\xff');
  if (raised == std::string::npos) return key;
  key.resize(raised + 1);
  key.back() = static_cast<char>(key.back() + 1);
  return key;
}

}  // namespace

absl::Status ReadSortedTable(std::string_view file, RowVisitor visit) {
  if (file.size() < kFooterSize || !file.ends_with(kTableMagic)) {
    return Invalid("this is not a checkpoint's index, or it is cut short");
  }
  const size_t blocks_size = file.size() - kFooterSize;
  std::string_view footer = file.substr(blocks_size);
  RETURN_IF_ERROR(TakeHandle(footer).status());  // Of an unused block.
  ASSIGN_OR_RETURN(const BlockHandle index, TakeHandle(footer));
  return TableReader(file.substr(0, blocks_size)).Read(index, visit);
}

void SortedTableWriter::Block::Add(std::string_view key,
                                   std::string_view value) {
  size_t shared = 0;
  if (row_count % rows_between_restarts != 0) {
    shared = std::ranges::mismatch(key, last_key).in1 - key.begin();
  } else if (row_count > 0) {
    restarts.push_back(static_cast<uint32_t>(rows.size()));
  }
  absl::StrAppend(&rows, Varint(shared), Varint(key.size() - shared),
                  Varint(value.size()), key.substr(shared), value);
  last_key = key;
  ++row_count;
}

void SortedTableWriter::Add(std::string_view key, std::string_view value) {
  if (data_.rows.size() >= kBlockSize) {
    index_.Add(data_.last_key, Append(data_));
    data_ = {};
  }
  data_.Add(key, value);
}

std::string SortedTableWriter::Finish() && {
  index_.Add(ShortUpperBound(data_.last_key), Append(data_));
  std::string footer = Append(Block{});
  footer += Append(index_);
  footer.resize(kFooterSize - kTableMagic.size());
  absl::StrAppend(&file_, footer, kTableMagic);
  return std::move(file_);
}

std::string SortedTableWriter::Append(const Block& block) {
  const size_t offset = file_.size();
  file_ += block.rows;
  for (const uint32_t restart : block.restarts) file_ += Fixed32(restart);
  file_ += Fixed32(static_cast<uint32_t>(block.restarts.size()));
  const size_t size = file_.size() - offset;
  file_ += kPlain;
  file_ +=
      Fixed32(Checksum().Add(std::string_view(file_).substr(offset)).Masked());
  return Varint(offset) + Varint(size);
}

}  // namespace graphlift
