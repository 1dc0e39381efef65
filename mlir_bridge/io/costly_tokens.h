// A few characters can cost MLIR's parser minutes or gigabytes. This finds them
// first. It sees only what that parser gets, which the line parser keeps small.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_COSTLY_TOKENS_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_COSTLY_TOKENS_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace graphlift {

struct CostlyToken {
  size_t at;
  std::string cause;  // It names the limit.
};

std::optional<CostlyToken> FindCostlyToken(std::string_view text);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_COSTLY_TOKENS_H_
