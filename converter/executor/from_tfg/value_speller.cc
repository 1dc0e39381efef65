#include "converter/executor/from_tfg/value_speller.h"

#include <algorithm>
#include <iterator>
#include <limits>
#include <optional>
#include <string>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/dialect/tf_type.h"
#include "mlir_bridge/values/lift_tensor.h"
#include "mlir_bridge/values/tensor_access.h"
#include "mlir_bridge/values/types.h"
#include "proto/tensor/dtype.h"

namespace graphlift::executor {
namespace {

// Whether the tensor is not dense, though it could be.
bool WantsDenseForm(mlir::Attribute value) {
  if (!llvm::isa<tf_type::TensorProtoAttr, mlir::DenseResourceElementsAttr>(
          value))
    return false;
  const auto mangled = llvm::dyn_cast<tf_type::TensorProtoAttr>(value);
  const mlir::ShapedType type =
      mangled ? mangled.getType()
              : llvm::cast<mlir::DenseResourceElementsAttr>(value).getType();
  if (!type.hasStaticShape() || type.getRank() > kLargestDenseRank)
    return false;
  // Text spells the blob of such a type as dense anyway.
  if (HasDenseForm(LowerDataType(type).value_or(proto::DT_INVALID)))
    return static_cast<bool>(mangled);
  return type.getElementType().isIntOrFloat();
}

// Like TensorFlow, it ignores the values that a list has too many.
std::optional<TensorValues> ReadValues(mlir::Attribute value) {
  if (absl::StatusOr<TensorValues> values = ReadTensor(value); values.ok())
    return *std::move(values);
  const auto mangled = llvm::dyn_cast<tf_type::TensorProtoAttr>(value);
  if (!mangled) return std::nullopt;
  absl::StatusOr<proto::TensorProto> tensor =
      DemangleTensor(mangled.getValue());
  if (!tensor.ok() || !tensor->tensor_content().empty()) return std::nullopt;
  const std::optional<int64_t> count = CountElements(tensor->tensor_shape());
  tensor->clear_tensor_shape();
  tensor->mutable_tensor_shape()->add_dim()->set_size(
      std::numeric_limits<int32_t>::max());
  std::optional<DecodedTensor> decoded = DecodeTensor(*tensor, absl::Cord());
  if (!count || !decoded) return std::nullopt;
  decoded->values.Resize(std::min(*count, decoded->values.CountStored()));
  decoded->values.count = *count;
  return std::move(decoded->values);
}

}  // namespace

mlir::Attribute ValueSpeller::Respell(mlir::Attribute value) {
  mlir::MLIRContext* context = value.getContext();
  if (const auto shape = llvm::dyn_cast<tf_type::ShapeAttr>(value)) {
    return tf_type::ShapeAttr::get(
        context, shape.getSizes(), shape.getUnranked(),
        /*dynamic=*/llvm::is_contained(shape.getSizes(), -1));
  }
  if (!WantsDenseForm(value)) return value;
  std::optional<TensorValues> values = ReadValues(value);
  if (!values) return value;
  const auto type = llvm::cast<mlir::ShapedType>(
      llvm::cast<mlir::TypedAttr>(value).getType());
  // Export reports a tensor that contradicts its type.
  if (LowerDataType(type).value_or(proto::DT_INVALID) != values->dtype ||
      CountElements(LowerShape(type)) != values->count || !Fill(*values)) {
    return value;
  }
  return LiftDense(*values, type);
}

bool ValueSpeller::Fill(TensorValues& values) {
  const int64_t significant = values.CountSignificant();
  if (significant <= 1) {
    values.Resize(significant);
    return true;
  }
  int64_t size = std::ssize(values.At(values.count - 1));
  if (values.dtype == proto::DT_STRING) size += sizeof(std::string);
  const int64_t missing = values.count - values.CountStored();
  if (missing > spare_bytes_ / size) {
    ++unfilled_;
    return false;
  }
  spare_bytes_ -= missing * size;
  values.Resize(values.count);
  return true;
}

}  // namespace graphlift::executor
