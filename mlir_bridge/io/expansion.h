// Aliases, and all of bytecode, share values. Export and the printers write
// each use out, so a small file could keep them busy without end.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_EXPANSION_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_EXPANSION_H_

#include <cstdint>

#include "absl/status/status.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphlift {

// Holds the attributes, types and locations of a module, which need not be
// valid, to `ExpansionLimit` and `kValueNestingLimit`. Weights do not count.
absl::Status CheckExpansion(mlir::ModuleOp module, uint64_t file_size);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_EXPANSION_H_
