// Makes the edges that carried a variable's handle or reference carry its
// value, into functions and out of them.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_HANDLES_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_HANDLES_H_

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir_bridge/graph/body_edit.h"

namespace graphlift::passes {

// What a value stood for before it became the variable's value.
struct Handle {
  llvm::StringRef variable;
  mlir::TensorType type;  // Of the value.
  bool is_ref = false;
  // The argument that brought it into its function, or -1.
  int argument = -1;
};

using Handles = llvm::DenseMap<mlir::Value, Handle>;

// Makes `node` one of another op, with `attrs` in the place of those that its
// op declared. It keeps its name, its device and its edges.
mlir::Operation* Retarget(mlir::Operation* node, llvm::StringRef op,
                          const mlir::NamedAttrList& attrs,
                          mlir::TypeRange results);

class HandleRewriter {
 public:
  explicit HandleRewriter(GraphEdit& edit);

  // `handles` are values of the body that have become the variables' values.
  // Rewrites all that they reach. A function that gets one is copied, since
  // other callers may still give it a resource. Fails where a variable is
  // written, or used in any way that a value cannot stand in for.
  absl::Status Rewrite(Body body, Handles handles);

 private:
  // A copy of a function, and for each of its results the handle that it is.
  struct Instance {
    mlir::FlatSymbolRefAttr name;
    std::vector<std::optional<Handle>> results;
  };

  absl::Status RewriteBody(Body body, Handles& handles);
  absl::Status RewriteCaller(mlir::Operation* node, unsigned first_argument,
                             Handles& handles);
  absl::StatusOr<Instance> Instantiate(llvm::StringRef name,
                                       mlir::ValueRange arguments,
                                       const Handles& handles);

  GraphEdit& edit_;
  // By the function and the types of the handles among its arguments. One that
  // has no name is being made.
  llvm::DenseMap<std::pair<mlir::Operation*, mlir::Attribute>, Instance>
      instances_;
  int depth_ = 0;
  int64_t spare_nodes_;
};

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_HANDLES_H_
