// Lifts and lowers one AttrValue, one attribute map or one NodeDef.
//
// An attribute holds a value's meaning. Its spelling, such as a tensor's
// encoding, is kept in the location of a node; so a lone value is lowered as
// TensorFlow's Python would write it, while a node comes back exactly, but for
// the spelling of its inputs.

#ifndef GRAPHLIFT_VALUES_H_
#define GRAPHLIFT_VALUES_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "graphlift/proto/graph.pb.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinAttributes.h"

namespace graphlift {

using AttrValueMap = google::protobuf::Map<std::string, proto::AttrValue>;

// Unknown fields and the names of dimensions have no attribute; only `LiftNode`
// keeps them.
mlir::Attribute LiftAttrValue(const proto::AttrValue& value,
                              mlir::MLIRContext* context);
mlir::DictionaryAttr LiftAttrValues(const AttrValueMap& values,
                                    mlir::MLIRContext* context);

struct LowerOptions {
  // Attributes to leave out of a map or a node, by name.
  std::vector<std::string> ignore;
  // Lowers DT_FLOAT_REF and its kin as DT_FLOAT, in types and lists of types.
  bool remove_ref_types = false;
  // Definitions of custom ops, beyond those that the IR carries. Inputs in a
  // function need them, to name outputs.
  proto::OpList ops;
};

absl::StatusOr<proto::AttrValue> LowerAttrValue(
    mlir::Attribute attr, const LowerOptions& options = {});
// A node's own dictionary also holds its name and device: use `LowerNode`.
absl::StatusOr<AttrValueMap> LowerAttrValues(mlir::DictionaryAttr attrs,
                                             const LowerOptions& options = {});

struct LiftOptions {
  // Definitions of custom ops, beyond those that the IR carries.
  proto::OpList ops;
  // How many data results the node gets if no definition tells.
  int results = 1;
};

// Builds the node at the insertion point. `inputs` are its data values and then
// its control tokens, and take the place of the `input` field. Its results are
// those of its op, which may be a function of the module; in a generic function
// one result stands for them all.
absl::StatusOr<mlir::Operation*> LiftNode(const proto::NodeDef& node,
                                          mlir::ValueRange inputs,
                                          mlir::OpBuilder& builder,
                                          const LiftOptions& options = {});

// `node` must be in a valid graph or function.
absl::StatusOr<proto::NodeDef> LowerNode(mlir::Operation* node,
                                         const LowerOptions& options = {});

}  // namespace graphlift

#endif  // GRAPHLIFT_VALUES_H_
