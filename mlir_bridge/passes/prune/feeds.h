// The tensors at which `prune` cuts a graph, and the placeholders for them.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_PRUNE_FEEDS_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_PRUNE_FEEDS_H_

#include <cstdint>
#include <set>
#include <vector>

#include "absl/status/statusor.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "mlir_bridge/graph/body_edit.h"

namespace graphlift::passes {

// The outputs of one node that are fed.
struct Feed {
  // Then `ports` grows to those that turn out to be in use.
  bool is_whole = false;
  std::set<int64_t> ports;
  // The element types that the user states, by port.
  llvm::SmallDenseMap<int64_t, mlir::Type, 1> types;
};

using Feeds = llvm::MapVector<mlir::Operation*, Feed>;

struct FedTensor {
  mlir::Operation* node;
  int64_t port;
  mlir::Operation* placeholder;
};

// Puts a placeholder in the place of each fed tensor, for the nodes that stay
// and for the MetaGraph. That for output 0 of a node that does not stay takes
// over its name. The caller erases the other nodes that go.
absl::StatusOr<std::vector<FedTensor>> InsertPlaceholders(
    const Feeds& feeds, llvm::function_ref<bool(mlir::Operation*)> stays,
    BodyEdit& nodes);

// Makes the placeholder an input of each signature that depends on it.
void AddToSignatures(mlir::Operation* placeholder, GraphEdit& edit);

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_PRUNE_FEEDS_H_
