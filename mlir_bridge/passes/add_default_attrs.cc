#include <cstdint>

#include "mlir_bridge/lift_value.h"
#include "mlir_bridge/passes/passes.h"
#include "mlir_bridge/passes/support/attributes.h"
#include "mlir_bridge/passes/support/graph_pass.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_ADDDEFAULTATTRS
#include "mlir_bridge/passes/passes.h.inc"

namespace {

class AddDefaultAttrs : public impl::AddDefaultAttrsBase<AddDefaultAttrs> {
  absl::Status Apply(GraphEdit& edit) override {
    ValueLifter lifter(&getContext());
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
          SetAttr(node, attr.name(), lifter.Lift(attr.default_value()));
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
