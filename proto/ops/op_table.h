// Op definitions, looked up by name.

#ifndef GRAPHLIFT_PROTO_OPS_OP_TABLE_H_
#define GRAPHLIFT_PROTO_OPS_OP_TABLE_H_

#include <memory>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "graphlift/proto/graph.pb.h"
#include "proto/ops/op_info.h"

namespace graphlift {

// In the one order of precedence, which ends with TensorFlow's own ops. Within
// a list, the first definition of a name counts.
struct OpSources {
  proto::OpList functions;  // The signatures of the graph's functions.
  proto::OpList carried;    // What the IR carries, as `graphlift.ops`.
  proto::OpList given;      // What the user supplies.
  proto::OpList listed;     // A MetaGraph's `stripped_op_list`.
};

// A table never changes, so threads may share one. What it gives lives as long
// as it does, also after a move.
class OpTable {
 public:
  explicit OpTable(OpSources sources = {});

  // Null if the op is unknown.
  const OpInfo* Find(std::string_view name) const;

 private:
  absl::flat_hash_map<std::string_view, std::unique_ptr<const OpInfo>> ops_;
};

// Null if TensorFlow has no such op.
const OpInfo* FindBuiltinOp(std::string_view name);

// In no particular order.
std::vector<std::string_view> BuiltinOpNames();

// The release that the built-in table was taken from: "TensorFlow 2.19.1".
std::string_view BuiltinOpsSource();

proto::OpList SignaturesOf(const proto::FunctionDefLibrary& library);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_OPS_OP_TABLE_H_
