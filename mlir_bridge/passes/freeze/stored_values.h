// The checkpoint of the model that a pass works on, and its values as nodes.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_STORED_VALUES_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_STORED_VALUES_H_

#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "mlir_bridge/graph/create_node.h"
#include "mlir_bridge/graph/graph_edit.h"
#include "proto/checkpoint/checkpoint.h"
#include "proto/checkpoint/variables.h"

namespace graphlift::passes {

// Which keys restore the variables of the graph, as it is now.
absl::StatusOr<GraphVariables> FindVariables(const GraphEdit& edit);

// The module of the whole model, to which the checkpoint belongs.
mlir::ModuleOp OutermostModule(const GraphEdit& edit);

// Opens the checkpoint when a value is first asked for, since a model that
// needs none may well lack it.
class StoredValues {
 public:
  // Without a `path`, it is the one in the IR, or else the one beside the
  // model.
  StoredValues(const GraphEdit& edit, std::string path)
      : edit_(edit), path_(std::move(path)) {}

  absl::StatusOr<Checkpoint> checkpoint();

  // These give the tensor attribute, which shares the checkpoint's bytes.
  absl::StatusOr<mlir::TypedAttr> Read(const VariableNode& variable);
  absl::StatusOr<mlir::TypedAttr> Read(const RestoreSource& source);

 private:
  absl::StatusOr<Checkpoint> Open() const;
  absl::StatusOr<mlir::TypedAttr> Lift(CheckpointTensor tensor);

  const GraphEdit& edit_;
  std::string path_;
  std::optional<absl::StatusOr<Checkpoint>> checkpoint_;
  int blob_count_ = 0;
};

NodeSpec ConstSpec(mlir::TypedAttr value);

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_STORED_VALUES_H_
