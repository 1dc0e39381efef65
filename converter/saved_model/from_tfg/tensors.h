// Finds what a MetaGraph names in a main graph whose results are spelled out.

#ifndef GRAPHLIFT_CONVERTER_SAVED_MODEL_FROM_TFG_TENSORS_H_
#define GRAPHLIFT_CONVERTER_SAVED_MODEL_FROM_TFG_TENSORS_H_

#include <string>

#include "absl/status/statusor.h"
#include "mlir_bridge/passes/freeze/endpoints.h"
#include "mlir_bridge/passes/prune/liveness.h"

namespace graphlift::saved_model {

class Tensors {
 public:
  explicit Tensors(const BodyEdit& nodes) : nodes_(nodes), names_(nodes) {}

  absl::StatusOr<Source> FindNode(const std::string& name) const;
  // An output that is an op gives its control token. The signature tells the
  // type that an unknown op does not.
  absl::StatusOr<mlir::Value> Find(const passes::Endpoint& endpoint) const;
  // The same for what must be a tensor.
  absl::StatusOr<mlir::Value> FindTensor(const std::string& name,
                                         proto::DataType dtype) const;

 private:
  const BodyEdit& nodes_;
  passes::Liveness names_;
};

}  // namespace graphlift::saved_model

#endif  // GRAPHLIFT_CONVERTER_SAVED_MODEL_FROM_TFG_TENSORS_H_
