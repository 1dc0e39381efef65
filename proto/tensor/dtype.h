// What each DataType's elements look like.

#ifndef GRAPHLIFT_PROTO_TENSOR_DTYPE_H_
#define GRAPHLIFT_PROTO_TENSOR_DTYPE_H_

#include <cstdint>
#include <optional>
#include <string>

#include "graphlift/proto/tensor.pb.h"

namespace graphlift {

// DT_X_REF is DT_X plus this.
inline constexpr int kRefOffset = 100;

enum class ElementKind { kBool, kSigned, kUnsigned, kFloat, kComplex };

// A DataType whose elements have a fixed size.
struct NumericType {
  ElementKind kind;
  // Of one element in `tensor_content`, where a sub-byte element takes a byte.
  int bytes;
  // The TensorProto field that lists elements when `tensor_content` does not.
  int list_field;
};

// Null for strings, resources, variants, `_REF` types and unknown values.
const NumericType* FindNumericType(proto::DataType dtype);

bool IsRefType(proto::DataType dtype);
proto::DataType RemoveRef(proto::DataType dtype);

// "DT_FLOAT", or the number of an unknown value.
std::string DataTypeName(proto::DataType dtype);

// Empty if the rank or a dimension is unknown, or the sizes overflow.
std::optional<int64_t> CountElements(const proto::TensorShapeProto& shape);

// "[2,?,3]", "[]" for a scalar, and "[*]" for an unknown rank.
std::string ShapeText(const proto::TensorShapeProto& shape);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_TENSOR_DTYPE_H_
