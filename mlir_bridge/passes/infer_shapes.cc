#include <cstdint>
#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/passes.h"
#include "mlir_bridge/shapes/inference.h"
#include "proto/ops/conventions.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_INFERSHAPES
#include "mlir_bridge/passes/passes.h.inc"

namespace {

using ::graphlift::shapes::Shape;

void Annotate(mlir::Operation* node, GraphEdit& edit) {
  const mlir::ResultRange results = tfg::DataResults(node);
  if (llvm::none_of(results.getTypes(), llvm::IsaPred<mlir::RankedTensorType>))
    return;
  // TensorFlow refuses a list of another length.
  const std::optional<ArgLayout> outputs = edit.outputs(node);
  if (!outputs || outputs->size() != std::ssize(results)) return;
  const Hint before(node->getDiscardableAttr(kOutputShapesKey));
  llvm::SmallVector<mlir::Attribute> shapes;
  bool is_loss = false;
  for (const mlir::OpResult result : results) {
    const Shape stated =
        Shape::Of(before.Item(result.getResultNumber()).attr());
    Shape shape = Shape::Of(result.getType());
    if (!shape.has_rank()) shape = stated;
    is_loss |= Meet(shape, stated) != shape;
    shapes.push_back(shape.ToAttr(edit.context()));
  }
  const auto after = mlir::ArrayAttr::get(edit.context(), shapes);
  if (after == before.attr()) return;
  SetAttr(node, kOutputShapesKey, {after});
  edit.report().Count("annotated # node(s)");
  if (is_loss)
    edit.report().Count("replaced # annotation(s) that said more or otherwise");
}

class InferShapes : public impl::InferShapesBase<InferShapes> {
 public:
  using Base::Base;

 private:
  absl::Status Apply(GraphEdit& edit) override {
    const shapes::Inference inference(edit);
    int64_t whole = 0, partial = 0;
    for (const Body body : edit.bodies()) {
      RefineTypes(inference, body);
      for (mlir::Operation* node : body.Nodes()) {
        for (const mlir::Type type : tfg::DataResults(node).getTypes()) {
          if (const auto ranked = llvm::dyn_cast<mlir::RankedTensorType>(type))
            ++(ranked.hasStaticShape() ? whole : partial);
        }
        if (annotate) Annotate(node, edit);
      }
    }
    edit.report().Count("found # whole shape(s)", whole);
    edit.report().Count("found # partial shape(s)", partial);
    return absl::OkStatus();
  }
};

}  // namespace
}  // namespace graphlift::passes
