// A graph or a function body with its inputs resolved.

#ifndef GRAPHLIFT_PROTO_VIEW_GRAPH_VIEW_H_
#define GRAPHLIFT_PROTO_VIEW_GRAPH_VIEW_H_

#include <optional>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "graphlift/proto/graph.pb.h"
#include "proto/ops/tensor_name.h"

namespace graphlift {

struct Edge {
  int source = 0;
  std::string_view port;  // As in `TensorName`.
  bool is_control = false;
};

struct Vertex {
  // A name that an input gives and nothing defines is `kMissing`.
  enum class Role { kNode, kArgument, kResult, kMissing };

  std::string_view op() const {
    return node != nullptr ? node->op() : std::string_view();
  }

  Role role = Role::kNode;
  std::string_view name;
  const proto::NodeDef* node = nullptr;
  const proto::OpDef::ArgDef* argument = nullptr;  // Of a result too.
  std::vector<Edge> inputs;
};

// Refers to the message that it is made from.
class GraphView {
 public:
  explicit GraphView(const proto::GraphDef& graph);
  explicit GraphView(const proto::FunctionDef& function);

  int size() const { return static_cast<int>(vertices_.size()); }
  const Vertex& operator[](int index) const { return vertices_[index]; }
  const std::vector<Vertex>& vertices() const { return vertices_; }

  // The first node or argument of that name.
  std::optional<int> Find(std::string_view name) const;

  // For each vertex, those that it is an input of, by data or control.
  std::vector<std::vector<int>> Consumers() const;

 private:
  int Add(Vertex vertex);
  void Connect(int consumer, const TensorName& input);

  std::vector<Vertex> vertices_;
  absl::flat_hash_map<std::string_view, int> by_name_;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_VIEW_GRAPH_VIEW_H_
