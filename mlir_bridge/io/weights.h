// Finds the large tensors of a module.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_WEIGHTS_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_WEIGHTS_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "llvm/ADT/StringMap.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir_bridge/values/blobs.h"

namespace graphlift {

// A resource, where it is first used.
struct Weight {
  mlir::DenseResourceElementsAttr attr;
  mlir::Operation* user;
  // Unique in the module: the node's name, qualified where needed as in
  // "meta_graphs[1]/node@function:attribute[2]". A value of a checkpoint has
  // its variable's name, or its key.
  std::string name;
  bool is_in_func_value;

  // Adds the tensor's name and its place.
  absl::Status Blame(const absl::Status& status) const;
};

// For each resource that a text names but does not hold, the key by which it
// does. They are keyed by the context's own keys, which may differ.
using WrittenKeys = llvm::StringMap<std::string>;

std::vector<Weight> FindWeights(mlir::ModuleOp module);

// The same for the resources that have no data, which are no weights yet.
std::vector<Weight> FindResourcesWithoutData(mlir::ModuleOp module);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_WEIGHTS_H_
