#include "mlir_bridge/values/types.h"

#include <utility>

#include "mlir/IR/Builders.h"
#include "mlir_bridge/values/describe.h"
#include "mlir_bridge/values/message_attr.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/tensor/dtype.h"

namespace graphlift {
namespace {

// Null for a DataType that MLIR has no type for.
mlir::Type BuiltinType(proto::DataType dtype, mlir::Builder builder) {
  switch (dtype) {
    case proto::DT_FLOAT:
      return builder.getF32Type();
    case proto::DT_DOUBLE:
      return builder.getF64Type();
    case proto::DT_HALF:
      return builder.getF16Type();
    case proto::DT_BFLOAT16:
      return builder.getBF16Type();
    case proto::DT_BOOL:
      return builder.getI1Type();
    case proto::DT_INT8:
      return builder.getI8Type();
    case proto::DT_INT16:
      return builder.getI16Type();
    case proto::DT_INT32:
      return builder.getI32Type();
    case proto::DT_INT64:
      return builder.getI64Type();
    case proto::DT_INT4:
      return builder.getIntegerType(4, /*isSigned=*/true);
    case proto::DT_INT2:
      return builder.getIntegerType(2, /*isSigned=*/true);
    case proto::DT_UINT2:
      return builder.getIntegerType(2, /*isSigned=*/false);
    case proto::DT_UINT4:
      return builder.getIntegerType(4, /*isSigned=*/false);
    case proto::DT_UINT8:
      return builder.getIntegerType(8, /*isSigned=*/false);
    case proto::DT_UINT16:
      return builder.getIntegerType(16, /*isSigned=*/false);
    case proto::DT_UINT32:
      return builder.getIntegerType(32, /*isSigned=*/false);
    case proto::DT_UINT64:
      return builder.getIntegerType(64, /*isSigned=*/false);
    case proto::DT_COMPLEX64:
      return mlir::ComplexType::get(builder.getF32Type());
    case proto::DT_COMPLEX128:
      return mlir::ComplexType::get(builder.getF64Type());
    case proto::DT_FLOAT8_E5M2:
      return builder.getType<mlir::Float8E5M2Type>();
    case proto::DT_FLOAT8_E4M3FN:
      return builder.getType<mlir::Float8E4M3FNType>();
    case proto::DT_FLOAT8_E4M3FNUZ:
      return builder.getType<mlir::Float8E4M3FNUZType>();
    case proto::DT_FLOAT8_E4M3B11FNUZ:
      return builder.getType<mlir::Float8E4M3B11FNUZType>();
    case proto::DT_FLOAT8_E5M2FNUZ:
      return builder.getType<mlir::Float8E5M2FNUZType>();
    default:
      return {};
  }
}

// TensorFlow reads `si32` as `i32`, and `i4` as `si4`.
mlir::Type WithUsualSign(mlir::Type type) {
  const auto integer = llvm::dyn_cast<mlir::IntegerType>(type);
  if (!integer || integer.isUnsigned() || integer.getWidth() == 1) return type;
  return mlir::IntegerType::get(type.getContext(), integer.getWidth(),
                                integer.getWidth() < 8
                                    ? mlir::IntegerType::Signed
                                    : mlir::IntegerType::Signless);
}

bool HasUnknownFields(const proto::FullTypeDef& type) {
  return !type.unknown_fields().empty() ||
         llvm::any_of(type.args(), HasUnknownFields);
}

}  // namespace

mlir::Type LiftDataType(proto::DataType dtype, mlir::MLIRContext* context) {
  if (const mlir::Type builtin = BuiltinType(dtype, mlir::Builder(context)))
    return builtin;
  return tf_type::DType::get(context, dtype, {});
}

absl::StatusOr<proto::DataType> LowerDataType(mlir::Type type) {
  const auto tensor = llvm::dyn_cast<mlir::TensorType>(type);
  const mlir::Type element =
      WithUsualSign(tensor ? tensor.getElementType() : type);
  if (const auto dtype = llvm::dyn_cast<tf_type::DType>(element)) {
    return static_cast<proto::DataType>(dtype.getNumber());
  }
  for (int number = proto::DT_FLOAT; proto::DataType_IsValid(number);
       ++number) {
    const auto dtype = static_cast<proto::DataType>(number);
    if (BuiltinType(dtype, mlir::Builder(type.getContext())) == element)
      return dtype;
  }
  return Invalid("the type ", Describe(type), " is no TensorFlow DataType");
}

proto::DataType DataTypeOf(mlir::Type type) {
  return RemoveRef(LowerDataType(type).value_or(proto::DT_INVALID));
}

mlir::Type PlainElement(mlir::Type type) {
  const absl::StatusOr<proto::DataType> dtype = LowerDataType(type);
  if (!dtype.ok()) return {};
  return LiftDataType(RemoveRef(*dtype), type.getContext());
}

mlir::Type KnownElementType(mlir::Type type) {
  const auto tensor = llvm::dyn_cast<mlir::TensorType>(type);
  return tensor ? tensor.getElementType() : nullptr;
}

tf_type::ShapeAttr LiftShape(const proto::TensorShapeProto& shape,
                             mlir::MLIRContext* context) {
  llvm::SmallVector<int64_t> sizes;
  if (!shape.unknown_rank()) {
    for (const auto& dim : shape.dim()) sizes.push_back(dim.size());
  }
  return tf_type::ShapeAttr::get(context, sizes, shape.unknown_rank());
}

proto::TensorShapeProto LowerShape(tf_type::ShapeAttr shape) {
  proto::TensorShapeProto lowered;
  lowered.set_unknown_rank(shape.getUnranked());
  for (const int64_t size : shape.getSizes()) lowered.add_dim()->set_size(size);
  return lowered;
}

mlir::TensorType LiftTensorType(proto::DataType dtype,
                                const proto::TensorShapeProto& shape,
                                mlir::MLIRContext* context) {
  const mlir::Type element = LiftDataType(dtype, context);
  if (shape.unknown_rank()) return mlir::UnrankedTensorType::get(element);
  llvm::SmallVector<int64_t> sizes;
  for (const auto& dim : shape.dim()) {
    sizes.push_back(dim.size() < 0 ? mlir::ShapedType::kDynamic : dim.size());
  }
  return mlir::RankedTensorType::get(sizes, element);
}

proto::TensorShapeProto LowerShape(mlir::ShapedType type) {
  proto::TensorShapeProto lowered;
  lowered.set_unknown_rank(!type.hasRank());
  if (!type.hasRank()) return lowered;
  for (const int64_t size : type.getShape()) {
    lowered.add_dim()->set_size(mlir::ShapedType::isDynamic(size) ? -1 : size);
  }
  return lowered;
}

mlir::DictionaryAttr ShapeHint(const proto::TensorShapeProto& shape,
                               mlir::MLIRContext* context) {
  const auto says_more = [&](const proto::TensorShapeProto::Dim& dim) {
    return shape.unknown_rank() || !dim.name().empty() ||
           !dim.unknown_fields().empty();
  };
  if (shape.unknown_fields().empty() && llvm::none_of(shape.dim(), says_more))
    return {};
  return LiftMessage(shape, context);
}

absl::Status ApplyShapeHint(mlir::Attribute hint,
                            proto::TensorShapeProto& shape) {
  if (!hint) return absl::OkStatus();
  proto::TensorShapeProto hinted;
  RETURN_IF_ERROR(LowerMessage(hint, /*depth=*/0, hinted));
  if (hinted.unknown_rank() != shape.unknown_rank() ||
      (!shape.unknown_rank() && hinted.dim_size() != shape.dim_size())) {
    return absl::OkStatus();
  }
  for (int i = 0; i < shape.dim_size(); ++i) {
    hinted.mutable_dim(i)->set_size(shape.dim(i).size());
  }
  shape = std::move(hinted);
  return absl::OkStatus();
}

mlir::ArrayAttr LiftHandleData(const proto::OpDef::ArgDef& arg,
                               mlir::MLIRContext* context) {
  llvm::SmallVector<mlir::Type> types;
  for (const auto& held : arg.handle_data()) {
    types.push_back(LiftTensorType(held.dtype(), held.shape(), context));
  }
  return mlir::Builder(context).getTypeArrayAttr(types);
}

absl::Status LowerHandleData(mlir::Attribute types, proto::OpDef::ArgDef& arg) {
  const auto items = llvm::dyn_cast<mlir::ArrayAttr>(types);
  if (!items) return Expected("a list of tensor types", types);
  for (const mlir::Attribute item : items) {
    const auto type = llvm::dyn_cast<mlir::TypeAttr>(item);
    const auto tensor =
        type ? llvm::dyn_cast<mlir::ShapedType>(type.getValue()) : nullptr;
    if (!tensor) return Expected("a tensor type", item);
    ASSIGN_OR_RETURN(const proto::DataType dtype, LowerDataType(tensor));
    auto& held = *arg.add_handle_data();
    held.set_dtype(dtype);
    *held.mutable_shape() = LowerShape(tensor);
  }
  return absl::OkStatus();
}

tf_type::FullTypeAttr LiftFullType(const proto::FullTypeDef& type,
                                   mlir::MLIRContext* context) {
  mlir::Builder builder(context);
  llvm::SmallVector<tf_type::FullTypeAttr> args;
  for (const proto::FullTypeDef& arg : type.args())
    args.push_back(LiftFullType(arg, context));
  mlir::Attribute literal;
  if (type.has_s()) literal = builder.getStringAttr(type.s());
  if (type.has_i()) literal = builder.getI64IntegerAttr(type.i());
  return tf_type::FullTypeAttr::get(context, type.type_id(), args, literal);
}

absl::Status LowerFullType(tf_type::FullTypeAttr type, int depth,
                           proto::FullTypeDef& lowered) {
  if (depth > kMessageDepthLimit) return TooDeep();
  lowered.set_type_id(static_cast<proto::FullTypeId>(type.getId()));
  for (const tf_type::FullTypeAttr arg : type.getArgs()) {
    RETURN_IF_ERROR(LowerFullType(arg, depth + 1, *lowered.add_args()));
  }
  if (llvm::isa_and_present<mlir::StringAttr>(type.getLiteral())) {
    ASSIGN_OR_RETURN(*lowered.mutable_s(), LowerText(type.getLiteral()));
  } else if (type.getLiteral()) {
    ASSIGN_OR_RETURN(const int64_t literal,
                     LowerInteger<int64_t>(type.getLiteral()));
    lowered.set_i(literal);
  }
  return absl::OkStatus();
}

mlir::DictionaryAttr FullTypeHint(const proto::FullTypeDef& type,
                                  mlir::MLIRContext* context) {
  return HasUnknownFields(type) ? LiftMessage(type, context) : nullptr;
}

absl::Status LowerFullType(tf_type::FullTypeAttr type, mlir::Attribute hint,
                           int depth, proto::FullTypeDef& lowered) {
  if (hint) {
    RETURN_IF_ERROR(LowerMessage(hint, depth, lowered));
    if (LiftFullType(lowered, type.getContext()) == type)
      return absl::OkStatus();
    lowered.Clear();
  }
  return LowerFullType(type, depth, lowered);
}

}  // namespace graphlift
