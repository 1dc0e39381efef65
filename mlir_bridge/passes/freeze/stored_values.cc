#include "mlir_bridge/passes/freeze/stored_values.h"

#include "mlir_bridge/values/lift_tensor.h"
#include "mlir_bridge/values/lifted_checkpoint.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/checkpoint/checkpoint_files.h"

namespace graphlift::passes {

absl::StatusOr<GraphVariables> FindVariables(const GraphEdit& edit) {
  const auto& find = edit.environment().find_variables;
  if (!find) return Invalid("this program gives its passes no variables");
  return find(edit.module());
}

mlir::ModuleOp OutermostModule(const GraphEdit& edit) {
  mlir::ModuleOp module = edit.module();
  while (const auto parent = module->getParentOfType<mlir::ModuleOp>())
    module = parent;
  return module;
}

absl::StatusOr<Checkpoint> StoredValues::checkpoint() {
  if (!checkpoint_) checkpoint_ = Open();
  return *checkpoint_;
}

absl::StatusOr<Checkpoint> StoredValues::Open() const {
  if (!path_.empty()) {
    ASSIGN_OR_RETURN(const std::string prefix, FindCheckpoint(path_));
    return Checkpoint::Open(prefix);
  }
  const mlir::ModuleOp outermost = OutermostModule(edit_);
  ASSIGN_OR_RETURN(const auto lifted, LowerCheckpoint(outermost));
  if (lifted) return *lifted;
  const std::optional<std::string> prefix = CheckpointPrefixOf(
      {.path = FileOf(outermost), .folder = edit_.environment().folder});
  if (prefix && CheckpointExists(*prefix)) return Checkpoint::Open(*prefix);
  return Invalid("its value is in a checkpoint, and ",
                 prefix ? "there is no " + Quoted(IndexPath(*prefix))
                        : "the model has none",
                 "; name one with the option `checkpoint`");
}

absl::StatusOr<mlir::TypedAttr> StoredValues::Read(
    const VariableNode& variable) {
  const absl::StatusOr<Checkpoint> source = checkpoint();
  RETURN_IF_ERROR(Within(source.status(), "variable", variable.name));
  ASSIGN_OR_RETURN(CheckpointTensor tensor, ReadVariable(*source, variable));
  absl::StatusOr<mlir::TypedAttr> value = Lift(std::move(tensor));
  RETURN_IF_ERROR(Within(value.status(), "variable", variable.name));
  return value;
}

absl::StatusOr<mlir::TypedAttr> StoredValues::Read(
    const RestoreSource& source) {
  ASSIGN_OR_RETURN(const Checkpoint stored, checkpoint());
  ASSIGN_OR_RETURN(CheckpointTensor tensor,
                   stored.Read(source.key, source.slice));
  return Lift(std::move(tensor));
}

absl::StatusOr<mlir::TypedAttr> StoredValues::Lift(CheckpointTensor stored) {
  if (stored.values.dtype == proto::DT_VARIANT)
    return Invalid("it holds variants, which no constant can");
  proto::TensorProto tensor;
  tensor.set_dtype(stored.values.dtype);
  *tensor.mutable_tensor_shape() = std::move(stored.shape);
  // A value in the IR may be a short list, which must not be spelled out.
  const int64_t listed = stored.values.CountStored();
  const TensorEncoding encoding = listed < stored.values.count
                                      ? TensorEncoding{.listed = listed}
                                      : DefaultEncoding(stored.values);
  ASSIGN_OR_RETURN(const absl::Cord content,
                   EncodeTensor(std::move(stored.values), encoding, tensor));
  return llvm::cast<mlir::TypedAttr>(
      LiftTensor(tensor, content, {.blob_count = &blob_count_}, edit_.context())
          .attr);
}

NodeSpec ConstSpec(mlir::TypedAttr value) {
  const mlir::Type element = PlainElement(value.getType());
  NodeSpec spec = {.op = "Const",
                   .results = {mlir::UnrankedTensorType::get(element)}};
  spec.attrs.set("dtype", mlir::TypeAttr::get(element));
  spec.attrs.set("value", value);
  return spec;
}

}  // namespace graphlift::passes
