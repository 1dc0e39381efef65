// The nodes of a graph or of a function, and the edges between them.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_BODY_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_BODY_H_

#include <cstdint>
#include <initializer_list>
#include <vector>

#include "absl/status/status.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir_bridge/dialect/tfg.h"
#include "proto/ops/dataflow.h"

namespace graphlift {

// A `tfg.graph` or a `tfg.func`. A body is a namespace of its own.
class Body {
 public:
  explicit Body(mlir::Operation* owner) : owner_(owner) {}

  mlir::Block& block() const { return owner_->getRegion(0).front(); }
  // Null for a graph.
  tfg::FuncOp function() const { return llvm::dyn_cast<tfg::FuncOp>(owner_); }
  llvm::StringRef function_name() const;
  // Whether one opaque result stands for all outputs of each node.
  bool is_generic() const { return function() && function().getGeneric(); }
  mlir::MLIRContext* context() const { return owner_->getContext(); }

  // The nodes that are exported, so no `tfg.external`.
  std::vector<mlir::Operation*> Nodes() const;
  // Also finds `tfg.external`.
  llvm::DenseMap<llvm::StringRef, mlir::Operation*> NodesByName() const;

  // The node in a tensor's name, as a view of the same characters.
  llvm::StringRef NodeIn(llvm::StringRef tensor_name) const;

  // Names the function, if this is one, in a failure.
  absl::Status Locate(const absl::Status& status) const;

 private:
  mlir::Operation* owner_;
};

// The graph, if there is one, and the functions.
std::vector<Body> BodiesOf(mlir::ModuleOp graph_module);

inline Body BodyOf(mlir::Operation* node) { return Body(node->getParentOp()); }

// Names the node and its function in a failure.
absl::Status AtNode(const absl::Status& status, mlir::Operation* node);

// An empty device removes it.
void SetNodeDevice(mlir::Operation* node, llvm::StringRef device);
// Only edges follow. `BodyEdit::Rename` also updates what names the node.
void SetNodeName(mlir::Operation* node, llvm::StringRef name);

Dataflow DataflowOf(mlir::Operation* node);

// Whether the node's TensorFlow op is one of these.
bool IsOp(mlir::Operation* node, std::initializer_list<llvm::StringRef> ops);

inline constexpr int64_t kControlPort = -1;

// Where a value comes from, seen through `get_result`.
struct Source {
  mlir::Operation* node = nullptr;  // Null for a function's argument.
  mlir::DictionaryAttr argument;    // The attributes of that argument.
  int64_t port = 0;

  llvm::StringRef name() const;
};

Source SourceOf(mlir::Value value);

// The edges that leave the node, seen through `get_result`.
std::vector<mlir::OpOperand*> UsesOf(mlir::Operation* node);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_BODY_H_
