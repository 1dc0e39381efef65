// The values that an op gives the attributes that a node leaves out.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_DEFAULTS_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_DEFAULTS_H_

#include <string_view>

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir_bridge/values/hints.h"
#include "proto/ops/op_info.h"

namespace graphlift {

// Its attribute is null if the op has no default for `key`.
Lifted<> DefaultOf(const OpInfo& op, std::string_view key,
                   mlir::MLIRContext* context);

// What `attrs` state, or else the default. May be null.
mlir::Attribute AttrOrDefault(const OpInfo& op, mlir::DictionaryAttr attrs,
                              std::string_view key);

// Whether the node has the attribute, and it is exported as exactly the default
// that `op` gives it.
bool IsAtDefault(mlir::Operation* node, const OpInfo& op, std::string_view key);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_DEFAULTS_H_
