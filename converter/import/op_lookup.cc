#include "converter/import/op_lookup.h"

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include "mlir_bridge/dialect/nodes.h"
#include "mlir_bridge/values/message_attr.h"

namespace graphlift {
namespace {

bool HaveSameOutputs(const proto::OpDef& a, const proto::OpDef& b) {
  const auto key = [](const proto::OpDef::ArgDef& arg) {
    return std::tuple<std::string_view, int, std::string_view, std::string_view,
                      std::string_view>(arg.name(), arg.type(), arg.type_attr(),
                                        arg.number_attr(),
                                        arg.type_list_attr());
  };
  return std::ranges::equal(a.output_arg(), b.output_arg(), {}, key, key);
}

int64_t LayoutCost(const OpInfo& op) {
  constexpr size_t kBytesPerResult = 64;
  int64_t cost = op.definition().output_arg_size();
  for (const int position : op.defaulted_attrs()) {
    const proto::OpDef::AttrDef& attr = op.definition().attr(position);
    if (!op.ShapesSignature(attr.name())) continue;
    cost += attr.default_value().list().type_size() +
            static_cast<int64_t>(attr.default_value().ByteSizeLong() /
                                 kBytesPerResult);
  }
  return cost;
}

void RemoveDescriptions(proto::OpDef& op) {
  op.clear_summary();
  op.clear_description();
  for (auto& arg : *op.mutable_input_arg()) arg.clear_description();
  for (auto& arg : *op.mutable_output_arg()) arg.clear_description();
  for (auto& attr : *op.mutable_attr()) attr.clear_description();
}

// A MetaGraph lists every op that it uses, and the IR need not carry them all.
OpSources WithoutBuiltinOps(OpSources sources) {
  auto& listed = *sources.listed.mutable_op();
  const auto is_builtin = [](const proto::OpDef& op) {
    const OpInfo* builtin = FindBuiltinOp(op.name());
    return builtin != nullptr && HaveSameOutputs(op, builtin->definition());
  };
  listed.erase(std::remove_if(listed.begin(), listed.end(), is_builtin),
               listed.end());
  return sources;
}

}  // namespace

OpLookup::OpLookup(OpSources sources, mlir::MLIRContext* context)
    : context_(context), table_(WithoutBuiltinOps(std::move(sources))) {}

OpLookup::Op OpLookup::Find(std::string_view op) {
  if (const auto found = found_.find(op); found != found_.end())
    return found->second;
  Op found = {mlir::OperationName(tfg::MlirOpName(op), context_),
              table_.Find(op)};
  if (found.info != nullptr) found.layout_cost = LayoutCost(*found.info);
  if (found.info != nullptr && !found.info->is_function() &&
      found.info->origin() != OpOrigin::kBuiltin) {
    carried_.insert(op);
  }
  found_.emplace(op, found);
  return found;
}

const ArgLayout* OpLookup::LayoutOf(const OpInfo& op,
                                    mlir::DictionaryAttr attrs) {
  std::optional<ArgLayout> layout = ArgLayout::OfOutputs(op, attrs);
  if (!layout) return nullptr;
  const mlir::Attribute type =
      layout->args().empty() ? nullptr : layout->args().front().types;
  std::forward_list<ArgLayout>& known =
      layouts_[{&op, type.getAsOpaquePointer()}];
  if (known.empty() || known.front() != *layout)
    known.push_front(*std::move(layout));
  return &known.front();
}

mlir::DictionaryAttr OpLookup::LiftCarriedOps() const {
  proto::OpList list;
  for (const std::string_view op : carried_) {
    RemoveDescriptions(*list.add_op() = table_.Find(op)->definition());
  }
  return LiftUnlessEmpty(list, context_);
}

}  // namespace graphlift
