// Attribute to TensorProto.

#ifndef GRAPHLIFT_MLIR_BRIDGE_VALUES_LOWER_TENSOR_H_
#define GRAPHLIFT_MLIR_BRIDGE_VALUES_LOWER_TENSOR_H_

#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "graphlift/proto/tensor.pb.h"
#include "mlir_bridge/values/hints.h"

namespace graphlift {

// Fills `tensor`, which stands at `depth` in its file, except for
// `tensor_content`: that is returned, and shares the bytes of a blob.
absl::StatusOr<absl::Cord> LowerTensor(mlir::Attribute attr, Hint hints,
                                       int depth, proto::TensorProto& tensor);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_VALUES_LOWER_TENSOR_H_
