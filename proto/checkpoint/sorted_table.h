// The file format of a checkpoint's index: rows in the order of their keys, in
// blocks that each have a checksum.

#ifndef GRAPHLIFT_PROTO_CHECKPOINT_SORTED_TABLE_H_
#define GRAPHLIFT_PROTO_CHECKPOINT_SORTED_TABLE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace graphlift {

// The views last only for the call.
using RowVisitor = absl::FunctionRef<absl::Status(std::string_view key,
                                                  std::string_view value)>;

// Visits each row in order, until `visit` fails or damage is found.
absl::Status ReadSortedTable(std::string_view file, RowVisitor visit);

class SortedTableWriter {
 public:
  // Keys must ascend.
  void Add(std::string_view key, std::string_view value);
  std::string Finish() &&;

 private:
  struct Block {
    void Add(std::string_view key, std::string_view value);

    int rows_between_restarts = 16;
    int64_t row_count = 0;
    std::string rows;
    std::vector<uint32_t> restarts = {0};
    std::string last_key;
  };

  // Returns the block's handle.
  std::string Append(const Block& block);

  std::string file_;
  Block data_;
  Block index_ = {.rows_between_restarts = 1};
};

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_CHECKPOINT_SORTED_TABLE_H_
