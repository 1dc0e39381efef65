#include "converter/inspect/node_facts.h"

#include <algorithm>
#include <iterator>
#include <limits>
#include <string>

#include "llvm/Support/CheckedArithmetic.h"
#include "proto/checkpoint/value_tracer.h"
#include "proto/ops/conventions.h"
#include "proto/tensor/dtype.h"

namespace graphlift::inspect {
namespace {

constexpr int64_t kMostBytes = std::numeric_limits<int64_t>::max();

proto::DataType FirstOutputType(const proto::NodeDef& node,
                                const OpTable& ops) {
  const OpInfo* op = ops.Find(node.op());
  if (op == nullptr || op->definition().output_arg().empty()) {
    return proto::DT_INVALID;
  }
  const proto::OpDef::ArgDef& output = op->definition().output_arg(0);
  if (!output.type_list_attr().empty()) {
    const auto& types = AttrOf(node, output.type_list_attr()).list();
    return types.type().empty() ? proto::DT_INVALID : types.type(0);
  }
  if (output.type_attr().empty()) return output.type();
  if (AttrOf(node, output.type_attr()).has_type()) {
    return AttrOf(node, output.type_attr()).type();
  }
  const proto::AttrValue* usual = op->FindDefault(output.type_attr());
  return usual ? usual->type() : proto::DT_INVALID;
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

int64_t MultiplyBytes(int64_t count, int64_t each) {
  return llvm::checkedMul(count, each).value_or(kMostBytes);
}

// The last string of a short list stands for all that follow it.
int64_t StringBytes(const proto::TensorProto& tensor, int64_t elements) {
  const auto& listed = tensor.string_val();
  int64_t bytes = std::ssize(tensor.tensor_content());
  for (const std::string& element : listed) bytes += std::ssize(element);
  if (listed.empty() || elements <= listed.size()) return bytes;
  return AddBytes(bytes, MultiplyBytes(elements - listed.size(),
                                       std::ssize(*listed.rbegin())));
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
  if (graph.versions().producer() > kLastProducerWithoutScalars) return;
  for (proto::NodeDef& node : *graph.mutable_node()) {
    const proto::AttrValue& shape = AttrOf(node, "shape");
    if (node.op() == "Placeholder" && shape.has_shape() &&
        shape.shape().dim().empty()) {
      node.mutable_attr()->at("shape").mutable_shape()->set_unknown_rank(true);
    }
  }
}

const proto::TensorProto* ConstantValue(const proto::NodeDef& node) {
  if (node.op() != "Const" && node.op() != "HostConst") return nullptr;
  const proto::AttrValue& value = AttrOf(node, "value");
  return value.has_tensor() ? &value.tensor() : nullptr;
}

TensorType TypeOf(const proto::NodeDef& node, const OpTable& ops) {
  if (const proto::TensorProto* value = ConstantValue(node)) {
    return {value->dtype(), &value->tensor_shape()};
  }
  TensorType type = {FirstOutputType(node, ops)};
  const auto& inferred = AttrOf(node, kOutputShapesKey).list().shape();
  if (!inferred.empty()) type.shape = &inferred[0];
  if (IsVariable(node.op())) type = {AttrOf(node, "dtype").type()};
  if (node.op() == "_Arg" || node.op() == "_Retval") {
    type.dtype = AttrOf(node, "T").type();
  }
  const proto::AttrValue& declared = AttrOf(node, "shape");
  if ((IsVariable(node.op()) || IsPlaceholder(node.op())) &&
      declared.has_shape() &&
      (type.shape == nullptr || !declared.shape().unknown_rank())) {
    type.shape = &declared.shape();
  }
  return type;
}

bool IsWeight(const proto::NodeDef& node) {
  return ConstantValue(node) != nullptr || IsVariable(node.op());
}

std::optional<int64_t> WeightBytes(const proto::NodeDef& node,
                                   const OpTable& ops) {
  const TensorType type = TypeOf(node, ops);
  const NumericType* numeric = FindNumericType(type.dtype);
  const std::optional<int64_t> elements =
      type.shape != nullptr ? CountElements(*type.shape) : std::nullopt;
  if (elements && numeric != nullptr) {
    return MultiplyBytes(*elements, numeric->bytes);
  }
  const proto::TensorProto* value = ConstantValue(node);
  if (value == nullptr) return std::nullopt;
  if (type.dtype == proto::DT_STRING) {
    return StringBytes(*value, elements.value_or(0));
  }
  return static_cast<int64_t>(value->ByteSizeLong());
}

int64_t AddBytes(int64_t left, int64_t right) {
  return llvm::checkedAdd(left, right).value_or(kMostBytes);
}

std::vector<std::string_view> FunctionsNamedBy(const proto::NodeDef& node) {
  std::vector<std::string_view> names;
  for (const auto& [key, value] : node.attr()) AddFunctions(value, names);
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

}  // namespace graphlift::inspect
