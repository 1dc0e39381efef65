#include "graphlift/shapes.h"

#include <string_view>
#include <utility>

#include "converter/api/lockless_context.h"
#include "converter/check/layers.h"
#include "graphlift/convert.h"
#include "graphlift/passes.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> ImportAndRun(
    const Model& model, const ShapeOptions& options, std::string_view pipeline,
    mlir::MLIRContext& context) {
  ModelSource source = model.source();
  source.checkpoint = nullptr;  // Its values tell no shape.
  ASSIGN_OR_RETURN(mlir::OwningOpRef<mlir::ModuleOp> module,
                   Import({model.kind(), model.bytes(), std::move(source)},
                          &context, {.ops = options.ops}));
  RETURN_IF_ERROR(RunPipeline(*module, pipeline));
  return module;
}

}  // namespace

absl::StatusOr<Model> InferShapes(const Model& model,
                                  const ShapeOptions& options) {
  LocklessContext context;
  ASSIGN_OR_RETURN(
      const auto module,
      ImportAndRun(model, options, "infer-shapes{annotate=true}", context));
  ASSIGN_OR_RETURN(const Model annotated,
                   Export(*module, {.assume_verified = true}));
  return Model(model.kind(), annotated.bytes(), model.source());
}

absl::StatusOr<std::vector<std::vector<Layer>>> MeasureLayers(
    const Model& model, const ShapeOptions& options) {
  LocklessContext context;
  ASSIGN_OR_RETURN(const auto module,
                   ImportAndRun(model, options, "inline-calls", context));
  std::vector<std::vector<Layer>> layers;
  for (const mlir::ModuleOp graph_module : GraphModules(*module)) {
    ASSIGN_OR_RETURN(const Graph graph, Graph::Open(graph_module));
    layers.push_back(FindLayers(graph));
  }
  return layers;
}

}  // namespace graphlift
