// The `tf_type` dialect; see tf_type.td.

#ifndef GRAPHLIFT_MLIR_BRIDGE_DIALECT_TF_TYPE_H_
#define GRAPHLIFT_MLIR_BRIDGE_DIALECT_TF_TYPE_H_

#include <string_view>

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"

// Generated declarations, which need the headers above.
#include "mlir_bridge/dialect/tf_type_dialect.h.inc"
#define GET_TYPEDEF_CLASSES
#include "mlir_bridge/dialect/tf_type_types.h.inc"
#define GET_ATTRDEF_CLASSES
#include "mlir_bridge/dialect/tf_type_attrs.h.inc"

namespace graphlift::tf_type {

// `#tf_type.blob<"key"> : type` parses to the `dense_resource` of a blob that
// the context already has, which `dense_resource<key>` cannot name. The text
// reader uses it for weights that it has lifted out; it is never printed.
inline constexpr std::string_view kBlobKeyword = "blob";

}  // namespace graphlift::tf_type

#endif  // GRAPHLIFT_MLIR_BRIDGE_DIALECT_TF_TYPE_H_
