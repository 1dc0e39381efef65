// Finds what a part of a `tfg` module holds and the executor dialect cannot.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_NOTE_LOSSES_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_NOTE_LOSSES_H_

#include "converter/executor/losses.h"
#include "mlir_bridge/dialect/tfg.h"

namespace graphlift::executor {

// Neither of these looks at the nodes, of which some may be pruned.
void NoteGraphLosses(tfg::GraphOp graph, Losses& losses);
void NoteFunctionLosses(tfg::FuncOp function, Losses& losses);

void NoteNodeLosses(mlir::Operation* node, Losses& losses);

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_NOTE_LOSSES_H_
