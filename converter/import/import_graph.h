// Imports a GraphDef.

#ifndef GRAPHLIFT_CONVERTER_IMPORT_IMPORT_GRAPH_H_
#define GRAPHLIFT_CONVERTER_IMPORT_IMPORT_GRAPH_H_

#include "absl/status/status.h"
#include "converter/import/import_state.h"
#include "mlir/IR/BuiltinOps.h"
#include "proto/base/wire.h"
#include "proto/ops/op_table.h"

namespace graphlift {

// Appends the graph, which stands at `depth` in its file, and its functions to
// `module`.
absl::Status ImportGraph(const WireParts& graph, int depth, ImportState& state,
                         OpSources sources, mlir::ModuleOp module);

}  // namespace graphlift

#endif  // GRAPHLIFT_CONVERTER_IMPORT_IMPORT_GRAPH_H_
