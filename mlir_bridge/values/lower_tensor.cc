#include "mlir_bridge/values/lower_tensor.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "mlir_bridge/values/describe.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/tensor_access.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/tensor/dtype.h"

namespace graphlift {
namespace {

std::optional<int64_t> HintedCount(Hint hint) {
  const absl::StatusOr<int64_t> count =
      hint ? LowerInteger<int64_t>(hint.attr()) : -1;
  return count.ok() && *count >= 0 ? std::optional(*count) : std::nullopt;
}

// Follows the hints as far as they still give the elements that the IR shows.
TensorEncoding ChooseEncoding(const TensorValues& values, Hint hints) {
  if (HintedCount(hints[hint::kContent]) == values.count)
    return {.is_content = true};
  const std::optional<int64_t> listed = HintedCount(hints[hint::kListed]);
  if (!listed || values.count == 0) return DefaultEncoding(values);
  int64_t needed = values.CountSignificant();
  const std::string_view first = values.At(0);
  const bool is_zero =
      values.dtype == proto::DT_STRING
          ? first.empty()
          : first.find_first_not_of('\0') == std::string_view::npos;
  if (needed == 1 && is_zero) needed = 0;
  return {.listed = std::clamp(*listed, needed, values.count)};
}

absl::Status CheckTypeMatches(const proto::TensorProto& tensor,
                              mlir::ShapedType type) {
  ASSIGN_OR_RETURN(const proto::DataType dtype,
                   LowerDataType(type.getElementType()));
  const auto held = llvm::cast<mlir::ShapedType>(
      LiftTensorType(tensor.dtype(), tensor.tensor_shape(), type.getContext()));
  if (dtype == tensor.dtype() &&
      (!type.hasRank() ||
       (held.hasRank() && held.getShape() == type.getShape()))) {
    return absl::OkStatus();
  }
  return Invalid("the tensor_proto holds a ", Describe(held), ", not a ",
                 Describe(type));
}

absl::Status LowerVerbatim(tf_type::TensorProtoAttr attr, Hint hints, int depth,
                           proto::TensorProto& tensor) {
  const auto bytes = hints[hint::kBytes].As<mlir::StringAttr>();
  if (!bytes || !MergeWire(bytes.getValue(), depth, tensor).ok() ||
      MangleTensor(tensor) != attr.getValue()) {
    ASSIGN_OR_RETURN(tensor, DemangleTensor(attr.getValue()));
    // Variants nest, and parsing them here tells whether a reader could.
    if (proto::TensorProto parsed; !tensor.variant_val().empty()) {
      RETURN_IF_ERROR(MergeWire(tensor.SerializeAsString(), depth, parsed));
    }
  }
  return CheckTypeMatches(tensor, attr.getType());
}

}  // namespace

absl::StatusOr<absl::Cord> LowerTensor(mlir::Attribute attr, Hint hints,
                                       int depth, proto::TensorProto& tensor) {
  if (const auto verbatim = llvm::dyn_cast<tf_type::TensorProtoAttr>(attr)) {
    RETURN_IF_ERROR(LowerVerbatim(verbatim, hints, depth, tensor));
    return MoveToCord(std::exchange(*tensor.mutable_tensor_content(), {}));
  }
  ASSIGN_OR_RETURN(TensorValues values, ReadTensor(attr));
  const auto type =
      llvm::cast<mlir::ShapedType>(llvm::cast<mlir::TypedAttr>(attr).getType());
  const bool has_shape = type.getRank() > 0 || !hints[hint::kNoShape];
  if (depth + has_shape + (type.getRank() > 0) > kMessageDepthLimit)
    return TooDeep();

  proto::TensorProto rest;
  RETURN_IF_ERROR(LowerMessage(hints[hint::kTensorRest].attr(), depth, rest));
  tensor.set_version_number(rest.version_number());
  tensor.mutable_unknown_fields()->MergeFrom(rest.unknown_fields());
  tensor.set_dtype(values.dtype);
  if (has_shape) {
    *tensor.mutable_tensor_shape() = LowerShape(type);
    RETURN_IF_ERROR(ApplyShapeHint(hints[hint::kShape].attr(),
                                   *tensor.mutable_tensor_shape()));
  }
  const TensorEncoding encoding = ChooseEncoding(values, hints);
  return EncodeTensor(std::move(values), encoding, tensor);
}

}  // namespace graphlift
