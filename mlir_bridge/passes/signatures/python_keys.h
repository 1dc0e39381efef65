// Renames a key of a signature as Python's loader sees it.
//
// That loader pairs the sorted keys with a function's arguments or results. So
// where a new key sorts elsewhere, the signature gets a copy of its function
// with those in the new order.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_SIGNATURES_PYTHON_KEYS_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_SIGNATURES_PYTHON_KEYS_H_

#include <string>

#include "absl/status/status.h"
#include "mlir_bridge/graph/graph_edit.h"

namespace graphlift::passes {

struct KeyChange {
  std::string signature;
  std::string from;
  std::string to;
};

// Call these while the MetaGraph's own signature still has the old key.
absl::Status RenameInputForPython(const KeyChange& change, GraphEdit& edit);
absl::Status RenameOutputForPython(const KeyChange& change, GraphEdit& edit);

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_SIGNATURES_PYTHON_KEYS_H_
