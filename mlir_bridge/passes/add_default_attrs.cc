#include <cstdint>
#include <iterator>
#include <vector>

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/graph/growth.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/passes.h"
#include "mlir_bridge/values/lift_value.h"
#include "proto/base/status.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_ADDDEFAULTATTRS
#include "mlir_bridge/passes/passes.h.inc"

namespace {

// An op as a MetaGraph's writer knew it.
struct ListedOp {
  proto::OpDef* definition;
  llvm::StringSet<> attrs;
};

llvm::StringMap<ListedOp> ListedOps(proto::MetaGraphDef& meta) {
  llvm::StringMap<ListedOp> listed;
  if (!meta.meta_info_def().has_stripped_op_list()) return listed;
  for (proto::OpDef& op : *meta.mutable_meta_info_def()
                               ->mutable_stripped_op_list()
                               ->mutable_op()) {
    const auto [entry, is_new] = listed.try_emplace(op.name(), &op);
    for (const proto::OpDef::AttrDef& attr : op.attr()) {
      if (is_new) entry->second.attrs.insert(attr.name());
    }
  }
  return listed;
}

// An older consumer reads in the list that it may drop the attribute again.
void List(const proto::OpDef::AttrDef& attr, ListedOp& listed) {
  if (listed.attrs.insert(attr.name()).second)
    *listed.definition->add_attr() = attr;
}

class AddDefaultAttrs : public impl::AddDefaultAttrsBase<AddDefaultAttrs> {
  absl::Status Apply(GraphEdit& edit) override {
    ValueLifter lifter(&getContext());
    llvm::StringMap<ListedOp> listed = ListedOps(edit.meta_graph());
    // A definition that the user gives does not know what the writer did.
    const OpTable written(
        {.listed = edit.meta_graph().meta_info_def().stripped_op_list()});
    Growth growth;
    int64_t added = 0;
    for (const Body body : edit.bodies()) {
      for (mlir::Operation* node : body.Nodes()) {
        const OpInfo* op = edit.op(node);
        if (op == nullptr) {
          edit.report().CountUnchanged("skipped # node(s) of unknown ops");
          continue;
        }
        const auto known = listed.find(op->name());
        std::vector<KeyedValue> values;
        int64_t items = 0;
        for (const int position : op->defaulted_attrs()) {
          const proto::OpDef::AttrDef& attr = op->definition().attr(position);
          if (FindAttr(node, attr.name()) || op->FindAttr(attr.name()) != &attr)
            continue;
          const proto::AttrValue* own = nullptr;
          if (known != listed.end()) {
            own = written.Find(op->name())->FindDefault(attr.name());
            List(attr, known->second);
          }
          values.emplace_back(
              attr.name(),
              lifter.Lift(own != nullptr ? *own : attr.default_value()));
          items += CountItems(values.back().second.attr);
        }
        RETURN_IF_ERROR(AtNode(growth.Add(items, "defaults"), node));
        SetAttrs(node, values);
        added += std::ssize(values);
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
