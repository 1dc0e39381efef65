// The one way to read a tensor attribute, whichever form it has.

#ifndef GRAPHLIFT_MLIR_BRIDGE_VALUES_TENSOR_ACCESS_H_
#define GRAPHLIFT_MLIR_BRIDGE_VALUES_TENSOR_ACCESS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "graphlift/proto/tensor.pb.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "proto/tensor/tensor_values.h"

namespace graphlift {

// Whether `attr` is dense, a resource or a `tensor_proto`.
bool IsTensorAttr(mlir::Attribute attr);

// Shares a blob's bytes, and never expands a splat. Fails for a blob that is
// missing or of the wrong size, and for elements that are neither numbers nor
// strings.
absl::StatusOr<TensorValues> ReadTensor(mlir::Attribute attr);

// The sizes of a tensor that `ReadTensor` takes.
absl::StatusOr<std::vector<int64_t>> ReadTensorShape(mlir::Attribute tensor);

// Whether TensorFlow reads `dense` tensors of this type. It keeps all others,
// the quantized and the narrow ones included, as `tensor_proto`.
bool HasDenseForm(proto::DataType dtype);

// Starts a string that stands for another kind of value.
inline constexpr llvm::StringLiteral kMangledType = "tfdtype$";
inline constexpr llvm::StringLiteral kMangledShape = "tfshape$";
inline constexpr llvm::StringLiteral kMangledTensor = "tftensor$";

// The value of a `#tf_type<tensor_proto>`: its prefix and a text proto.
std::string MangleTensor(const proto::TensorProto& tensor);
absl::StatusOr<proto::TensorProto> DemangleTensor(std::string_view mangled);
// The same for a shape, which older text of the `tf` dialect has.
absl::StatusOr<proto::TensorShapeProto> DemangleShape(std::string_view mangled);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_VALUES_TENSOR_ACCESS_H_
