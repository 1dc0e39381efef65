// Imports a FunctionDef.

#ifndef GRAPHLIFT_CONVERTER_IMPORT_IMPORT_FUNCTION_H_
#define GRAPHLIFT_CONVERTER_IMPORT_IMPORT_FUNCTION_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "converter/import/import_state.h"
#include "converter/import/op_lookup.h"
#include "mlir/IR/Block.h"
#include "mlir_bridge/dialect/tfg.h"
#include "proto/base/wire.h"

namespace graphlift {

// A function whose nodes are still serialized.
struct SplitFunction {
  proto::FunctionDef* definition;
  WireParts nodes;
};

// Appends the function, which stands at `depth` in its file, to `module_body`.
// That uses up its definition.
absl::StatusOr<tfg::FuncOp> ImportFunction(SplitFunction& function, int depth,
                                           ImportState& state, OpLookup& ops,
                                           mlir::Block& module_body);

}  // namespace graphlift

#endif  // GRAPHLIFT_CONVERTER_IMPORT_IMPORT_FUNCTION_H_
