// The tensor types of the dialects, which have references and subtypes.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_TYPES_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_TYPES_H_

#include "llvm/ADT/ArrayRef.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Location.h"

namespace graphlift::executor {

// These take a tensor type or an element type.
bool IsRef(mlir::Type type);
bool IsResource(mlir::Type type);
mlir::Type RefElement(mlir::Type type);
// The tensor types that a resource or a variant is said to hold.
llvm::ArrayRef<mlir::Type> Subtypes(mlir::Type type);

// A `#tf_type.shape` as a type, and back. What is no shape is unranked.
mlir::TensorType WithShape(mlir::Type element, mlir::Attribute shape);
mlir::Attribute ShapeOf(mlir::Type tensor);

// Just the place of a location, for messages.
mlir::Location PlaceOnly(mlir::Location location);

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_TYPES_H_
