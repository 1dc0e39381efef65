#include "mlir_bridge/graph/arg_layout.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/graph/defaults.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/types.h"
#include "proto/ops/tensor_name.h"
#include "proto/tensor/dtype.h"

namespace graphlift {

std::optional<ArgLayout> ArgLayout::OfInputs(const OpInfo& op,
                                             mlir::DictionaryAttr attrs) {
  return Resolve(op, op.definition().input_arg(), attrs);
}

std::optional<ArgLayout> ArgLayout::OfOutputs(const OpInfo& op,
                                              mlir::DictionaryAttr attrs) {
  return Resolve(op, op.definition().output_arg(), attrs);
}

std::optional<ArgLayout> ArgLayout::Resolve(const OpInfo& op,
                                            const ArgDefs& args,
                                            mlir::DictionaryAttr attrs) {
  ArgLayout layout(op, attrs.getContext());
  // Many arguments may share one long list. Null if it has anything but types,
  // since its length is then no count of tensors.
  llvm::SmallDenseMap<llvm::StringRef, mlir::ArrayAttr> type_lists;
  const auto type_list = [&](llvm::StringRef name) {
    const auto [entry, is_new] = type_lists.try_emplace(name);
    if (!is_new) return entry->second;
    const auto list = llvm::dyn_cast_if_present<mlir::ArrayAttr>(
        AttrOrDefault(op, attrs, name));
    if (list && llvm::all_of(list, llvm::IsaPred<mlir::TypeAttr>))
      entry->second = list;
    return entry->second;
  };
  for (const proto::OpDef::ArgDef& arg : args) {
    mlir::Attribute types;
    if (!arg.type_attr().empty()) {
      types = AttrOrDefault(op, attrs, arg.type_attr());
    } else if (!arg.type_list_attr().empty()) {
      types = type_list(arg.type_list_attr());
    }
    int64_t count = 1;
    if (!arg.number_attr().empty()) {
      count = LowerInteger<int32_t>(AttrOrDefault(op, attrs, arg.number_attr()))
                  .value_or(-1);
    } else if (!arg.type_list_attr().empty()) {
      const auto list = llvm::dyn_cast_if_present<mlir::ArrayAttr>(types);
      count = list ? static_cast<int64_t>(list.size()) : -1;
    }
    if (IsList(arg) && !layout.stated_size_ && !attrs.contains(CounterOf(arg)))
      layout.stated_size_ = layout.size_;
    if (count < 0) return std::nullopt;
    layout.args_.push_back({&arg, layout.size_, count, types});
    layout.size_ += count;
  }
  return layout;
}

const ArgLayout::Arg& ArgLayout::ArgAt(int64_t tensor) const {
  return *llvm::partition_point(
      args_, [&](const Arg& arg) { return arg.first + arg.count <= tensor; });
}

mlir::Type ArgLayout::ElementType(int64_t tensor) const {
  if (tensor >= size_) return {};
  const Arg& arg = ArgAt(tensor);
  mlir::Attribute attr;
  if (!arg.definition->type_attr().empty()) {
    attr = arg.types;
  } else if (!arg.definition->type_list_attr().empty()) {
    attr = Hint(arg.types).Item(tensor - arg.first).attr();
  } else {
    return LiftDataType(RemoveRef(arg.definition->type()), context_);
  }
  const auto type = llvm::dyn_cast_if_present<mlir::TypeAttr>(attr);
  if (!type || !mlir::TensorType::isValidElementType(type.getValue()))
    return {};
  const auto dtype = llvm::dyn_cast<tf_type::DType>(type.getValue());
  if (!dtype) return type.getValue();
  return LiftDataType(
      RemoveRef(static_cast<proto::DataType>(dtype.getNumber())), context_);
}

mlir::Type ArgLayout::ValueType(int64_t tensor) const {
  if (const mlir::Type element = ElementType(tensor))
    return mlir::UnrankedTensorType::get(element);
  return tf_type::OpaqueTensorType::get(context_);
}

bool ArgLayout::IsRef(int64_t tensor) const {
  return tensor < size_ && ArgAt(tensor).definition->is_ref();
}

const ArgLayout::Arg* ArgLayout::FindOutput(std::string_view name) const {
  const std::optional<int> position = op_->FindOutput(name);
  return position ? &args_[*position] : nullptr;
}

std::optional<int64_t> ArgLayout::FindResult(std::string_view port) const {
  const FunctionPort parts =
      port.empty() ? FunctionPort{.index = 0} : SplitFunctionPort(port);
  if (parts.output.empty()) {
    return parts.index && *parts.index < size_ ? parts.index : std::nullopt;
  }
  const Arg* output = FindOutput(parts.output);
  // Without an index the port means all of the output's tensors.
  if (output == nullptr ||
      (parts.index ? *parts.index >= output->count : output->count != 1)) {
    return std::nullopt;
  }
  return output->first + parts.index.value_or(0);
}

}  // namespace graphlift
