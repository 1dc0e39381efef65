#include "converter/executor/splat.h"

#include <cstdint>
#include <random>

#include "converter/executor/names.h"
#include "mlir/IR/Builders.h"
#include "mlir_bridge/dialect/tf_type.h"
#include "mlir_bridge/values/tensor_access.h"
#include "mlir_bridge/values/types.h"
#include "proto/tensor/dtype.h"

namespace graphlift::executor {
namespace {

// Enough for the paddings of a tensor of rank 8.
constexpr int64_t kMostKeptIndices = 16;

bool HoldsIndices(mlir::ShapedType type) {
  return (type.getElementType().isSignlessInteger(32) ||
          type.getElementType().isSignlessInteger(64)) &&
         type.getNumElements() <= kMostKeptIndices;
}

// `draw` is from 1 to 7, so that it fits any type and divides safely.
mlir::Attribute Splat(mlir::ShapedType type, int draw) {
  const mlir::Type element = type.getElementType();
  if (llvm::isa<mlir::FloatType>(element)) {
    return mlir::DenseElementsAttr::get(
        type, mlir::Attribute(mlir::FloatAttr::get(element, draw / 8.0)));
  }
  if (llvm::isa<mlir::IntegerType>(element)) {
    return mlir::DenseElementsAttr::get(
        type, mlir::Attribute(mlir::IntegerAttr::get(
                  element, element.getIntOrFloatBitWidth() < 4 ? 1 : draw)));
  }
  if (const auto complex = llvm::dyn_cast<mlir::ComplexType>(element)) {
    const mlir::Attribute part =
        mlir::FloatAttr::get(complex.getElementType(), draw / 8.0);
    return mlir::DenseElementsAttr::get(
        type,
        mlir::Attribute(mlir::ArrayAttr::get(type.getContext(), {part, part})));
  }
  proto::TensorProto quantized;
  quantized.set_dtype(DataTypeOf(type));
  *quantized.mutable_tensor_shape() = LowerShape(type);
  quantized.add_int_val(draw);
  return tf_type::TensorProtoAttr::get(type.getContext(), type,
                                       MangleTensor(quantized));
}

}  // namespace

void SplatWeights(mlir::ModuleOp module) {
  std::minstd_rand random;  // NOLINT: one model must always give one text.
  module.walk([&](mlir::Operation* op) {
    const auto value = op->getAttrOfType<mlir::TypedAttr>("value");
    if (!value || !IsTensorAttr(value)) return;
    const auto type = llvm::cast<mlir::ShapedType>(value.getType());
    const NumericType* numbers = FindNumericType(DataTypeOf(type));
    const bool is_constant =
        op->getName().getStringRef().starts_with(kOpPrefix);
    if (numbers == nullptr || numbers->kind == ElementKind::kBool ||
        !type.hasStaticShape() || type.getNumElements() == 0 ||
        (is_constant && HoldsIndices(type))) {
      return;
    }
    op->setAttr("value", Splat(type, 1 + static_cast<int>(random() % 7)));
  });
}

}  // namespace graphlift::executor
