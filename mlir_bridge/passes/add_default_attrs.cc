#include <cstdint>

#include "llvm/ADT/StringMap.h"
#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/passes.h"
#include "mlir_bridge/values/lift_value.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_ADDDEFAULTATTRS
#include "mlir_bridge/passes/passes.h.inc"

namespace {

// An op as a MetaGraph's writer knew it.
struct ListedOp {
  proto::OpDef* definition;
  llvm::StringMap<const proto::OpDef::AttrDef*> attrs;
};

llvm::StringMap<ListedOp> ListedOps(proto::MetaGraphDef& meta) {
  llvm::StringMap<ListedOp> listed;
  if (!meta.meta_info_def().has_stripped_op_list()) return listed;
  for (proto::OpDef& op : *meta.mutable_meta_info_def()
                               ->mutable_stripped_op_list()
                               ->mutable_op()) {
    const auto [entry, is_new] = listed.try_emplace(op.name(), &op);
    for (const proto::OpDef::AttrDef& attr : op.attr()) {
      if (is_new) entry->second.attrs.try_emplace(attr.name(), &attr);
    }
  }
  return listed;
}

// A node without the attribute means the default that its writer knew. If that
// had no such attribute, `listed` gains it: an older consumer reads there that
// it may drop the attribute again.
const proto::AttrValue& AdoptDefault(const proto::OpDef::AttrDef& attr,
                                     ListedOp& listed) {
  const proto::OpDef::AttrDef*& own = listed.attrs[attr.name()];
  if (own == nullptr) own = &(*listed.definition->add_attr() = attr);
  return (own->has_default_value() ? *own : attr).default_value();
}

class AddDefaultAttrs : public impl::AddDefaultAttrsBase<AddDefaultAttrs> {
  absl::Status Apply(GraphEdit& edit) override {
    ValueLifter lifter(&getContext());
    llvm::StringMap<ListedOp> listed = ListedOps(edit.meta_graph());
    int64_t added = 0;
    for (const Body body : edit.bodies()) {
      for (mlir::Operation* node : body.Nodes()) {
        const OpInfo* op = edit.op(node);
        if (op == nullptr) {
          edit.report().CountUnchanged("skipped # node(s) of unknown ops");
          continue;
        }
        const auto known = listed.find(op->name());
        for (const proto::OpDef::AttrDef& attr : op->definition().attr()) {
          if (!attr.has_default_value() || FindAttr(node, attr.name()))
            continue;
          SetAttr(node, attr.name(),
                  lifter.Lift(known == listed.end()
                                  ? attr.default_value()
                                  : AdoptDefault(attr, known->second)));
          ++added;
        }
      }
    }
    edit.report().Count("added # attribute(s)", added);
    if (added != 0 && edit.meta_graph().has_meta_info_def())
      edit.meta_graph().mutable_meta_info_def()->clear_stripped_default_attrs();
    return absl::OkStatus();
  }
};

}  // namespace
}  // namespace graphlift::passes
