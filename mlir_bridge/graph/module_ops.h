// The op definitions that a module holds: its functions, and those it carries.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_MODULE_OPS_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_MODULE_OPS_H_

#include <string>

#include "absl/container/btree_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "mlir/IR/BuiltinOps.h"
#include "proto/ops/op_table.h"

namespace graphlift {

// The table for the nodes of a graph module. A function is described by just
// its types, its declared attributes and the names of its arguments and
// results. One of TensorFlow's ops has the defaults that a MetaGraph lists.
absl::StatusOr<OpTable> OpsOf(mlir::ModuleOp graph_module,
                              const proto::OpList& given);
// The same with only some of the functions and given ops, since either may be
// many. It is the table of import, without those defaults. `graph_module` may
// be null.
absl::StatusOr<OpTable> OpsOf(
    mlir::ModuleOp graph_module, const proto::OpList& given,
    llvm::function_ref<bool(llvm::StringRef)> is_wanted);

// The ops of all nodes, which may be functions.
absl::btree_set<std::string> OpsInUse(mlir::ModuleOp graph_module);

// Makes the module carry those of `ops` that it uses and does not carry yet.
absl::Status CarryUsedOps(mlir::ModuleOp graph_module,
                          const proto::OpList& ops);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_MODULE_OPS_H_
