#include "mlir_bridge/passes/freeze/variations.h"

#include <algorithm>
#include <string>

#include "mlir_bridge/graph/effects.h"
#include "mlir_bridge/values/types.h"

namespace graphlift::passes {
namespace {

Variation OwnVariation(mlir::Operation* node, const Graph& graph) {
  const auto is_zero = [&](llvm::StringRef key) {
    const auto seed =
        llvm::dyn_cast_if_present<mlir::IntegerAttr>(graph.attr(node, key));
    return seed && seed.getValue().isZero();
  };
  if (is_zero("seed") && is_zero("seed2")) return Variation::kRandom;
  const bool is_fed = node->getName().stripDialect().starts_with("Placeholder");
  return is_fed || IsOp(node, {"VarHandleOp"}) || EffectsOf(node, graph) != 0
             ? Variation::kOther
             : Variation::kNone;
}

}  // namespace

Variations::Variations(const BodyEdit& nodes, const Liveness& init) {
  // A loader feeds such nodes, as it does the names of assets.
  const auto mark_fed = [&](std::string& name, const Holder& holder) {
    if (holder.grip == Grip::kEssential)
      variations_[init.Find(name).node] = Variation::kOther;
  };
  nodes.graph().VisitReferences(nodes.body(), mark_fed);
  for (mlir::Operation* node : init.nodes()) {
    Variation variation =
        std::max(variations_.lookup(node), OwnVariation(node, nodes.graph()));
    for (const mlir::Value input : node->getOperands())
      variation = std::max(variation, variations_.lookup(SourceOf(input).node));
    variations_[node] = variation;
  }
}

Variation Variations::Of(mlir::Operation* setter,
                         mlir::Operation* variable) const {
  const mlir::OperandRange inputs = tfg::DataOperands(setter);
  const bool is_plain = IsOp(setter, {"Assign", "AssignVariableOp"}) &&
                        inputs.size() == 2 &&
                        inputs[0].getDefiningOp() == variable &&
                        KnownElementType(inputs[1].getType());
  return is_plain ? variations_.lookup(inputs[1].getDefiningOp())
                  : Variation::kOther;
}

}  // namespace graphlift::passes
