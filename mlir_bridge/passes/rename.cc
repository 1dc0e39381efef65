#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/graph/body_edit.h"
#include "mlir_bridge/graph/resource_names.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/passes.h"
#include "proto/base/nearest_names.h"
#include "proto/base/status.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_RENAME
#include "mlir_bridge/passes/passes.h.inc"

namespace {

// A Saver that is built from the collections keys each variable by its name.
void WarnOfCheckpoints(Body graph, llvm::StringRef name, GraphEdit& edit) {
  for (const CollectionItem& item : edit.collection_items()) {
    const auto* variable = std::get_if<proto::VariableDef>(&item.value);
    if (variable == nullptr || variable->has_save_slice_info_def() ||
        graph.NodeIn(variable->variable_name()) != name) {
      continue;
    }
    return edit.report().Warn(absl::StrCat(
        "checkpoints still call the variable ", Quoted(name), "; ",
        edit.meta_graph().has_saver_def()
            ? "the model's saver reads them, but a new Saver would not"
            : "a Saver will not find it under its new name"));
  }
}

absl::Status RenameNode(mlir::Operation* node, llvm::StringRef to,
                        GraphEdit& edit) {
  const Body body = BodyOf(node);
  const llvm::StringRef from = tfg::NodeName(node);
  if (from == to) return absl::OkStatus();
  BodyEdit nodes(body, edit);
  if (nodes.names().Contains(to))
    return Invalid("the name ", Quoted(to), " is taken");
  absl::Status refusal;
  edit.VisitReferences(body, [&](std::string& name, const Holder& holder) {
    if (holder.grip != Grip::kOpaque || body.NodeIn(name) != from) return;
    refusal.Update(Invalid(holder.description,
                           " holds its name in a form that graphlift cannot "
                           "edit; take that collection out of the MLIR first"));
  });
  RETURN_IF_ERROR(refusal);
  if (const std::optional<llvm::StringRef> key = PinResourceName(node))
    edit.report().Note("kept the old name as " + Quoted(*key));
  if (!body.function()) WarnOfCheckpoints(body, from, edit);
  edit.report().Count(
      body.function() ? llvm::StringLiteral("renamed a node in # function(s)")
                      : "renamed # node(s)");
  nodes.Rename(node, to);
  nodes.Commit();
  return absl::OkStatus();
}

class Rename : public impl::RenameBase<Rename> {
 public:
  using Base::Base;

 private:
  absl::Status Check(const Graphs& graphs) override {
    if (from.empty() || to.empty())
      return Invalid("give both names, as in rename{from=a to=b}");
    if (!IsValidNodeName(to)) {
      return Invalid("TensorFlow does not accept ", Quoted(to),
                     " as a node's name: it must start with a letter, a digit "
                     "or '.', and go on with those or with any of _-/>");
    }
    std::vector<Body> bodies = AllBodies(graphs);
    if (!function.empty()) {
      NearestNames nearest(function);
      for (const Body body : bodies) {
        if (body.function()) nearest.Consider(body.function_name());
      }
      std::erase_if(bodies, [&](Body body) { return !IsInScope(body); });
      if (bodies.empty()) {
        return Invalid("there is no function ", Quoted(function),
                       nearest.Suggestion());
      }
    }
    if (llvm::any_of(bodies, [&](Body body) { return Find(body); }))
      return absl::OkStatus();
    const absl::Status missing = NoSuchNode(from, bodies);
    return function.empty() ? missing : Within(missing, "function", function);
  }

  absl::Status Apply(GraphEdit& edit) override {
    std::vector<Body> bodies = edit.bodies();
    if (const std::optional<Body> graph = edit.main(); graph && Find(*graph))
      bodies = {*graph};
    for (const Body body : bodies) {
      if (mlir::Operation* node = Find(body))
        RETURN_IF_ERROR(AtNode(RenameNode(node, to, edit), node));
    }
    return absl::OkStatus();
  }

  bool IsInScope(Body body) const {
    return function.empty() || body.function_name() == function;
  }

  mlir::Operation* Find(Body body) const {
    if (!IsInScope(body)) return nullptr;
    for (mlir::Operation* node : body.Nodes()) {
      if (tfg::NodeName(node) == from) return node;
    }
    return nullptr;
  }
};

}  // namespace
}  // namespace graphlift::passes
