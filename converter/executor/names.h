// The names that the dialects give to ops and attributes.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_NAMES_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_NAMES_H_

#include "llvm/ADT/StringRef.h"

namespace graphlift::executor {

inline constexpr llvm::StringLiteral kMain = "main";
inline constexpr llvm::StringLiteral kOpPrefix = "tf.";
inline constexpr llvm::StringLiteral kLegacyCall = "LegacyCall";

// On the module.
inline constexpr llvm::StringLiteral kVersionsAttr = "tf.versions";
// On a function.
inline constexpr llvm::StringLiteral kEntryAttr = "tf.entry_function";
inline constexpr llvm::StringLiteral kGradientAttr = "tf.gradient";
inline constexpr llvm::StringLiteral kInputShapesAttr = "tf._input_shapes";
inline constexpr llvm::StringLiteral kStatefulAttr = "tf.signature.is_stateful";
// On an argument or a result.
inline constexpr llvm::StringLiteral kArgShapesAttr = "tf._output_shapes";
inline constexpr llvm::StringLiteral kArgDeviceAttr = "tf.device";
inline constexpr llvm::StringLiteral kResourceIdAttr =
    "tf._resource_arg_unique_id";
// On an op.
inline constexpr llvm::StringLiteral kDeviceAttr = "device";
inline constexpr llvm::StringLiteral kNameAttr = "name";
inline constexpr llvm::StringLiteral kCalleeAttr = "f";
inline constexpr llvm::StringLiteral kNoCallInferenceAttr =
    "_disable_call_shape_inference";
inline constexpr llvm::StringLiteral kStatelessAttr = "is_stateless";
inline constexpr llvm::StringLiteral kShapeInvariantAttr = "shape_invariant";
inline constexpr llvm::StringLiteral kHandleTypesAttr = "_handle_dtypes";
inline constexpr llvm::StringLiteral kHandleShapesAttr = "_handle_shapes";

// Whether a GraphDef also has `op` with the prefix "Stateless", which the
// dialect spells as an attribute. It spells the prefix "Ref" in types.
inline bool HasStatelessForm(llvm::StringRef op) {
  return op == "Case" || op == "If" || op == "While";
}

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_NAMES_H_
