// One graph with its functions and the definitions of its ops.
//
// The `tfg` IR is the only graph that there is. This folder has views of it,
// walks over it and edits to it. A node is its `mlir::Operation`.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_GRAPH_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_GRAPH_H_

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir_bridge/graph/arg_layout.h"
#include "mlir_bridge/graph/body.h"
#include "proto/ops/op_table.h"

namespace graphlift {

// Reading fills no cache, so threads may share a graph.
class Graph {
 public:
  // Takes a module of `GraphModules`, and definitions beyond those that it
  // carries.
  static absl::StatusOr<Graph> Open(mlir::ModuleOp graph_module,
                                    const proto::OpList& given_ops = {});

  mlir::ModuleOp module() const { return module_; }
  mlir::MLIRContext* context() const { return module().getContext(); }
  std::vector<Body> bodies() const { return BodiesOf(module_); }
  // A module may have functions alone.
  std::optional<Body> main() const { return main_; }
  // Null if the library lacks it.
  tfg::FuncOp function(llvm::StringRef name) const {
    return functions_.lookup(name);
  }

  const OpTable& ops() const { return ops_; }
  // Null if the node's op is unknown.
  const OpInfo* op(mlir::Operation* node) const;
  // What the node states, or else the default. May be null.
  mlir::Attribute attr(mlir::Operation* node, llvm::StringRef key) const;
  // Nothing if the op is unknown, or its attributes do not tell.
  std::optional<ArgLayout> inputs(mlir::Operation* node) const;
  std::optional<ArgLayout> outputs(mlir::Operation* node) const;

 private:
  friend class GraphEdit;

  explicit Graph(mlir::ModuleOp graph_module) : module_(graph_module) {}

  mlir::ModuleOp module_;
  std::optional<Body> main_;
  llvm::DenseMap<llvm::StringRef, tfg::FuncOp> functions_;
  OpTable ops_;
};

// Null if the node's op is unknown.
const OpInfo* FindOp(const OpTable& ops, mlir::Operation* node);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_GRAPH_H_
