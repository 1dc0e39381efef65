// Turns tensors of the main graph into the arguments and results of `@main`.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_ENTRY_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_ENTRY_H_

#include "absl/status/statusor.h"
#include "converter/executor/from_tfg/flat_graph.h"
#include "graphlift/executor_options.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphlift::executor {

// Cuts `graph`, which is that of `module`. Gives the value of
// `tf.entry_function`, which is null if `options` name nothing.
absl::StatusOr<mlir::DictionaryAttr> ApplyEntry(const EntryOptions& options,
                                                mlir::ModuleOp module,
                                                FlatGraph& graph);

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_ENTRY_H_
