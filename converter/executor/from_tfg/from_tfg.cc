// A `tfg` module as `@main` and the functions that it uses.

#include "converter/executor/executor.h"
#include "converter/executor/from_tfg/entry.h"
#include "converter/executor/from_tfg/module_builder.h"
#include "converter/executor/names.h"
#include "mlir_bridge/shapes/inference.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/status.h"

namespace graphlift::executor {
namespace {

absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> Convert(
    mlir::ModuleOp module, const FromTfgOptions& options) {
  const llvm::SmallVector<mlir::ModuleOp> graphs = GraphModules(module);
  if (graphs.size() != 1) {
    return Invalid("the executor dialect holds one graph, and the model has ",
                   graphs.size(),
                   "; choose a MetaGraph with the option `tags`");
  }
  ASSIGN_OR_RETURN(const Graph graph, Graph::Open(graphs.front()));
  ModuleBuilder builder(graph);
  RETURN_IF_ERROR(builder.PrepareGraph());
  ASSIGN_OR_RETURN(const Entry cut,
                   CutEntry(graph, options.entry, builder.library().growth(),
                            builder.losses()));
  if (options.infer_shapes) {
    const shapes::Inference inference(graph, {.entry = *cut.function});
    for (const Body body : graph.bodies()) RefineTypes(inference, body);
    RefineTypes(inference, Body(*cut.function));
  }
  ASSIGN_OR_RETURN(const mlir::func::FuncOp main,
                   builder.AddEntry({*cut.function, kMain, cut.is_pruned}));
  if (cut.names) main->setAttr(kEntryAttr, cut.names);
  RETURN_IF_ERROR(builder.AddCallees());
  if (graph.module()->hasAttr(kMetaGraphAttr)) {
    builder.losses().NoteRoutine(
        "the MetaGraph around the graph, with its signatures and the means "
        "to restore its variables",
        "");
  }
  return builder.Finish("the executor dialect", options.warn);
}

}  // namespace

absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> FromTfg(
    mlir::ModuleOp module, const FromTfgOptions& options) {
  auto converted = Convert(module, options);
  if (!converted.ok()) return AtPlace(converted.status(), PlaceOf(module));
  return converted;
}

}  // namespace graphlift::executor
