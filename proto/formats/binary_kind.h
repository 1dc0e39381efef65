// Tells which message a binary file holds, since nothing in it says so.

#ifndef GRAPHLIFT_PROTO_FORMATS_BINARY_KIND_H_
#define GRAPHLIFT_PROTO_FORMATS_BINARY_KIND_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "graphlift/model.h"

namespace graphlift {

struct BinaryReading {
  ModelKind kind = ModelKind::kGraphDef;
  // If false, any other explanation of the bytes is the better one.
  bool is_convincing = true;
  std::string warning;
};

// Takes `requested`, or else the reading with the fewest unknown bytes. An
// ordinary model is known by its outline; its nodes are checked when used.
absl::StatusOr<BinaryReading> ChooseBinaryReading(
    std::string_view bytes, std::optional<ModelKind> requested);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_FORMATS_BINARY_KIND_H_
