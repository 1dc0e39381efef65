// What a model does when it is loaded: its saver restores, and then its init op
// runs. A frozen model has no saver, so its init op has to do all that is left.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_START_UP_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_START_UP_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include "mlir_bridge/graph/body_edit.h"
#include "mlir_bridge/passes/freeze/stored_values.h"

namespace graphlift::passes {

// The variables that the init op sets.
struct InitializedVariables {
  // Those that stay, by their `first_node`.
  llvm::DenseSet<int> left;
  // The names of the nodes that now give the constant that a variable was set
  // to, and whether that was a reference. Their consumers are yet to follow.
  llvm::StringMap<bool> bound;
};

// Adds a node that fills the table, whose handle `node` gives, with constants
// from the checkpoint.
absl::StatusOr<mlir::Operation*> AddTableImport(const RestoredTable& table,
                                                mlir::Operation* node,
                                                StoredValues& stored,
                                                BodyEdit& nodes);

// Makes the init op fill each table that `outputs` need, from the checkpoint if
// the saver did.
absl::StatusOr<InitializedVariables> PrepareStartUp(
    GraphEdit& edit, const std::vector<std::string>& outputs,
    const GraphVariables& traced, StoredValues& stored);

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_START_UP_H_
