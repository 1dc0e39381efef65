// The `tfg` dialect; see tfg.td. Nodes are described in nodes.h.

#ifndef GRAPHLIFT_MLIR_BRIDGE_DIALECT_TFG_H_
#define GRAPHLIFT_MLIR_BRIDGE_DIALECT_TFG_H_

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/RegionKindInterface.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir_bridge/dialect/nodes.h"
#include "mlir_bridge/dialect/tf_type.h"

// Generated declarations, which need the headers above.
#include "mlir_bridge/dialect/tfg_dialect.h.inc"
#define GET_OP_CLASSES
#include "mlir_bridge/dialect/tfg_ops.h.inc"

namespace graphlift::tfg {

// On an argument, a result or a control return: its name.
inline constexpr llvm::StringLiteral kArgNameAttr = "tfg.name";
// On an argument or a result: the other fields of its ArgDef.
inline constexpr llvm::StringLiteral kArgDescriptionAttr = "tfg.description";
inline constexpr llvm::StringLiteral kArgIsRefAttr = "tfg.is_ref";
inline constexpr llvm::StringLiteral kArgHandleDataAttr = "tfg.handle_data";
inline constexpr llvm::StringLiteral kArgFullTypeAttr =
    "tfg.experimental_full_type";
inline constexpr llvm::StringLiteral kArgTypeAttr = "tfg.type";
inline constexpr llvm::StringLiteral kArgTypeAttrAttr = "tfg.type_attr";
inline constexpr llvm::StringLiteral kArgNumberAttrAttr = "tfg.number_attr";
inline constexpr llvm::StringLiteral kArgTypeListAttrAttr =
    "tfg.type_list_attr";
// On an argument of a generic function: its `arg_attr` entries.
inline constexpr llvm::StringLiteral kGenericArgAttrsAttr = "tfg.arg_attrs";

// On a function: the attributes that its signature declares.
inline constexpr llvm::StringLiteral kAttrDefsAttr = "tfg.func_attrs";
// The keys of each of those.
inline constexpr llvm::StringLiteral kAttrDefTypeKey = "function_type";
inline constexpr llvm::StringLiteral kAttrDefDescriptionKey = "description";
inline constexpr llvm::StringLiteral kAttrDefMinimumKey = "minimum";
inline constexpr llvm::StringLiteral kAttrDefDefaultKey = "default_value";
inline constexpr llvm::StringLiteral kAttrDefAllowedKey = "allowed_values";
// On a generic function: the names of its control results again, which
// TensorFlow's exporter needs.
inline constexpr llvm::StringLiteral kControlOutputAttr = "control_output";
// Starts the names of a function's or an argument's own AttrValues.
inline constexpr llvm::StringLiteral kTfAttrPrefix = "tf.";

// Follows the name of an op with regions, such as `tfg.IfRegion`.
inline constexpr llvm::StringLiteral kRegionOpComplaint =
    "is a region op, which has no GraphDef form; use the op that calls "
    "functions instead";

}  // namespace graphlift::tfg

#endif  // GRAPHLIFT_MLIR_BRIDGE_DIALECT_TFG_H_
