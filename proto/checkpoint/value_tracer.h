// Follows values back through identities and calls, without inlining.

#ifndef GRAPHLIFT_PROTO_CHECKPOINT_VALUE_TRACER_H_
#define GRAPHLIFT_PROTO_CHECKPOINT_VALUE_TRACER_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "google/protobuf/repeated_ptr_field.h"
#include "graphlift/proto/graph.pb.h"

namespace graphlift {

// An empty value if `node` has no such attribute.
const proto::AttrValue& AttrOf(const proto::NodeDef& node,
                               std::string_view name);

class ValueTracer {
  // The nodes of the main graph or of a function.
  struct Body {
    const proto::FunctionDef* function = nullptr;
    const google::protobuf::RepeatedPtrField<proto::NodeDef>* nodes;
    absl::flat_hash_map<std::string_view, const proto::NodeDef*> nodes_by_name;
    absl::flat_hash_map<std::string_view, int> arguments;
    size_t cost = 0;  // Of one visit.
    bool was_entered = false;
    bool reaches_wanted = false;
  };

 public:
  // The main graph, or one call of a function.
  struct Frame {
    const Body* body;
    const Frame* caller = nullptr;
    const proto::NodeDef* call = nullptr;
  };

  // An output of a node in a frame. `node` is null if the value is unknown.
  struct Value {
    const Frame* frame = nullptr;
    const proto::NodeDef* node = nullptr;
    int output = 0;
  };

  using NodeTest = absl::FunctionRef<bool(const proto::NodeDef&)>;
  using NodeVisitor =
      absl::FunctionRef<void(const Frame&, const proto::NodeDef&)>;

  // `graph` must outlive the tracer.
  explicit ValueTracer(const proto::GraphDef& graph);

  // The nodes of the main graph that `tensor` needs, its own included. None if
  // there is no such node.
  std::vector<const proto::NodeDef*> NodesNeededBy(
      std::string_view tensor) const;

  // Visits those of the main graph's `nodes` that are `wanted`, and such nodes
  // in the functions that they call, once for each call.
  void VisitThroughCalls(const std::vector<const proto::NodeDef*>& nodes,
                         NodeTest wanted, NodeVisitor visit);

  // What makes the value of an input of `node`.
  Value Trace(const Frame& frame, const proto::NodeDef& node, int input);

  // Counts `bytes` of work. False once the limit is reached, after which
  // values are unknown and `status` fails.
  bool Spend(size_t bytes);
  absl::Status status() const;

 private:
  // An input, as it is spelled in a frame.
  using Use = std::pair<const Frame*, std::string_view>;

  Body& AddBody(
      const google::protobuf::RepeatedPtrField<proto::NodeDef>& nodes);
  Body* CalleeOf(const proto::NodeDef& node);
  const Frame* Enter(const Frame& caller, const proto::NodeDef& call);
  void MarkBodiesThatReach(NodeTest wanted);
  // The use that `use` merely passes on. If there is none, sets `origin`.
  std::optional<Use> StepBack(Use use, Value& origin);

  std::deque<Body> bodies_;  // The main graph comes first.
  absl::flat_hash_map<std::string_view, Body*> functions_;
  std::deque<Frame> frames_;  // Likewise.
  absl::flat_hash_map<std::pair<const Frame*, const proto::NodeDef*>,
                      const Frame*>
      calls_;
  absl::flat_hash_map<Use, Value> origins_;
  int64_t allowance_;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_CHECKPOINT_VALUE_TRACER_H_
