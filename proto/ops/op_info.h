// What is known of one op.

#ifndef GRAPHLIFT_PROTO_OPS_OP_INFO_H_
#define GRAPHLIFT_PROTO_OPS_OP_INFO_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "graphlift/proto/graph.pb.h"

namespace graphlift {

// Where a definition comes from. An earlier origin beats a later one.
enum class OpOrigin { kFunction, kCarried, kGiven, kListed, kBuiltin };

// A definition, indexed so that no question takes a search of all its parts.
class OpInfo {
 public:
  OpInfo(proto::OpDef definition, OpOrigin origin);

  const proto::OpDef& definition() const { return definition_; }
  const std::string& name() const { return definition_.name(); }
  OpOrigin origin() const { return origin_; }
  bool is_function() const { return origin_ == OpOrigin::kFunction; }

  // Whether an input must be a reference. Such an op may change it, as Assign
  // does, though it is not stateful.
  bool takes_ref() const { return takes_ref_; }
  // Whether an output is declared to be one.
  bool gives_ref() const { return gives_ref_; }

  // Whether the attribute gives the types or the count of an input or output.
  bool ShapesSignature(std::string_view name) const {
    return tied_attrs_.contains(name);
  }
  // The positions of the attributes that have a default.
  const std::vector<int>& defaulted_attrs() const { return defaulted_attrs_; }

  // Null if the op declares no such attribute, or no default for it.
  const proto::OpDef::AttrDef* FindAttr(std::string_view name) const;
  const proto::AttrValue* FindDefault(std::string_view name) const;
  // The position among the `output_arg` of the first with this name.
  std::optional<int> FindOutput(std::string_view name) const;

 private:
  proto::OpDef definition_;
  OpOrigin origin_;
  bool takes_ref_;
  bool gives_ref_;
  // Positions, in the order of the names.
  std::vector<int> attrs_;
  std::vector<int> outputs_;
  std::vector<int> defaulted_attrs_;
  absl::flat_hash_set<std::string> tied_attrs_;
};

// Whether the argument stands for any number of tensors.
bool IsList(const proto::OpDef::ArgDef& arg);
// The attribute that counts them; empty for a single tensor.
std::string_view CounterOf(const proto::OpDef::ArgDef& arg);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_OPS_OP_INFO_H_
