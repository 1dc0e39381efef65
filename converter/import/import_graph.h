// Imports a GraphDef.

#ifndef GRAPHLIFT_CONVERTER_IMPORT_IMPORT_GRAPH_H_
#define GRAPHLIFT_CONVERTER_IMPORT_IMPORT_GRAPH_H_

#include "absl/status/status.h"
#include "converter/import/import_state.h"
#include "converter/import/op_lookup.h"
#include "mlir/IR/BuiltinOps.h"
#include "proto/base/wire.h"

namespace graphlift {

// Appends the graph, which stands at `depth` in its file, and its functions to
// `module`.
absl::Status ImportGraph(const WireParts& graph, int depth, ImportState& state,
                         OpLookup ops, mlir::ModuleOp module);

}  // namespace graphlift

#endif  // GRAPHLIFT_CONVERTER_IMPORT_IMPORT_GRAPH_H_
