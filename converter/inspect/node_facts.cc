#include "converter/inspect/node_facts.h"

#include <algorithm>

#include "llvm/Support/CheckedArithmetic.h"
#include "proto/dtype.h"

namespace graphlift::inspect {
namespace {

// An absent attribute has no value.
const proto::AttrValue& Attr(const proto::NodeDef& node,
                             std::string_view name) {
  const auto found = node.attr().find(name);
  return found != node.attr().end() ? found->second
                                    : proto::AttrValue::default_instance();
}

proto::DataType FirstOutputType(const proto::NodeDef& node,
                                const OpTable& ops) {
  const proto::OpDef* definition = ops.Find(node.op());
  if (definition == nullptr || definition->output_arg().empty()) {
    return proto::DT_INVALID;
  }
  const proto::OpDef::ArgDef& output = definition->output_arg(0);
  if (!output.type_list_attr().empty()) {
    const auto& types = Attr(node, output.type_list_attr()).list();
    return types.type().empty() ? proto::DT_INVALID : types.type(0);
  }
  if (output.type_attr().empty()) return output.type();
  if (Attr(node, output.type_attr()).has_type()) {
    return Attr(node, output.type_attr()).type();
  }
  const auto* declared = FindAttrDef(*definition, output.type_attr());
  return declared ? declared->default_value().type() : proto::DT_INVALID;
}

void AddFunctions(const proto::AttrValue& value,
                  std::vector<std::string_view>& names) {
  const auto add = [&](const proto::NameAttrList& function) {
    if (!function.name().empty()) names.push_back(function.name());
    for (const auto& [key, inner] : function.attr()) AddFunctions(inner, names);
  };
  if (value.has_func()) add(value.func());
  std::ranges::for_each(value.list().func(), add);
}

}  // namespace

bool IsPlaceholder(std::string_view op) {
  return op == "Placeholder" || op == "PlaceholderV2" ||
         op == "PlaceholderWithDefault" || op == "_Arg";
}

bool IsVariable(std::string_view op) {
  return op == "VarHandleOp" || op == "VariableV2" || op == "Variable";
}

void UpdateLegacyShapes(proto::GraphDef& graph) {
  constexpr int kLastLegacyProducer = 21;
  if (graph.versions().producer() > kLastLegacyProducer) return;
  for (proto::NodeDef& node : *graph.mutable_node()) {
    const proto::AttrValue& shape = Attr(node, "shape");
    if (node.op() == "Placeholder" && shape.has_shape() &&
        shape.shape().dim().empty()) {
      node.mutable_attr()->at("shape").mutable_shape()->set_unknown_rank(true);
    }
  }
}

const proto::TensorProto* ConstantValue(const proto::NodeDef& node) {
  if (node.op() != "Const" && node.op() != "HostConst") return nullptr;
  const proto::AttrValue& value = Attr(node, "value");
  return value.has_tensor() ? &value.tensor() : nullptr;
}

TensorType TypeOf(const proto::NodeDef& node, const OpTable& ops) {
  if (const proto::TensorProto* value = ConstantValue(node)) {
    return {value->dtype(), &value->tensor_shape()};
  }
  TensorType type = {FirstOutputType(node, ops)};
  const auto& inferred = Attr(node, "_output_shapes").list().shape();
  if (!inferred.empty()) type.shape = &inferred[0];
  if (IsVariable(node.op())) type = {Attr(node, "dtype").type()};
  if (node.op() == "_Arg" || node.op() == "_Retval") {
    type.dtype = Attr(node, "T").type();
  }
  const proto::AttrValue& declared = Attr(node, "shape");
  if ((IsVariable(node.op()) || IsPlaceholder(node.op())) &&
      declared.has_shape() &&
      (type.shape == nullptr || !declared.shape().unknown_rank())) {
    type.shape = &declared.shape();
  }
  return type;
}

std::optional<int64_t> BytesOf(const TensorType& type) {
  const NumericType* numeric = FindNumericType(type.dtype);
  if (numeric == nullptr || type.shape == nullptr) return std::nullopt;
  const std::optional<int64_t> elements = CountElements(*type.shape);
  if (!elements) return std::nullopt;
  return llvm::checkedMul<int64_t>(*elements, numeric->bytes);
}

std::vector<std::string_view> FunctionsNamedBy(const proto::NodeDef& node) {
  std::vector<std::string_view> names;
  for (const auto& [key, value] : node.attr()) AddFunctions(value, names);
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

}  // namespace graphlift::inspect
