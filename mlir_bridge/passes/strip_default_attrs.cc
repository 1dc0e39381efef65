#include <cstdint>

#include "mlir_bridge/passes/passes.h"
#include "mlir_bridge/passes/support/attributes.h"
#include "mlir_bridge/passes/support/graph_pass.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_STRIPDEFAULTATTRS
#include "mlir_bridge/passes/passes.h.inc"

namespace {

int64_t Strip(mlir::Operation* node, const proto::OpDef& definition,
              const proto::OpDef* builtin) {
  int64_t removed = 0;
  for (const proto::OpDef::AttrDef& attr : definition.attr()) {
    if (!IsAtDefault(node, attr)) continue;
    // A consumer fills in its own default, not that of the model's producer.
    const proto::OpDef::AttrDef* current =
        builtin == nullptr ? nullptr : FindAttrDef(*builtin, attr.name());
    if (current != nullptr && current != &attr && !IsAtDefault(node, *current))
      continue;
    RemoveAttr(node, attr.name());
    ++removed;
  }
  return removed;
}

class StripDefaultAttrs
    : public impl::StripDefaultAttrsBase<StripDefaultAttrs> {
  absl::Status Apply(GraphEdit& edit) override {
    int64_t removed = 0;
    for (const Body body : edit.bodies()) {
      for (mlir::Operation* node : body.Nodes()) {
        const proto::OpDef* definition = edit.DefinitionOf(node);
        if (definition == nullptr) {
          edit.report().CountUnchanged("skipped # node(s) of unknown ops");
        } else if (!edit.IsFunction(definition->name())) {
          removed += Strip(node, *definition,
                           edit.ops().FindBuiltin(definition->name()));
        }
      }
    }
    edit.report().Count("removed # attribute(s)", removed);
    if (removed != 0 && edit.meta_graph().has_meta_info_def()) {
      edit.meta_graph().mutable_meta_info_def()->set_stripped_default_attrs(
          true);
    }
    return absl::OkStatus();
  }
};

}  // namespace
}  // namespace graphlift::passes
