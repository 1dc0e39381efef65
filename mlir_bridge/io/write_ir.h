// Writes MLIR text or bytecode. The module must be valid, and threads may
// write one at once. Weights are streamed from their blobs.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_WRITE_IR_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_WRITE_IR_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir_bridge/io/weights.h"

namespace graphlift {

using ByteSink = absl::FunctionRef<void(std::string_view)>;

struct TextOptions {
  bool generic = false;
  // The value for `kWeightsAttr`. If there is one, the text only names weights.
  mlir::DictionaryAttr weight_file;
  // Whether tensors of any size are written in decimal, where they can be.
  bool numbers = false;
};

// `weights` are those that `FindWeights` gives.
absl::Status WriteText(mlir::ModuleOp module,
                       const std::vector<Weight>& weights,
                       const TextOptions& options, ByteSink write);
absl::Status WriteBytecode(mlir::ModuleOp module,
                           const std::vector<Weight>& weights, ByteSink write);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_WRITE_IR_H_
