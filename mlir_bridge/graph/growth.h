// A few bytes can stand for a great deal: a count of outputs, a default that
// many nodes take, a func value that holds another many times over. Whatever
// spells such things out counts them here first.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_GROWTH_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_GROWTH_H_

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "mlir/IR/Attributes.h"

namespace graphlift {

// It counts items: tensors, values in attributes, and 64 bytes of data.
class Growth {
 public:
  // What one node or one use may add uncounted, as that keeps the cost linear.
  static constexpr int64_t kFree = 64;
  static constexpr int64_t kLimit = 1 << 20;

  // These fail once the total is past the limit. `what` is a plural, such as
  // "outputs".
  absl::Status Add(int64_t items, std::string_view what);
  // With nothing free, for a copy of which there may be many.
  absl::Status AddAll(int64_t items, std::string_view what);

 private:
  int64_t total_ = 0;
};

// The items in `attr` as it is written out, or just some number above the limit
// if they are more or nest deeper than a model can. Takes time for that many.
int64_t CountItems(mlir::Attribute attr);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_GROWTH_H_
