#include "mlir_bridge/graph/ref_types.h"

#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/graph/attributes.h"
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

bool MayBeRef(const Source& source, const Graph& graph) {
  if (source.node == nullptr)
    return source.argument.contains(tfg::kArgIsRefAttr);
  const OpInfo* op = graph.op(source.node);
  if (op == nullptr) {
    // Functions are written with resources, not with references.
    return tfg::IsExternal(source.node) || !BodyOf(source.node).function();
  }
  return llvm::any_of(op->definition().output_arg(), [&](const auto& output) {
    return output.is_ref() || IsRefType(output.type()) ||
           IsRefTypeAttr(FindAttr(source.node, output.type_attr()));
  });
}

std::set<std::pair<size_t, size_t>> FindMissingRefs(Body body,
                                                    const Graph& graph) {
  std::set<std::pair<size_t, size_t>> missing;
  const std::vector<mlir::Operation*> nodes = body.Nodes();
  for (const auto [position, node] : llvm::enumerate(nodes)) {
    const OpInfo* op = graph.op(node);
    if (op == nullptr || !op->takes_ref()) continue;
    const std::optional<ArgLayout> layout = graph.inputs(node);
    for (const auto [i, input] : llvm::enumerate(tfg::DataOperands(node))) {
      if (layout && layout->IsRef(i) && !MayBeRef(SourceOf(input), graph))
        missing.emplace(position, i);
    }
  }
  return missing;
}

}  // namespace graphlift
