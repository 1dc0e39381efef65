#include <cstdint>

#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/graph/defaults.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/passes.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_STRIPDEFAULTATTRS
#include "mlir_bridge/passes/passes.h.inc"

namespace {

// A consumer fills in its own default, which may be that of another release.
int64_t Strip(mlir::Operation* node, const OpInfo& op,
              llvm::ArrayRef<const OpInfo*> other_releases) {
  int64_t removed = 0;
  for (const proto::OpDef::AttrDef& attr : op.definition().attr()) {
    const auto disagrees = [&](const OpInfo* other) {
      return other != nullptr && other != &op && other->FindAttr(attr.name()) &&
             !IsAtDefault(node, *other, attr.name());
    };
    if (!IsAtDefault(node, op, attr.name()) ||
        llvm::any_of(other_releases, disagrees)) {
      continue;
    }
    RemoveAttr(node, attr.name());
    ++removed;
  }
  return removed;
}

class StripDefaultAttrs
    : public impl::StripDefaultAttrsBase<StripDefaultAttrs> {
  absl::Status Apply(GraphEdit& edit) override {
    const OpTable listed(
        {.listed = edit.meta_graph().meta_info_def().stripped_op_list()});
    int64_t removed = 0;
    for (const Body body : edit.bodies()) {
      for (mlir::Operation* node : body.Nodes()) {
        const OpInfo* op = edit.op(node);
        if (op == nullptr) {
          edit.report().CountUnchanged("skipped # node(s) of unknown ops");
        } else if (!op->is_function()) {
          removed += Strip(
              node, *op, {listed.Find(op->name()), FindBuiltinOp(op->name())});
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
