// TensorProto to attribute.

#ifndef GRAPHLIFT_MLIR_BRIDGE_VALUES_LIFT_TENSOR_H_
#define GRAPHLIFT_MLIR_BRIDGE_VALUES_LIFT_TENSOR_H_

#include "absl/strings/cord.h"
#include "graphlift/proto/tensor.pb.h"
#include "mlir_bridge/values/hints.h"

namespace graphlift {

struct LiftTensorOptions {
  // Counts the blobs so far, to name the next. Null keeps large tensors dense.
  int* blob_count = nullptr;
};

// Takes `tensor_content` as the flat `content`, which a blob shares.
Lifted<> LiftTensor(const proto::TensorProto& tensor, const absl::Cord& content,
                    const LiftTensorOptions& options,
                    mlir::MLIRContext* context);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_VALUES_LIFT_TENSOR_H_
