// The pass `select-entry`, for a caller that needs the order of the entry. A
// signature has none.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_SELECT_ENTRY_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_SELECT_ENTRY_H_

#include <memory>
#include <string>
#include <vector>

#include "mlir_bridge/passes/passes.h"

namespace graphlift::passes {

struct EntryKeys {
  std::string signature;
  // Empty if the signature was the model's own, whose order is that of its
  // keys.
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
};

// `keys` may be null, and is filled when the pass runs.
std::unique_ptr<mlir::Pass> CreateSelectEntry(SelectEntryOptions options,
                                              EntryKeys* keys);

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_SELECT_ENTRY_H_
