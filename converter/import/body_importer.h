// Imports the nodes of a graph or a function, and the edges between them.

#ifndef GRAPHLIFT_CONVERTER_IMPORT_BODY_IMPORTER_H_
#define GRAPHLIFT_CONVERTER_IMPORT_BODY_IMPORTER_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "converter/import/import_state.h"
#include "converter/import/op_lookup.h"
#include "mlir/IR/Block.h"
#include "mlir_bridge/graph/arg_layout.h"
#include "mlir_bridge/values/stand_in.h"
#include "proto/ops/tensor_name.h"

namespace graphlift {

// Nodes may come in any order and form cycles. So all are read, then all edges
// are resolved, and only then are ops built. Call the members in their order.
class BodyImporter {
 public:
  enum class Form {
    kGraph,
    kConcrete,  // A function in which each tensor is a result of its own.
    kGeneric,   // A function whose edges name their outputs.
  };

  // What a function returns. A missing name stands for a missing entry.
  struct Returns {
    std::vector<std::optional<std::string_view>> values;
    std::vector<std::optional<std::string_view>> controls;
  };

  BodyImporter(Form form, ImportState& state, OpLookup& ops);

  void AddArgument(std::string_view name);
  absl::Status ReadNodes(absl::Span<const std::string_view> nodes, int depth);
  // Makes a concrete function generic if it has to be.
  void ResolveEdges(const Returns& returns);
  Form form() const { return form_; }

  // Appends the nodes to `block`, which has a function's arguments already.
  void Build(mlir::Block& block);
  // Appends a function's `tfg.return`.
  void BuildReturn(mlir::ArrayAttr control_attrs, mlir::Block& block);

 private:
  // A node, an argument, or a node that is missing.
  struct Producer {
    enum class Kind { kNode, kArgument, kMissing };

    Kind kind;
    std::optional<mlir::OperationName> op_name;
    mlir::DictionaryAttr attrs;
    mlir::DictionaryAttr hints;
    const ArgLayout* layout = nullptr;
    size_t first_edge = 0;
    size_t edge_count = 0;
    int64_t results_used = 0;  // One more than the highest result in use.
    // Missing if they are too many to list, so that one stands for them all.
    std::optional<int64_t> results;
    mlir::Operation* op = nullptr;
  };

  struct Edge {
    size_t producer;
    std::string_view port;
    bool is_control;
    int64_t result = 0;
  };

  size_t AddMissing(std::optional<std::string_view> name);
  size_t FindProducer(const TensorName& name);
  TensorName Split(std::string_view input) const;
  void AddEdge(size_t producer, const TensorName& name);
  // Fails if a concrete function has no result for the edge.
  bool NumberResult(Edge& edge);

  void AppendResultTypes(const Producer& producer,
                         llvm::SmallVectorImpl<mlir::Type>& types);
  mlir::Location Locate(mlir::DictionaryAttr hints,
                        absl::Span<const Edge> edges);
  bool HasUsualPort(const Edge& edge) const;
  // New `get_result` ops go before `user`.
  void Connect(absl::Span<const Edge> edges, mlir::Operation* user);
  mlir::Value ValueOf(const Edge& edge, mlir::Operation* user);

  Form form_;
  ImportState& state_;
  OpLookup& ops_;
  mlir::Type opaque_type_;
  mlir::Type control_type_;
  StandIn stand_in_;

  std::vector<Producer> producers_;  // Arguments, nodes, and then missing ones.
  std::vector<std::string_view> inputs_;
  std::vector<Edge> edges_;  // One for each input, and then the returns.
  // A function may have an argument and a node of one name.
  absl::flat_hash_map<std::string_view, size_t> arguments_;
  absl::flat_hash_map<std::string_view, size_t> nodes_;
  absl::flat_hash_map<std::pair<size_t, std::string_view>, mlir::Value>
      named_results_;
  llvm::SmallDenseMap<mlir::Type, mlir::Type> tensor_types_;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_CONVERTER_IMPORT_BODY_IMPORTER_H_
