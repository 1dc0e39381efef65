#include "converter/executor/types.h"

#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/types.h"
#include "proto/tensor/dtype.h"

namespace graphlift::executor {
namespace {

// DT_INVALID for the types that MLIR has of its own.
proto::DataType SpecialType(mlir::Type type) {
  const auto special =
      llvm::dyn_cast<tf_type::DType>(mlir::getElementTypeOrSelf(type));
  return static_cast<proto::DataType>(special ? special.getNumber() : 0);
}

}  // namespace

bool IsRef(mlir::Type type) { return IsRefType(SpecialType(type)); }

bool IsResource(mlir::Type type) {
  return SpecialType(type) == proto::DT_RESOURCE;
}

mlir::Type RefElement(mlir::Type type) {
  const proto::DataType dtype =
      RemoveRef(LowerDataType(type).value_or(proto::DT_INVALID));
  if (dtype <= proto::DT_INVALID || dtype >= kRefOffset) return type;
  return LiftDataType(static_cast<proto::DataType>(dtype + kRefOffset),
                      type.getContext());
}

llvm::ArrayRef<mlir::Type> Subtypes(mlir::Type type) {
  const auto special =
      llvm::dyn_cast<tf_type::DType>(mlir::getElementTypeOrSelf(type));
  return special ? special.getSubtypes() : llvm::ArrayRef<mlir::Type>();
}

mlir::TensorType WithShape(mlir::Type element, mlir::Attribute shape) {
  const auto stated = llvm::dyn_cast_if_present<tf_type::ShapeAttr>(shape);
  if (!stated || stated.getUnranked()) {
    return mlir::UnrankedTensorType::get(element);
  }
  const auto sizes = llvm::map_range(stated.getSizes(), [](int64_t size) {
    return size < 0 ? mlir::ShapedType::kDynamic : size;
  });
  return mlir::RankedTensorType::get(llvm::to_vector(sizes), element);
}

mlir::Attribute ShapeOf(mlir::Type tensor) {
  const auto shaped = llvm::dyn_cast<mlir::ShapedType>(tensor);
  if (!shaped) return tf_type::ShapeAttr::get(tensor.getContext(), {}, true);
  return LiftShape(LowerShape(shaped), tensor.getContext());
}

mlir::Location PlaceOnly(mlir::Location location) {
  return JoinLocation({.place = SplitLocation(location).place},
                      location.getContext());
}

}  // namespace graphlift::executor
