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

// The definitions that a MetaGraph was written with.
llvm::StringMap<proto::OpDef*> ListedOps(proto::MetaGraphDef& meta) {
  llvm::StringMap<proto::OpDef*> listed;
  if (!meta.meta_info_def().has_stripped_op_list()) return listed;
  for (proto::OpDef& op :
       *meta.mutable_meta_info_def()->mutable_stripped_op_list()->mutable_op())
    listed.try_emplace(op.name(), &op);
  return listed;
}

// A node without the attribute means the default that its writer knew. If that
// had no such attribute, `listed` gains it: an older consumer reads there that
// it may drop the attribute again.
const proto::AttrValue& AdoptDefault(const proto::OpDef::AttrDef& attr,
                                     proto::OpDef* listed) {
  if (listed == nullptr) return attr.default_value();
  const proto::OpDef::AttrDef* own = FindAttrDef(*listed, attr.name());
  if (own == nullptr) *listed->add_attr() = attr;
  return own != nullptr && own->has_default_value() ? own->default_value()
                                                    : attr.default_value();
}

class AddDefaultAttrs : public impl::AddDefaultAttrsBase<AddDefaultAttrs> {
  absl::Status Apply(GraphEdit& edit) override {
    ValueLifter lifter(&getContext());
    const llvm::StringMap<proto::OpDef*> listed = ListedOps(edit.meta_graph());
    int64_t added = 0;
    for (const Body body : edit.bodies()) {
      for (mlir::Operation* node : body.Nodes()) {
        const proto::OpDef* definition = edit.DefinitionOf(node);
        if (definition == nullptr) {
          edit.report().CountUnchanged("skipped # node(s) of unknown ops");
          continue;
        }
        for (const proto::OpDef::AttrDef& attr : definition->attr()) {
          if (!attr.has_default_value() || FindAttr(node, attr.name()))
            continue;
          SetAttr(node, attr.name(),
                  lifter.Lift(
                      AdoptDefault(attr, listed.lookup(definition->name()))));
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
