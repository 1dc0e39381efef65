// The types that the dialect gives a graph's values: those of `tfg`, with the
// `_REF`, shapes and subtypes that nodes and functions state.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_RESULT_TYPES_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_RESULT_TYPES_H_

#include "mlir_bridge/graph/graph.h"

namespace graphlift::executor {

// The op's name in the dialect: "LegacyCall" for a call, and otherwise
// without "Ref" or "Stateless".
llvm::StringRef DialectOpName(const Graph& graph, mlir::Operation* node);

// These take bodies whose results are spelled out, and set the types in place.
// A value stays opaque if neither its op nor a consumer tells its type.
void StateTypes(const Graph& graph, tfg::GraphOp main);
// `function` is specialized for `bindings`.
void StateTypes(const Graph& graph, tfg::FuncOp function,
                mlir::DictionaryAttr bindings);

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_RESULT_TYPES_H_
