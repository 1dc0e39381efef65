// AttrValue to attribute.

#ifndef GRAPHLIFT_MLIR_BRIDGE_VALUES_LIFT_VALUE_H_
#define GRAPHLIFT_MLIR_BRIDGE_VALUES_LIFT_VALUE_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "graphlift/proto/graph.pb.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/lift_tensor.h"

namespace graphlift {

using AttrMap = google::protobuf::Map<std::string, proto::AttrValue>;

// Every AttrValue has an attribute, so lifting a message cannot fail.
class ValueLifter {
 public:
  explicit ValueLifter(mlir::MLIRContext* context) : context_(context) {}

  mlir::MLIRContext* context() const { return context_; }

  Lifted<> Lift(const proto::AttrValue& value);

  // Names each attribute `prefix` and its key. The hint is keyed likewise.
  Lifted<mlir::DictionaryAttr> Lift(const AttrMap& values,
                                    llvm::StringRef prefix = "");

  // Lifts a serialized AttrValue that stands at `depth` in its file. `bytes`
  // lie within the flat `owner`, which a large tensor shares instead of
  // copying.
  absl::StatusOr<Lifted<>> LiftSerialized(std::string_view bytes, int depth,
                                          const absl::Cord& owner);

 private:
  Lifted<> LiftWith(const proto::AttrValue& value,
                    const LiftTensorOptions& options);
  Lifted<mlir::DictionaryAttr> LiftWith(const AttrMap& values,
                                        llvm::StringRef prefix,
                                        const LiftTensorOptions& options);
  Lifted<> LiftList(const proto::AttrValue::ListValue& list,
                    const LiftTensorOptions& options);
  Lifted<> LiftFunc(const proto::NameAttrList& func);
  Lifted<> LiftHintedShape(const proto::TensorShapeProto& shape);
  Lifted<> LiftCopiedTensor(const proto::TensorProto& tensor,
                            const LiftTensorOptions& options);
  Lifted<> LiftKind(const proto::AttrValue& value,
                    const LiftTensorOptions& options);

  mlir::MLIRContext* context_;
  int blob_count_ = 0;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_VALUES_LIFT_VALUE_H_
