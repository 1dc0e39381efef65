#include "mlir_bridge/shapes/stated.h"

#include <memory>
#include <utility>

#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/module_layout.h"
#include "mlir_bridge/values/types.h"
#include "proto/ops/tensor_name.h"
#include "proto/saved_model/signatures.h"

namespace graphlift::shapes {

std::vector<Facts> StatedArguments(tfg::FuncOp function) {
  const Hint listed(function->getAttr("tf._input_shapes"));
  std::vector<Facts> arguments(function.getNumDataArguments());
  for (const auto [index, argument] : llvm::enumerate(arguments)) {
    const Hint attrs(function.getDataArgumentAttrs(index));
    // For a resource, some exporters state the shape of what it holds.
    if (DataTypeOf(function.getDataArgument(index).getType()) !=
        proto::DT_RESOURCE) {
      argument.shape =
          Refine(Shape::Of(listed.Item(index).attr()),
                 Shape::Of(attrs["tf._output_shapes"].Item(0).attr()));
    }
    const Hint held = attrs[tfg::kArgHandleDataAttr];
    Contents contents = {.items = Shape()};
    for (size_t i = 0; const auto part = held.Item(i).As<mlir::TypeAttr>();
         ++i) {
      contents.parts.push_back(
          {DataTypeOf(part.getValue()), Shape::Of(part.getValue())});
    }
    if (!contents.parts.empty())
      argument.contents = std::make_shared<const Contents>(std::move(contents));
  }
  return arguments;
}

FedShapes FindFedShapes(const Graph& graph) {
  FedShapes fed;
  const auto signatures =
      Hint(graph.module()->getAttr(kMetaGraphAttr))["signature_def"]
          .As<mlir::DictionaryAttr>();
  if (!signatures) return fed;
  const auto nodes = graph.main()->NodesByName();
  for (const mlir::NamedAttribute entry : signatures) {
    proto::SignatureDef signature;
    if (!LowerMessage(entry.getValue(), /*depth=*/0, signature).ok()) continue;
    for (const auto& [key, input] : signature.inputs()) {
      for (const TensorPart& part : PartsOf(input)) {
        const TensorName name = SplitGraphInput(part.name);
        mlir::Operation* node = nodes.lookup(name.node);
        const size_t port = PortNumber(name.port).value_or(0);
        if (node == nullptr || port >= tfg::DataResults(node).size() ||
            IsOp(node,
                 {"Placeholder", "PlaceholderV2", "PlaceholderWithDefault"})) {
          continue;
        }
        std::optional<Shape>& allowed = fed[node->getResult(port)];
        if (part.shape == nullptr) continue;
        const Shape shape = Shape::Of(LiftShape(*part.shape, graph.context()));
        allowed = allowed ? Join(*allowed, shape) : shape;
      }
    }
  }
  return fed;
}

}  // namespace graphlift::shapes
