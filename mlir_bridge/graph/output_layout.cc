#include "mlir_bridge/graph/output_layout.h"

#include <string>

#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/values/lift_value.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/types.h"
#include "proto/ops/op_table.h"
#include "proto/ops/tensor_name.h"
#include "proto/tensor/dtype.h"

namespace graphlift {

std::optional<OutputLayout> OutputLayout::Resolve(
    const proto::OpDef& definition, mlir::DictionaryAttr attrs) {
  OutputLayout layout(definition, attrs);
  for (const proto::OpDef::ArgDef& output : definition.output_arg()) {
    const std::string& types_name = output.type_attr().empty()
                                        ? output.type_list_attr()
                                        : output.type_attr();
    const mlir::Attribute types =
        types_name.empty() ? nullptr : layout.Attr(types_name);
    int64_t count = 1;
    if (!output.number_attr().empty()) {
      count =
          LowerInteger<int32_t>(layout.Attr(output.number_attr())).value_or(-1);
    } else if (!output.type_list_attr().empty()) {
      const auto list = llvm::dyn_cast_if_present<mlir::ArrayAttr>(types);
      // The length of a list with anything but types is no count of outputs.
      count = list && llvm::all_of(list, llvm::IsaPred<mlir::TypeAttr>)
                  ? static_cast<int64_t>(list.size())
                  : -1;
    }
    if (count < 0) return std::nullopt;
    layout.outputs_.push_back({&output, layout.size_, count, types});
    layout.size_ += count;
  }
  return layout;
}

const OutputLayout::Output& OutputLayout::OutputAt(int64_t result) const {
  return *llvm::partition_point(outputs_, [&](const Output& output) {
    return output.first + output.count <= result;
  });
}

mlir::Type OutputLayout::ElementType(int64_t result) const {
  const Output& output = OutputAt(result);
  const proto::OpDef::ArgDef& arg = *output.definition;
  mlir::Attribute attr;
  if (!arg.type_attr().empty()) {
    attr = output.types;
  } else if (!arg.type_list_attr().empty()) {
    attr = Hint(output.types).Item(result - output.first).attr();
  } else {
    return LiftDataType(RemoveRef(arg.type()), attrs_.getContext());
  }
  const auto type = llvm::dyn_cast_if_present<mlir::TypeAttr>(attr);
  if (!type || !mlir::TensorType::isValidElementType(type.getValue()))
    return {};
  const auto dtype = llvm::dyn_cast<tf_type::DType>(type.getValue());
  if (!dtype) return type.getValue();
  return LiftDataType(
      RemoveRef(static_cast<proto::DataType>(dtype.getNumber())),
      attrs_.getContext());
}

std::optional<int64_t> OutputLayout::FindResult(std::string_view port) const {
  const FunctionPort parts =
      port.empty() ? FunctionPort{.index = 0} : SplitFunctionPort(port);
  if (parts.output.empty()) {
    return parts.index && *parts.index < size_ ? parts.index : std::nullopt;
  }
  for (const Output& output : outputs_) {
    if (output.definition->name() != parts.output) continue;
    // Without an index the port means all of the output's tensors.
    if (parts.index ? *parts.index >= output.count : output.count != 1) break;
    return output.first + parts.index.value_or(0);
  }
  return std::nullopt;
}

mlir::Attribute OutputLayout::Attr(std::string_view name) const {
  if (const mlir::Attribute attr = attrs_.get(name)) return attr;
  const proto::OpDef::AttrDef* declared = FindAttrDef(*definition_, name);
  if (declared == nullptr || !declared->has_default_value()) return {};
  return ValueLifter(attrs_.getContext()).Lift(declared->default_value()).attr;
}

}  // namespace graphlift
