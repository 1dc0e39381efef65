// TensorProto to attribute.

#ifndef GRAPHLIFT_MLIR_BRIDGE_VALUES_LIFT_TENSOR_H_
#define GRAPHLIFT_MLIR_BRIDGE_VALUES_LIFT_TENSOR_H_

#include "absl/strings/cord.h"
#include "graphlift/proto/tensor.pb.h"
#include "mlir/IR/BuiltinTypeInterfaces.h"
#include "mlir_bridge/values/hints.h"
#include "proto/tensor/tensor_values.h"

namespace graphlift {

// TensorFlow's own limit. `dense` nests one bracket for each dimension.
inline constexpr int kLargestDenseRank = 254;

struct LiftTensorOptions {
  // Counts the blobs so far, to name the next. Null keeps large tensors dense.
  int* blob_count = nullptr;
};

// Takes `tensor_content` as the flat `content`, which a blob shares.
Lifted<> LiftTensor(const proto::TensorProto& tensor, const absl::Cord& content,
                    const LiftTensorOptions& options,
                    mlir::MLIRContext* context);

// `values` must store all elements or one, and their type must be a string or
// one that MLIR has.
mlir::Attribute LiftDense(const TensorValues& values, mlir::ShapedType type);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_VALUES_LIFT_TENSOR_H_
