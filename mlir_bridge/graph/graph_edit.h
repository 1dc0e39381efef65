// One graph, its functions and its MetaGraph, while a pass edits them.
//
// `BodyEdit` changes the nodes. This holds the messages around them, decoded.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_GRAPH_EDIT_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_GRAPH_EDIT_H_

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "llvm/ADT/MapVector.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "mlir_bridge/graph/environment.h"
#include "mlir_bridge/graph/graph.h"
#include "mlir_bridge/graph/report.h"
#include "proto/saved_model/meta_graph.h"

namespace graphlift {

class GraphEdit : public Graph {
 public:
  // Decodes the messages that the module holds as attributes. `environment` and
  // `report` must outlive the edit.
  static absl::StatusOr<std::unique_ptr<GraphEdit>> Open(
      mlir::ModuleOp graph_module, const Environment& environment,
      Report& report);

  // Writes back those that changed. Call it once.
  void Commit();

  const Environment& environment() const { return environment_; }
  Report& report() const { return report_; }

  // Makes the IR carry the definition of an op that was unknown. What `ops` has
  // given before is gone afterwards.
  absl::Status AddDefinition(const proto::OpDef& definition);

  // Empty for a GraphDef.
  proto::MetaGraphDef& meta_graph() { return meta_graph_; }
  std::vector<CollectionItem>& collection_items() { return items_; }
  // What the `tfg.graph` keeps of its GraphDef: gradients and debug info.
  proto::GraphDef& rest() { return rest_; }

  // Visits the references to nodes of `body`, other than edges and colocations.
  void VisitReferences(Body body, ReferenceVisitor visit);

  // Moves each node's stack trace to its new name; or drops it, if that is
  // empty.
  using NameChanges = llvm::MapVector<llvm::StringRef, llvm::StringRef>;
  void MoveTraces(Body body, const NameChanges& changes);

  // Puts the function at the end, under its name or the first free one with a
  // number appended. `ops` does not know it.
  tfg::FuncOp Add(mlir::OwningOpRef<tfg::FuncOp> function);
  void Remove(tfg::FuncOp function);

  void DropCollection(const std::string& name);
  // Python would load the model from it, and ignore any edit of the graph.
  void DropObjectGraph();

 private:
  GraphEdit(Graph graph, const Environment& environment, Report& report)
      : Graph(std::move(graph)), environment_(environment), report_(report) {}

  absl::Status Load();
  void UpdateStrippedOpList();

  const Environment& environment_;
  Report& report_;
  proto::MetaGraphDef meta_graph_;
  std::vector<CollectionItem> items_;
  proto::GraphDef rest_;
  // The object graph's names of tensors within each function.
  absl::flat_hash_map<std::string, std::vector<std::string*>> captures_;
  absl::flat_hash_map<std::string, int> last_suffixes_;
  // Only known for a MetaGraph that lists its ops.
  absl::btree_set<std::string> ops_used_before_;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_GRAPH_EDIT_H_
