// Op definitions, looked up by name.

#ifndef GRAPHLIFT_PROTO_OPS_OP_TABLE_H_
#define GRAPHLIFT_PROTO_OPS_OP_TABLE_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "graphlift/proto/graph.pb.h"

namespace graphlift {

// TensorFlow's own ops, overlaid with added ones. A built-in definition is only
// parsed when it is asked for, so a table must not be shared between threads.
// Returned pointers live as long as the table.
class OpTable {
 public:
  // The first definition that is added for a name is the one that counts.
  void Add(const proto::OpDef& definition);
  void Add(const proto::OpList& definitions);

  // Null if the op is unknown.
  const proto::OpDef* Find(std::string_view name) const;
  const proto::OpDef* FindAdded(std::string_view name) const;
  const proto::OpDef* FindBuiltin(std::string_view name) const;

 private:
  using Definitions =
      absl::flat_hash_map<std::string, std::unique_ptr<proto::OpDef>>;

  Definitions added_;
  mutable Definitions parsed_builtins_;
};

// The release that the built-in table was taken from: "TensorFlow 2.19.1".
std::string_view BuiltinOpsSource();

// Null if `definition` declares no such attribute.
const proto::OpDef::AttrDef* FindAttrDef(const proto::OpDef& definition,
                                         std::string_view name);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_OPS_OP_TABLE_H_
