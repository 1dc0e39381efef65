// Exports a FunctionDef.

#ifndef GRAPHLIFT_CONVERTER_EXPORT_EXPORT_FUNCTION_H_
#define GRAPHLIFT_CONVERTER_EXPORT_EXPORT_FUNCTION_H_

#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "converter/export/export_state.h"
#include "mlir_bridge/dialect/tfg.h"
#include "proto/ops/op_table.h"

namespace graphlift {

// Gives the serialized function, which stands at `depth` in its file.
absl::StatusOr<absl::Cord> ExportFunction(tfg::FuncOp function, int depth,
                                          const OpTable& ops,
                                          ExportState& state);

}  // namespace graphlift

#endif  // GRAPHLIFT_CONVERTER_EXPORT_EXPORT_FUNCTION_H_
