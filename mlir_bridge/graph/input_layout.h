// What an op's definition says about a node's inputs.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_INPUT_LAYOUT_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_INPUT_LAYOUT_H_

#include <cstdint>
#include <optional>

#include "graphlift/proto/graph.pb.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir_bridge/graph/output_layout.h"
#include "mlir_bridge/values/types.h"
#include "proto/tensor/dtype.h"

namespace graphlift {

// Inputs are declared as outputs are, so this lays them out in the same way.
class InputLayout {
 public:
  InputLayout(const proto::OpDef& definition, mlir::DictionaryAttr attrs) {
    *mirror_.mutable_output_arg() = definition.input_arg();
    *mirror_.mutable_attr() = definition.attr();
    layout_ = OutputLayout::Resolve(mirror_, attrs);
  }
  InputLayout(const InputLayout&) = delete;
  InputLayout& operator=(const InputLayout&) = delete;

  // Nothing if the attributes do not tell.
  std::optional<int64_t> size() const {
    return layout_ ? std::optional(layout_->size()) : std::nullopt;
  }
  // Null if it is not known.
  mlir::Type ElementType(int64_t input) const {
    return Has(input) ? layout_->ElementType(input) : nullptr;
  }
  bool IsRef(int64_t input) const {
    return Has(input) && layout_->OutputAt(input).definition->is_ref();
  }

 private:
  bool Has(int64_t input) const { return layout_ && input < layout_->size(); }

  proto::OpDef mirror_;
  std::optional<OutputLayout> layout_;
};

// The element type of a tensor, and null for an opaque value.
inline mlir::Type KnownElementType(mlir::Type type) {
  const auto tensor = llvm::dyn_cast<mlir::TensorType>(type);
  return tensor ? tensor.getElementType() : nullptr;
}

// Without `_REF`, and DT_INVALID for what is no DataType.
inline proto::DataType DataTypeOf(mlir::Type element) {
  return RemoveRef(LowerDataType(element).value_or(proto::DT_INVALID));
}

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_INPUT_LAYOUT_H_
