#include "mlir_bridge/values/lift_value.h"

#include <algorithm>
#include <vector>

#include "mlir/IR/Builders.h"
#include "mlir_bridge/dialect/nodes.h"
#include "mlir_bridge/values/blobs.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"

namespace graphlift {

Lifted<> ValueLifter::Lift(const proto::AttrValue& value) {
  return LiftWith(value, {.blob_count = &blob_count_});
}

Lifted<mlir::DictionaryAttr> ValueLifter::Lift(const AttrMap& values,
                                               llvm::StringRef prefix) {
  return LiftWith(values, prefix, {.blob_count = &blob_count_});
}

absl::StatusOr<Lifted<>> ValueLifter::LiftSerialized(std::string_view bytes,
                                                     int depth,
                                                     const absl::Cord& owner) {
  WireField only;
  if (bytes.size() >= kLargeTensorBytes && WireReader(bytes).Next(only) &&
      only.Holds(proto::AttrValue::kTensorFieldNumber) &&
      only.bytes.size() == bytes.size()) {
    proto::TensorProto tensor;
    ASSIGN_OR_RETURN(const std::vector<std::string_view> contents,
                     SplitField({only.payload},
                                proto::TensorProto::kTensorContentFieldNumber,
                                depth + 1, tensor));
    return LiftTensor(
        tensor,
        contents.empty() ? absl::Cord() : SharePart(owner, contents.back()),
        {.blob_count = &blob_count_}, context_);
  }
  proto::AttrValue value;
  RETURN_IF_ERROR(MergeWire(bytes, depth, value));
  return Lift(value);
}

Lifted<> ValueLifter::LiftWith(const proto::AttrValue& value,
                               const LiftTensorOptions& options) {
  Lifted<> lifted = LiftKind(value, options);
  if (!value.unknown_fields().empty()) {
    mlir::NamedAttrList hints(lifted.hint);
    hints.append(hint::kValueRest, LiftUnknownFields(value, context_));
    lifted.hint = hints.getDictionary(context_);
  }
  return lifted;
}

Lifted<mlir::DictionaryAttr> ValueLifter::LiftWith(
    const AttrMap& values, llvm::StringRef prefix,
    const LiftTensorOptions& options) {
  // A map's order changes from run to run, and the names of blobs must not.
  std::vector<const AttrMap::value_type*> entries;
  for (const auto& entry : values) entries.push_back(&entry);
  std::ranges::sort(entries, {}, [](const auto* entry) -> const std::string& {
    return entry->first;
  });
  SparseDictionary attrs(context_);
  SparseDictionary hints(context_);
  for (const auto* entry : entries) {
    const std::string name = prefix.empty() ? tfg::MlirAttrName(entry->first)
                                            : prefix.str() + entry->first;
    const Lifted<> lifted = LiftWith(entry->second, options);
    attrs.Set(name, lifted.attr);
    hints.Set(name, lifted.hint);
  }
  return {attrs.Build(), hints.BuildUnlessEmpty()};
}

Lifted<> ValueLifter::LiftKind(const proto::AttrValue& value,
                               const LiftTensorOptions& options) {
  mlir::Builder builder(context_);
  switch (value.value_case()) {
    case proto::AttrValue::kS:
      return {builder.getStringAttr(value.s())};
    case proto::AttrValue::kI:
      return {builder.getI64IntegerAttr(value.i())};
    case proto::AttrValue::kF:
      return {LiftFloat(value.f(), context_)};
    case proto::AttrValue::kB:
      return {builder.getBoolAttr(value.b())};
    case proto::AttrValue::kType:
      return {mlir::TypeAttr::get(LiftDataType(value.type(), context_))};
    case proto::AttrValue::kShape:
      return LiftHintedShape(value.shape());
    case proto::AttrValue::kTensor:
      return LiftCopiedTensor(value.tensor(), options);
    case proto::AttrValue::kList:
      return LiftList(value.list(), options);
    case proto::AttrValue::kFunc:
      return LiftFunc(value.func());
    case proto::AttrValue::kPlaceholder:
      return {tf_type::PlaceholderAttr::get(context_, value.placeholder())};
    case proto::AttrValue::VALUE_NOT_SET:
      break;
  }
  return {builder.getUnitAttr()};
}

Lifted<> ValueLifter::LiftList(const proto::AttrValue::ListValue& list,
                               const LiftTensorOptions& options) {
  mlir::Builder builder(context_);
  llvm::SmallVector<mlir::Attribute> items;
  llvm::SmallVector<mlir::DictionaryAttr> item_hints;
  const auto add = [&](const Lifted<>& item) {
    items.push_back(item.attr);
    item_hints.push_back(item.hint);
  };
  for (const std::string& text : list.s()) add({builder.getStringAttr(text)});
  for (const int64_t number : list.i())
    add({builder.getI64IntegerAttr(number)});
  for (const float real : list.f()) add({LiftFloat(real, context_)});
  for (const bool flag : list.b()) add({builder.getBoolAttr(flag)});
  for (const int dtype : list.type()) {
    add({mlir::TypeAttr::get(
        LiftDataType(static_cast<proto::DataType>(dtype), context_))});
  }
  for (const auto& shape : list.shape()) add(LiftHintedShape(shape));
  for (const auto& tensor : list.tensor())
    add(LiftCopiedTensor(tensor, options));
  for (const auto& func : list.func()) add(LiftFunc(func));
  SparseDictionary hints(context_);
  hints.SetHints(hint::kItems, item_hints);
  if (!list.unknown_fields().empty())
    hints.Set(hint::kListRest, LiftUnknownFields(list, context_));
  return {builder.getArrayAttr(items), hints.BuildUnlessEmpty()};
}

Lifted<> ValueLifter::LiftFunc(const proto::NameAttrList& func) {
  // To bytecode and to other tools a func value is opaque text, in which a blob
  // would be lost. So its tensors stay dense.
  const Lifted<mlir::DictionaryAttr> attrs = LiftWith(func.attr(), "", {});
  SparseDictionary hints(context_);
  hints.Set(hint::kAttrs, attrs.hint);
  if (!func.unknown_fields().empty())
    hints.Set(hint::kFuncRest, LiftUnknownFields(func, context_));
  return {tf_type::FuncAttr::get(
              context_, mlir::FlatSymbolRefAttr::get(context_, func.name()),
              attrs.attr),
          hints.BuildUnlessEmpty()};
}

Lifted<> ValueLifter::LiftHintedShape(const proto::TensorShapeProto& shape) {
  return {LiftShape(shape, context_),
          SparseDictionary(context_)
              .Set(hint::kShape, ShapeHint(shape, context_))
              .BuildUnlessEmpty()};
}

Lifted<> ValueLifter::LiftCopiedTensor(const proto::TensorProto& tensor,
                                       const LiftTensorOptions& options) {
  return LiftTensor(tensor, MoveToCord(tensor.tensor_content()), options,
                    context_);
}

}  // namespace graphlift
