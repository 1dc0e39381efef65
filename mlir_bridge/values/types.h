// DataTypes, shapes and full types, lifted and lowered.

#ifndef GRAPHLIFT_MLIR_BRIDGE_VALUES_TYPES_H_
#define GRAPHLIFT_MLIR_BRIDGE_VALUES_TYPES_H_

#include "absl/status/statusor.h"
#include "graphlift/proto/graph.pb.h"
#include "mlir_bridge/dialect/tf_type.h"

namespace graphlift {

// The element type for any DataType, known or not.
mlir::Type LiftDataType(proto::DataType dtype, mlir::MLIRContext* context);
// Takes an element type, or a tensor type for its elements.
absl::StatusOr<proto::DataType> LowerDataType(mlir::Type type);

// These take a tensor type or an element type.
//
// Without `_REF`, and DT_INVALID for what is no DataType.
proto::DataType DataTypeOf(mlir::Type type);
// The element type without `_REF` and subtypes. Null if it is no DataType.
mlir::Type PlainElement(mlir::Type type);

// The element type of a tensor, and null for an opaque value.
mlir::Type KnownElementType(mlir::Type type);

// These two keep sizes and rank only. `ShapeHint` keeps what else there is.
tf_type::ShapeAttr LiftShape(const proto::TensorShapeProto& shape,
                             mlir::MLIRContext* context);
proto::TensorShapeProto LowerShape(tf_type::ShapeAttr shape);

// These two lose the difference between negative sizes as well.
mlir::TensorType LiftTensorType(proto::DataType dtype,
                                const proto::TensorShapeProto& shape,
                                mlir::MLIRContext* context);
proto::TensorShapeProto LowerShape(mlir::ShapedType type);

// Null, unless the shape has names, unknown fields or sizes despite no rank.
mlir::DictionaryAttr ShapeHint(const proto::TensorShapeProto& shape,
                               mlir::MLIRContext* context);
// Adds to a lowered shape what its hint holds, if the rank is still the same.
absl::Status ApplyShapeHint(mlir::Attribute hint,
                            proto::TensorShapeProto& shape);

// The `handle_data` of a function's argument, as a list of tensor types.
mlir::ArrayAttr LiftHandleData(const proto::OpDef::ArgDef& arg,
                               mlir::MLIRContext* context);
absl::Status LowerHandleData(mlir::Attribute types, proto::OpDef::ArgDef& arg);

// These two drop unknown fields. `depth` is that of the message in its file.
tf_type::FullTypeAttr LiftFullType(const proto::FullTypeDef& type,
                                   mlir::MLIRContext* context);
absl::Status LowerFullType(tf_type::FullTypeAttr type, int depth,
                           proto::FullTypeDef& lowered);

// Null, unless the full type has unknown fields.
mlir::DictionaryAttr FullTypeHint(const proto::FullTypeDef& type,
                                  mlir::MLIRContext* context);
// Lowers with what `hint` holds, if the type is still the same.
absl::Status LowerFullType(tf_type::FullTypeAttr type, mlir::Attribute hint,
                           int depth, proto::FullTypeDef& lowered);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_VALUES_TYPES_H_
