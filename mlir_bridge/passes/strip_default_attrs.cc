#include <cstdint>
#include <iterator>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/graph/defaults.h"
#include "mlir_bridge/graph/generalize.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/passes.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_STRIPDEFAULTATTRS
#include "mlir_bridge/passes/passes.h.inc"

namespace {

// A consumer fills in its own default, which may be that of another release.
int64_t Strip(mlir::Operation* node, const OpInfo& op,
              llvm::ArrayRef<const OpInfo*> other_releases) {
  std::vector<llvm::StringRef> keys = AttrKeysOf(node);
  std::erase_if(keys, [&](llvm::StringRef key) {
    const auto disagrees = [&](const OpInfo* other) {
      return other != nullptr && other != &op && other->FindAttr(key) &&
             !IsAtDefault(node, *other, key);
    };
    return !IsAtDefault(node, op, key) ||
           llvm::any_of(other_releases, disagrees);
  });
  RemoveAttrs(node, keys);
  return std::ssize(keys);
}

class StripDefaultAttrs
    : public impl::StripDefaultAttrsBase<StripDefaultAttrs> {
  absl::Status Apply(GraphEdit& edit) override {
    const OpTable listed(
        {.listed = edit.meta_graph().meta_info_def().stripped_op_list()});
    int64_t removed = 0;
    for (const Body body : edit.bodies()) {
      const int64_t earlier = removed;
      for (mlir::Operation* node : body.Nodes()) {
        const OpInfo* op = edit.op(node);
        if (op == nullptr) {
          edit.report().CountUnchanged("skipped # node(s) of unknown ops");
        } else if (!op->is_function()) {
          removed += Strip(
              node, *op, {listed.Find(op->name()), FindBuiltinOp(op->name())});
        }
      }
      if (removed != earlier) GeneralizeIfNeeded(edit, body);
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
