#include "mlir_bridge/values/elided.h"

#include <optional>

#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir_bridge/values/blobs.h"
#include "mlir_bridge/values/tensor_access.h"
#include "mlir_bridge/values/types.h"

namespace graphlift {
namespace {

// Nothing for elements that are no DataType.
std::optional<mlir::Attribute> MarkFor(mlir::ShapedType type) {
  const absl::StatusOr<proto::DataType> dtype = LowerDataType(type);
  if (!dtype.ok()) return std::nullopt;
  proto::TensorProto tensor;
  tensor.set_dtype(*dtype);
  *tensor.mutable_tensor_shape() = LowerShape(type);
  // No real tensor of numbers or strings has this, and import keeps it.
  tensor.add_resource_handle_val()->set_name(kElidedKey);
  return tf_type::TensorProtoAttr::get(type.getContext(), type,
                                       MangleTensor(tensor));
}

template <typename Replace>
void ReplaceIn(mlir::ModuleOp module, Replace replace) {
  mlir::AttrTypeReplacer replacer;
  replacer.addReplacement(replace);
  replacer.recursivelyReplaceElementsIn(module);
}

}  // namespace

void MarkElided(mlir::ModuleOp module) {
  if (!HasResourceWithoutBlob(module.getContext())) return;
  ReplaceIn(module, [](mlir::DenseResourceElementsAttr resource) {
    return resource.getRawHandle().getBlob() == nullptr
               ? MarkFor(resource.getType())
               : std::nullopt;
  });
}

void RestoreElided(mlir::ModuleOp module) {
  const BlobHandle elided = DeclareBlob(kElidedKey, module.getContext());
  ReplaceIn(
      module,
      [&](tf_type::TensorProtoAttr tensor) -> std::optional<mlir::Attribute> {
        if (tensor != MarkFor(tensor.getType())) return std::nullopt;
        return mlir::DenseResourceElementsAttr::get(tensor.getType(), elided);
      });
}

}  // namespace graphlift
