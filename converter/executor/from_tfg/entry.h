// Turns tensors of the main graph into the arguments and results of `@main`.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_ENTRY_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_ENTRY_H_

#include "absl/status/statusor.h"
#include "converter/executor/losses.h"
#include "graphlift/executor_options.h"
#include "mlir/IR/OwningOpRef.h"
#include "mlir_bridge/graph/graph.h"
#include "mlir_bridge/graph/growth.h"

namespace graphlift::executor {

struct Entry {
  // It is in no module, and is only fit to be converted.
  mlir::OwningOpRef<tfg::FuncOp> function;
  // The value of `tf.entry_function`. Null if the options name nothing.
  mlir::DictionaryAttr names;
  bool is_pruned = false;
};

// Moves the nodes of the main graph, whose types are stated, into a function.
absl::StatusOr<Entry> CutEntry(const Graph& graph, const EntryOptions& options,
                               Growth& growth, Losses& losses);

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_ENTRY_H_
