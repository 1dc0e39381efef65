// One graph, its functions and its MetaGraph, while a pass edits them.
//
// Edges are values and look after themselves. Everything else names a node by
// a string, and this class keeps those names true.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_GRAPH_EDIT_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_GRAPH_EDIT_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "llvm/ADT/DenseSet.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir_bridge/graph/body.h"
#include "mlir_bridge/graph/report.h"
#include "proto/ops/op_table.h"
#include "proto/saved_model/meta_graph.h"

namespace graphlift {

class GraphEdit {
 public:
  // Decodes the messages that the module holds as attributes.
  static absl::StatusOr<std::unique_ptr<GraphEdit>> Open(
      mlir::ModuleOp graph_module, Report& report);
  // Writes back those that changed. Call it once.
  void Commit();

  mlir::ModuleOp module() const { return module_; }
  std::vector<Body> bodies() const { return BodiesOf(module_); }
  // A module may have functions alone.
  std::optional<Body> graph() const;
  Report& report() const { return report_; }

  const OpTable& ops() const { return ops_; }
  // Null if the node's op is unknown.
  const proto::OpDef* DefinitionOf(mlir::Operation* node) const;
  // Makes the IR carry the definition of an op that was unknown.
  void AddDefinition(const proto::OpDef& definition);
  bool IsFunction(llvm::StringRef name) const {
    return functions_.contains(name);
  }

  // Empty for a GraphDef.
  proto::MetaGraphDef& meta_graph() { return meta_graph_; }
  std::vector<CollectionItem>& collection_items() { return items_; }
  // What the `tfg.graph` keeps of its GraphDef: gradients and debug info.
  proto::GraphDef& rest() { return rest_; }

  // Visits the references to nodes of `body`, other than edges and colocations.
  void VisitReferences(Body body, ReferenceVisitor visit);

  // No node of the body may have the name, and no opaque reference the node's.
  void Rename(mlir::Operation* node, llvm::StringRef name);

  // Removes nodes that no other node uses, and every mention of them. A name
  // that a new node has taken over still stands for that node and its output 0.
  void Remove(Body body, llvm::ArrayRef<mlir::Operation*> nodes);
  void Remove(tfg::FuncOp function);

 private:
  GraphEdit(mlir::ModuleOp graph_module, Report& report)
      : module_(graph_module), report_(report) {}

  absl::Status Load();
  // Moves the node's stack trace; or drops it, if `to` is empty.
  void MoveTrace(Body body, llvm::StringRef from, llvm::StringRef to);
  void UpdateStrippedOpList();

  mlir::ModuleOp module_;
  Report& report_;
  OpTable ops_;
  proto::OpList added_ops_;
  llvm::DenseSet<llvm::StringRef> functions_;
  proto::MetaGraphDef meta_graph_;
  std::vector<CollectionItem> items_;
  proto::GraphDef rest_;
  // The object graph's names of tensors within each function.
  absl::flat_hash_map<std::string, std::vector<std::string*>> captures_;
  // Only known for a MetaGraph that lists its ops.
  absl::btree_set<std::string> ops_used_before_;
};

// The ops of all nodes, which may be functions.
absl::btree_set<std::string> OpsInUse(mlir::ModuleOp graph_module);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_GRAPH_EDIT_H_
