// The entry function as the top-level nodes of a graph.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_MAIN_GRAPH_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_MAIN_GRAPH_H_

#include "absl/status/status.h"
#include "converter/executor/to_tfg/module_state.h"
#include "graphlift/executor_options.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace graphlift::executor {

absl::Status ConvertMain(mlir::func::FuncOp function, EntryNodes style,
                         const ModuleState& module, mlir::Block& graph);

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_TO_TFG_MAIN_GRAPH_H_
