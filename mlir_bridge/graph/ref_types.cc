#include "mlir_bridge/graph/ref_types.h"

#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/graph/input_layout.h"
#include "mlir_bridge/values/types.h"
#include "proto/tensor/dtype.h"

namespace graphlift {
namespace {

bool IsRefTypeAttr(mlir::Attribute attr) {
  const auto type = llvm::dyn_cast_if_present<mlir::TypeAttr>(attr);
  return type &&
         IsRefType(LowerDataType(type.getValue()).value_or(proto::DT_INVALID));
}

}  // namespace

bool TakesRef(const proto::OpDef& definition) {
  return llvm::any_of(definition.input_arg(),
                      [](const auto& input) { return input.is_ref(); });
}

bool MayBeRef(const Source& source, const GraphEdit& edit) {
  if (source.node == nullptr)
    return source.argument.contains(tfg::kArgIsRefAttr);
  const proto::OpDef* definition = edit.DefinitionOf(source.node);
  if (definition == nullptr) {
    // Functions are written with resources, not with references.
    return tfg::IsExternal(source.node) ||
           !Body(source.node->getParentOp()).function();
  }
  return llvm::any_of(definition->output_arg(), [&](const auto& output) {
    return output.is_ref() || IsRefType(output.type()) ||
           IsRefTypeAttr(FindAttr(source.node, output.type_attr()));
  });
}

std::set<std::pair<size_t, size_t>> FindMissingRefs(Body body,
                                                    const GraphEdit& edit) {
  std::set<std::pair<size_t, size_t>> missing;
  const std::vector<mlir::Operation*> nodes = body.Nodes();
  for (const auto [position, node] : llvm::enumerate(nodes)) {
    const proto::OpDef* definition = edit.DefinitionOf(node);
    if (definition == nullptr || !TakesRef(*definition)) continue;
    const InputLayout layout(*definition, node->getRawDictionaryAttrs());
    for (const auto [i, input] : llvm::enumerate(tfg::DataOperands(node))) {
      if (layout.IsRef(i) && !MayBeRef(SourceOf(input), edit))
        missing.emplace(position, i);
    }
  }
  return missing;
}

}  // namespace graphlift
