// The names that the `tf_saved_model` dialect gives to ops and attributes.

#ifndef GRAPHLIFT_CONVERTER_SAVED_MODEL_NAMES_H_
#define GRAPHLIFT_CONVERTER_SAVED_MODEL_NAMES_H_

#include "llvm/ADT/StringRef.h"

namespace graphlift::saved_model {

inline constexpr llvm::StringLiteral kGlobalOp = "tf_saved_model.global_tensor";
inline constexpr llvm::StringLiteral kAssetOp = "tf_saved_model.asset";
inline constexpr llvm::StringLiteral kInitializerOp =
    "tf_saved_model.session_initializer";

// On the module.
inline constexpr llvm::StringLiteral kSemanticsAttr =
    "tf_saved_model.semantics";
inline constexpr llvm::StringLiteral kTagsAttr = "graphlift.tags";
// On a function.
inline constexpr llvm::StringLiteral kExportedNamesAttr =
    "tf_saved_model.exported_names";
inline constexpr llvm::StringLiteral kInitializerTypeAttr =
    "tf_saved_model.initializer_type";
// What the function does not tell of its SignatureDef.
inline constexpr llvm::StringLiteral kSignatureAttr = "graphlift.signature_def";
// On an argument or a result.
inline constexpr llvm::StringLiteral kIndexPathAttr =
    "tf_saved_model.index_path";
inline constexpr llvm::StringLiteral kBoundInputAttr =
    "tf_saved_model.bound_input";
inline constexpr llvm::StringLiteral kUserNameAttr = "tf._user_specified_name";

// The types of initializers.
inline constexpr llvm::StringLiteral kRestoreOp = "restore_op";
inline constexpr llvm::StringLiteral kInitOp = "init_op";

// An asset's file name starts at the model's folder, and may be its checkpoint.
inline constexpr llvm::StringLiteral kAssetFolder = "assets/";
inline constexpr llvm::StringLiteral kCheckpointAsset = "variables/variables";

// What a model has unless the attributes of `graphlift` say otherwise.
inline constexpr llvm::StringLiteral kDefaultTag = "serve";
inline constexpr llvm::StringLiteral kDefaultMethod =
    "tensorflow/serving/predict";

}  // namespace graphlift::saved_model

#endif  // GRAPHLIFT_CONVERTER_SAVED_MODEL_NAMES_H_
