// What the pipelines that start from an entry have in common.

#ifndef GRAPHLIFT_CONVERTER_API_ENTRY_STEPS_H_
#define GRAPHLIFT_CONVERTER_API_ENTRY_STEPS_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "graphlift/executor_options.h"
#include "graphlift/model.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir_bridge/passes/freeze/select_entry.h"

namespace graphlift {

// The pass `select-entry`. It tells the entry in `keys`, unless that is null.
absl::StatusOr<std::unique_ptr<mlir::Pass>> SelectEntryStep(
    const EntryOptions& entry, const std::string& checkpoint,
    passes::EntryKeys* keys = nullptr);

// Makes a module with one graph that of a SavedModel, or else of a MetaGraph.
// The entry is recorded as a signature, so even a bare graph needs one for a
// while.
void Wrap(mlir::ModuleOp module, ModelKind kind);

}  // namespace graphlift

#endif  // GRAPHLIFT_CONVERTER_API_ENTRY_STEPS_H_
