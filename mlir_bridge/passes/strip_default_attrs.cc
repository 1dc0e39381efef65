#include <cstdint>

#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/passes.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_STRIPDEFAULTATTRS
#include "mlir_bridge/passes/passes.h.inc"

namespace {

// A consumer fills in its own default, which may be that of another release.
int64_t Strip(mlir::Operation* node, const proto::OpDef& definition,
              llvm::ArrayRef<const proto::OpDef*> other_releases) {
  int64_t removed = 0;
  for (const proto::OpDef::AttrDef& attr : definition.attr()) {
    const auto disagrees = [&](const proto::OpDef* other) {
      if (other == nullptr || other == &definition) return false;
      const proto::OpDef::AttrDef* declared = FindAttrDef(*other, attr.name());
      return declared != nullptr && !IsAtDefault(node, *declared);
    };
    if (!IsAtDefault(node, attr) || llvm::any_of(other_releases, disagrees))
      continue;
    RemoveAttr(node, attr.name());
    ++removed;
  }
  return removed;
}

class StripDefaultAttrs
    : public impl::StripDefaultAttrsBase<StripDefaultAttrs> {
  absl::Status Apply(GraphEdit& edit) override {
    OpTable listed;
    listed.Add(edit.meta_graph().meta_info_def().stripped_op_list());
    int64_t removed = 0;
    for (const Body body : edit.bodies()) {
      for (mlir::Operation* node : body.Nodes()) {
        const proto::OpDef* definition = edit.DefinitionOf(node);
        if (definition == nullptr) {
          edit.report().CountUnchanged("skipped # node(s) of unknown ops");
        } else if (!edit.IsFunction(definition->name())) {
          removed += Strip(node, *definition,
                           {listed.FindAdded(definition->name()),
                            edit.ops().FindBuiltin(definition->name())});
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
