#include "converter/check/layers.h"

#include <optional>
#include <string>
#include <utility>

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "mlir_bridge/graph/calls.h"
#include "mlir_bridge/graph/initializers.h"
#include "mlir_bridge/graph/walk.h"
#include "mlir_bridge/shapes/contraction.h"
#include "mlir_bridge/shapes/inference.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/module_layout.h"
#include "mlir_bridge/values/types.h"
#include "proto/ops/tensor_name.h"
#include "proto/saved_model/signatures.h"

namespace graphlift {
namespace {

using ::graphlift::shapes::Facts;
using ::graphlift::shapes::Shape;
using ::graphlift::shapes::Size;

bool IsContraction(mlir::Operation* node) {
  return IsOp(node, {"MatMul", "BatchMatMul", "BatchMatMulV2", "BatchMatMulV3",
                     "Einsum", "QuantizedMatMul", "SparseMatMul"});
}

bool IsConvolution(mlir::Operation* node) {
  return IsOp(node,
              {"Conv2D", "Conv3D", "DepthwiseConv2dNative", "QuantizedConv2D",
               "Conv2DBackpropInput", "Conv3DBackpropInputV2"});
}

// The node's scope, without one that a function of TensorFlow's Python opens.
llvm::StringRef LayerOf(mlir::Operation* node) {
  const llvm::StringRef scope = tfg::NodeName(node).rsplit('/').first;
  const auto [outer, last] = scope.rsplit('/');
  return llvm::is_contained({"Tensordot", "batchnorm", "einsum", "moments"},
                            last)
             ? outer
             : scope;
}

// What the default signature needs, or else all signatures, or else all nodes.
std::vector<mlir::Operation*> NodesToCount(const Graph& graph) {
  proto::MetaGraphDef meta;
  const Hint stored(graph.module()->getAttr(kMetaGraphAttr));
  LowerMessage(SparseDictionary(graph.context())
                   .Set("signature_def", stored["signature_def"].attr())
                   .Build(),
               /*depth=*/0, meta)
      .IgnoreError();
  const absl::StatusOr<std::string> chosen = ChooseSignature(meta, "");
  const auto by_name = graph.main()->NodesByName();
  PostOrder order;
  for (const std::string& key :
       chosen.ok() ? std::vector{*chosen} : SignatureKeys(meta)) {
    const auto& outputs = meta.signature_def().at(key).outputs();
    for (const std::string& name : SortedKeys(outputs)) {
      for (const TensorPart& part : PartsOf(outputs.at(name))) {
        if (mlir::Operation* node =
                by_name.lookup(SplitGraphInput(part.name).node))
          order.Add(node);
      }
    }
  }
  std::vector<mlir::Operation*> nodes =
      EarliestFirst(*graph.main(), [](mlir::Operation*) {});
  if (!order.nodes().empty())
    std::erase_if(nodes,
                  [&](mlir::Operation* node) { return !order.Contains(node); });
  return nodes;
}

class Counter {
 public:
  explicit Counter(const Graph& graph) : graph_(graph), inference_(graph) {
    for (const Body body : graph.bodies()) {
      if (!body.function()) continue;
      for (mlir::Operation* node : body.Nodes()) {
        if (IsContraction(node) || IsConvolution(node))
          multiplying_.Reach(body.function_name());
        for (const mlir::StringAttr callee : Callees(node))
          multiplying_.Link(callee, body.function_name());
      }
    }
    multiplying_.Search();
  }

  std::vector<Layer> Count() {
    for (mlir::Operation* node : NodesToCount(graph_)) Visit(node);
    std::vector<Layer> layers;
    for (const auto& [name, scope] : scopes_) {
      if (scope.ops.empty()) continue;
      const auto known = [](Size count) {
        return count.is_known() ? std::optional(*count) : std::nullopt;
      };
      const mlir::Type type = scope.last.getType();
      layers.push_back(
          {.name = name.str(),
           .ops = {scope.ops.begin(), scope.ops.end()},
           .dtype = DataTypeOf(type),
           .shape = LowerShape(llvm::cast<tf_type::ShapeAttr>(
               inference_[scope.last].shape.ToAttr(graph_.context()))),
           .parameters = known(scope.parameters),
           .multiply_adds = known(scope.multiply_adds)});
    }
    return layers;
  }

 private:
  struct Scope {
    llvm::SmallSetVector<llvm::StringRef, 2> ops;
    Size parameters = 0;
    Size multiply_adds = 0;
    mlir::Value last;
  };

  void Visit(mlir::Operation* node) {
    const mlir::OperandRange inputs = tfg::DataOperands(node);
    if (tfg::DataResults(node).empty()) return;
    if (inputs.empty() ||
        IsOp(node, {"IteratorGetNext", "QueueDequeueManyV2"})) {
      if (IsVariable(node) || IsOp(node, {"Const"})) return;
      from_input_.insert(node);
      for (const mlir::Value result : tfg::DataResults(node))
        batches_.insert(inference_[result].shape[0].symbol());
      return;
    }
    if (llvm::none_of(inputs, [&](mlir::Value input) {
          return from_input_.contains(SourceOf(input).node);
        })) {
      return;
    }
    from_input_.insert(node);
    const Size parameters = ClaimWeights(node);
    Size products = MultiplyAdds(node);
    if (products.is_symbolic() && batches_.contains(products.symbol()))
      products = *products;
    Scope& scope = scopes_[LayerOf(node)];
    // Shape arithmetic is no output.
    if (!scope.last || !inference_[node->getResult(0)].elements)
      scope.last = node->getResult(0);
    if (parameters.Is(0) && products.Is(0)) return;
    scope.ops.insert(node->getName().stripDialect());
    scope.parameters = scope.parameters + parameters;
    scope.multiply_adds = scope.multiply_adds + products;
  }

  // A weight counts for the first node at which it meets the input.
  Size ClaimWeights(mlir::Operation* node) {
    Size total = 0;
    llvm::SmallVector<mlir::Value> pending(tfg::DataOperands(node));
    while (!pending.empty()) {
      mlir::Operation* source = SourceOf(pending.pop_back_val()).node;
      if (source == nullptr || from_input_.contains(source) ||
          tfg::DataResults(source).empty() || !claimed_.insert(source).second) {
        continue;
      }
      llvm::append_range(pending, tfg::DataOperands(source));
      if (!IsVariable(source) && !IsOp(source, {"Const"})) continue;
      const Facts& facts = inference_[source->getResult(0)];
      const Shape shape =
          facts.contents ? facts.contents->ShapeOf(0) : facts.shape;
      // Scalars, indices, counters and seeds are no parameters.
      const auto dtype = source->getAttrOfType<mlir::TypeAttr>("dtype");
      if (dtype && !shape.is_scalar() && !dtype.getValue().isInteger(1) &&
          !dtype.getValue().isInteger(32) && !dtype.getValue().isInteger(64) &&
          DataTypeOf(dtype.getValue()) != proto::DT_STRING) {
        total = total + shape.Count();
      }
    }
    return total;
  }

  Size MultiplyAdds(mlir::Operation* node) {
    // How often a loop or a branch runs is not known.
    if (llvm::any_of(Callees(node), [&](mlir::StringAttr callee) {
          return multiplying_.HasReached(callee);
        })) {
      return Size();
    }
    if (!IsContraction(node) && !IsConvolution(node)) return 0;
    llvm::SmallVector<const Facts*> inputs;
    for (const mlir::Value input : tfg::DataOperands(node))
      inputs.push_back(&inference_[input]);
    shapes::NodeView view(node, *graph_.op(node), inputs);
    if (IsContraction(node)) {
      const auto contraction = shapes::Contraction::Of(view);
      return contraction ? Shape(contraction->loops).Count() : Size();
    }
    // Each element on the side of the filter's last axis meets a slice of it.
    const Shape& image = view.name().contains("Backprop")
                             ? view.shape(2)
                             : inference_[node->getResult(0)].shape;
    return image.Count() *
           view.shape(1)
               .Before(view.name().contains("Depthwise") ? -2 : -1)
               .Count();
  }

  const Graph& graph_;
  const shapes::Inference inference_;
  CallGraph multiplying_;  // From each function to its callers.
  llvm::DenseSet<mlir::Operation*> from_input_;
  llvm::DenseSet<mlir::Operation*> claimed_;
  llvm::DenseSet<int> batches_;  // The symbols of the inputs' first sizes.
  llvm::MapVector<llvm::StringRef, Scope> scopes_;
};

}  // namespace

std::vector<Layer> FindLayers(const Graph& graph) {
  return graph.main() ? Counter(graph).Count() : std::vector<Layer>();
}

}  // namespace graphlift
