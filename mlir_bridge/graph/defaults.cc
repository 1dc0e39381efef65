#include "mlir_bridge/graph/defaults.h"

#include "mlir_bridge/dialect/nodes.h"
#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/values/lift_value.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/lower_value.h"
#include "proto/base/wire.h"

namespace graphlift {

Lifted<> DefaultOf(const OpInfo& op, std::string_view key,
                   mlir::MLIRContext* context) {
  const proto::AttrValue* value = op.FindDefault(key);
  return value != nullptr ? ValueLifter(context).Lift(*value) : Lifted<>{};
}

mlir::Attribute AttrOrDefault(const OpInfo& op, mlir::DictionaryAttr attrs,
                              std::string_view key) {
  const mlir::Attribute stated = attrs.get(key);
  return stated ? stated : DefaultOf(op, key, attrs.getContext()).attr;
}

bool IsAtDefault(mlir::Operation* node, const OpInfo& op,
                 std::string_view key) {
  const proto::AttrValue* value = op.FindDefault(key);
  const mlir::Attribute attr = value ? FindAttr(node, key) : nullptr;
  if (!attr) return false;
  const Hint hints = HintsOf(node)[hint::kAttrs][tfg::MlirAttrName(key)];
  proto::AttrValue lowered;
  return LowerValue(attr, hints, /*depth=*/0, lowered).ok() &&
         SerializeDeterministically(lowered) ==
             SerializeDeterministically(*value);
}

}  // namespace graphlift
