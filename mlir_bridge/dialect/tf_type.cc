#include "mlir_bridge/dialect/tf_type.h"

#include "llvm/ADT/TypeSwitch.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"

// Generated definitions, which need the headers above.
#include "mlir_bridge/dialect/tf_type_dialect.cc.inc"
#define GET_TYPEDEF_CLASSES
#include "mlir_bridge/dialect/tf_type_types.cc.inc"
#define GET_ATTRDEF_CLASSES
#include "mlir_bridge/dialect/tf_type_attrs.cc.inc"

namespace graphlift::tf_type {

void TfTypeDialect::initialize() {
  addTypes<ControlType, DType, OpaqueTensorType>();
  addAttributes<FullTypeAttr, FuncAttr, GpuDeviceMetadataAttr, PlaceholderAttr,
                ShapeAttr, TensorProtoAttr, VersionAttr>();
}

}  // namespace graphlift::tf_type
