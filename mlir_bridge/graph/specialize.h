// Gives each tensor of a body a value of its own. Whoever follows tensors, and
// not just nodes, starts here.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_SPECIALIZE_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_SPECIALIZE_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "mlir/IR/OwningOpRef.h"
#include "mlir_bridge/graph/graph.h"
#include "mlir_bridge/graph/growth.h"

namespace graphlift {

// Gives each node the results of its op, or for an unknown op those that are
// read, and removes every `get_result`. A type that is known stays. After a
// failure the body is not valid.
//
// Here and below, `growth` lets many calls share one limit. Without it, each
// has its own.
absl::Status SpellOutResults(const Graph& graph, Body body,
                             Growth* growth = nullptr);

// Moves the values of the attributes that `function` declares out of `attrs`,
// which are those of a call, and adds the defaults.
absl::StatusOr<mlir::DictionaryAttr> TakeBindings(tfg::FuncOp function,
                                                  mlir::NamedAttrList& attrs);
// The same without the defaults, in time for just what the call states.
mlir::DictionaryAttr TakeDeclaredAttrs(tfg::FuncOp function,
                                       mlir::NamedAttrList& attrs);

// A concrete copy of `function` that is in no module, with `bindings` in the
// place of its placeholders and its results spelled out. A list of arguments
// becomes several of one name.
absl::StatusOr<mlir::OwningOpRef<tfg::FuncOp>> Specialize(
    const Graph& graph, tfg::FuncOp function, mlir::DictionaryAttr bindings,
    Growth* growth = nullptr);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_SPECIALIZE_H_
