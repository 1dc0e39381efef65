#include "converter/saved_model/from_tfg/tensors.h"

#include <utility>

#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/tensor/dtype.h"

namespace graphlift::saved_model {

absl::StatusOr<Source> Tensors::FindNode(const std::string& name) const {
  const Source source = names_.Find(name);
  if (source.node != nullptr) return source;
  return passes::NoSuchNode(nodes_.body().NodeIn(name), nodes_.body());
}

absl::StatusOr<mlir::Value> Tensors::Find(
    const passes::Endpoint& endpoint) const {
  ASSIGN_OR_RETURN(const Source source, FindNode(endpoint.tensor));
  const bool has_type = endpoint.dtype != proto::DT_INVALID;
  const mlir::ResultRange results = tfg::DataResults(source.node);
  if (source.name() == endpoint.tensor && (!has_type || results.empty()))
    return tfg::ControlResult(source.node);
  if (std::cmp_greater_equal(source.port, results.size())) {
    return AtNode(Invalid("it has no output ", source.port,
                          nodes_.graph().op(source.node)
                              ? ""
                              : "; define its op with the option `ops`"),
                  source.node);
  }
  mlir::Value value = results[source.port];
  if (!KnownElementType(value.getType()) && has_type) {
    value.setType(mlir::UnrankedTensorType::get(
        LiftDataType(RemoveRef(endpoint.dtype), value.getContext())));
  }
  return value;
}

absl::StatusOr<mlir::Value> Tensors::FindTensor(const std::string& name,
                                                proto::DataType dtype) const {
  const bool is_bare = nodes_.Find(name) != nullptr;
  ASSIGN_OR_RETURN(
      const mlir::Value value,
      Find({.tensor = is_bare ? name + ":0" : name, .dtype = dtype}));
  if (KnownElementType(value.getType())) return value;
  return Invalid("its type is not known; define its op with the option `ops`");
}

}  // namespace graphlift::saved_model
