// Checks that a model survives the way through MLIR.

#ifndef GRAPHLIFT_ROUNDTRIP_H_
#define GRAPHLIFT_ROUNDTRIP_H_

#include "absl/status/statusor.h"
#include "graphlift/compare.h"
#include "graphlift/ir_file.h"

namespace graphlift {

struct RoundTripOptions {
  IrFormat format = IrFormat::kText;
  proto::OpList ops;
  WarningHandler warn;
};

// Imports and prints `model`, parses and verifies that in a fresh context,
// exports it, and compares the result exactly with `model`, and with the
// checkpoint that it carries.
absl::StatusOr<Comparison> RoundTrip(const Model& model,
                                     const RoundTripOptions& options = {});

}  // namespace graphlift

#endif  // GRAPHLIFT_ROUNDTRIP_H_
