#include "converter/import/op_lookup.h"

#include <algorithm>
#include <tuple>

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

void RemoveDescriptions(proto::OpDef& op) {
  op.clear_summary();
  op.clear_description();
  for (auto& arg : *op.mutable_input_arg()) arg.clear_description();
  for (auto& arg : *op.mutable_output_arg()) arg.clear_description();
  for (auto& attr : *op.mutable_attr()) attr.clear_description();
}

}  // namespace

OpLookup::OpLookup(const proto::OpList& given, const proto::OpList& model_ops,
                   mlir::MLIRContext* context)
    : context_(context) {
  table_.Add(given);
  // A MetaGraph lists every op that it uses, and the IR need not carry them
  // all.
  for (const proto::OpDef& op : model_ops.op()) {
    const proto::OpDef* builtin = table_.FindBuiltin(op.name());
    if (builtin == nullptr || !HaveSameOutputs(op, *builtin)) table_.Add(op);
  }
}

void OpLookup::AddFunction(const proto::OpDef& signature) {
  found_.emplace(
      signature.name(),
      Op{mlir::OperationName(tfg::MlirOpName(signature.name()), context_),
         &signature});
}

OpLookup::Op OpLookup::Find(std::string_view op) {
  if (const auto found = found_.find(op); found != found_.end())
    return found->second;
  if (table_.FindAdded(op) != nullptr) carried_.insert(op);
  const Op found = {mlir::OperationName(tfg::MlirOpName(op), context_),
                    table_.Find(op)};
  found_.emplace(op, found);
  return found;
}

mlir::DictionaryAttr OpLookup::LiftCarriedOps() const {
  proto::OpList list;
  for (const std::string_view op : carried_) {
    RemoveDescriptions(*list.add_op() = *table_.FindAdded(op));
  }
  return LiftUnlessEmpty(list, context_);
}

}  // namespace graphlift
