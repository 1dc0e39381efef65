// What the main graph has for the objects that a function captures.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_CAPTURES_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_CAPTURES_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "mlir_bridge/graph/body_edit.h"
#include "mlir_bridge/passes/freeze/stored_values.h"

namespace graphlift::passes {

class Captures {
 public:
  // `checkpoint` is as for `StoredValues`. It tells which variable is which.
  Captures(const std::string& checkpoint, BodyEdit& nodes)
      : nodes_(nodes), stored_(nodes.graph(), checkpoint) {}

  // Takes a variable, a constant, an asset or a resource of the object graph.
  absl::StatusOr<mlir::Value> Find(int id);

 private:
  absl::Status ReadKeys();
  // These give null if there is no such node.
  mlir::Operation* FindAsset(const proto::SavedAsset& asset);
  mlir::Operation* FindResource(const proto::SavedObject& resource);

  BodyEdit& nodes_;
  StoredValues stored_;
  std::optional<proto::TrackableObjectGraph> keys_;
  llvm::StringMap<std::string> by_key_;
  // By the op and the `shared_name`.
  std::optional<llvm::DenseMap<mlir::Attribute, mlir::Operation*>> resources_;
};

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_CAPTURES_H_
