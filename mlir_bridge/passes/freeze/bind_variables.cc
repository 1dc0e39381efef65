// The pass `bind-variables`.

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "mlir_bridge/graph/initializers.h"
#include "mlir_bridge/graph/resource_names.h"
#include "mlir_bridge/graph/specialize.h"
#include "mlir_bridge/passes/freeze/handles.h"
#include "mlir_bridge/passes/freeze/start_up.h"
#include "mlir_bridge/passes/freeze/stored_values.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/passes.h"
#include "mlir_bridge/passes/prune/prune_model.h"
#include "mlir_bridge/passes/prune/unused_functions.h"
#include "mlir_bridge/values/lifted_checkpoint.h"
#include "mlir_bridge/values/module_layout.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_BINDVARIABLES
#include "mlir_bridge/passes/passes.h.inc"

namespace {

// Drops what saves, restores or lists variables.
void DropSaver(GraphEdit& edit) {
  edit.meta_graph().clear_saver_def();
  edit.DropObjectGraph();
  for (const CollectionItem& item : edit.collection_items()) {
    if (std::holds_alternative<proto::VariableDef>(item.value) ||
        std::holds_alternative<proto::SaverDef>(item.value)) {
      edit.DropCollection(std::string(item.collection));
    }
  }
}

// With its container. Empty if no other node can reach the variable.
std::string SharedName(mlir::Operation* variable) {
  const mlir::StringAttr name = SharedNameOf(variable);
  if (!name) return "";
  const auto stated = variable->getAttrOfType<mlir::StringAttr>("container");
  const std::string container = stated ? stated.str() : "";
  return absl::StrCat(container.size(), ":", container, name.str());
}

// Binding replaces these nodes, and no edge may be left without its source.
absl::Status CheckOutputsInUse(Body body) {
  if (body.is_generic()) return absl::OkStatus();
  for (mlir::Operation* node : body.Nodes()) {
    const bool gives_nothing = IsOp(node, {"DisableCopyOnRead"});
    if (!gives_nothing && !IsVariable(node) &&
        !IsOp(node, {"Assign", "AssignVariableOp", "IsVariableInitialized",
                     "VarIsInitializedOp"})) {
      continue;
    }
    for (mlir::OpOperand* use : UsesOf(node)) {
      const int64_t port = SourceOf(use->get()).port;
      if (port >= (gives_nothing ? 0 : 1))
        return AtNode(Invalid("it has no output ", port), node);
    }
  }
  return absl::OkStatus();
}

class Binder {
 public:
  Binder(GraphEdit& edit, const std::string& checkpoint)
      : edit_(edit), graph_(*edit.main()), stored_(edit, checkpoint) {}

  absl::Status Run(const std::vector<std::string>& outputs) {
    ASSIGN_OR_RETURN(traced_, FindVariables(edit_));
    for (const VariableNode& variable : traced_.variables)
      by_name_[variable.name] = &variable;
    for (mlir::Operation* node : graph_.Nodes()) {
      if (IsVariable(node))
        by_shared_name_.try_emplace(SharedName(node),
                                    by_name_.lookup(tfg::NodeName(node)));
    }
    by_shared_name_.erase("");
    if (!graph_.block().getOps<tfg::GetResultOp>().empty())
      RETURN_IF_ERROR(SpellOutResults(edit_, graph_));
    for (const Body body : edit_.bodies())
      RETURN_IF_ERROR(CheckOutputsInUse(body));

    ASSIGN_OR_RETURN(initialized_,
                     PrepareStartUp(edit_, outputs, traced_, stored_));
    DropSaver(edit_);
    RETURN_IF_ERROR(PruneModel(
        edit_, {.outputs = outputs, .warns_of_initializers = false}));

    // Functions come first, so that their copies have no variables either.
    HandleRewriter rewriter(edit_);
    for (const Body body : edit_.bodies()) {
      if (body.function()) RETURN_IF_ERROR(Bind(body, rewriter));
    }
    RETURN_IF_ERROR(Bind(graph_, rewriter));
    DropUnusedFunctions(edit_, [](Body) {});
    return unread_;
  }

 private:
  absl::Status Bind(Body body, HandleRewriter& rewriter) {
    Handles handles;
    for (mlir::Operation* node : body.Nodes()) {
      const llvm::StringRef name = tfg::NodeName(node);
      if (!body.function() && initialized_.bound.contains(name)) {
        const mlir::Value value = node->getResult(0);
        handles[value] = {name, llvm::cast<mlir::TensorType>(value.getType()),
                          initialized_.bound.at(name)};
      }
      if (!IsVariable(node)) continue;
      const VariableNode* variable =
          body.function() ? by_shared_name_.lookup(SharedName(node))
                          : by_name_.lookup(tfg::NodeName(node));
      if (variable == nullptr || body.is_generic()) {
        return AtNode(Invalid("no checkpoint can give this variable its value"),
                      node);
      }
      if (initialized_.left.contains(variable->first_node)) continue;
      const bool is_ref = !IsOp(node, {"VarHandleOp"});
      const mlir::TypedAttr value = ValueOf(*variable);
      const NodeSpec constant = ConstSpec(value);
      node = Retarget(node, constant.op, constant.attrs, constant.results);
      handles[node->getResult(0)] = {
          name, llvm::cast<mlir::TensorType>(value.getType()), is_ref};
      edit_.report().Count("bound # variable(s)");
    }
    if (handles.empty()) return absl::OkStatus();
    return rewriter.Rewrite(body, std::move(handles));
  }

  // A value that cannot be read fails last: that the variable is written would
  // be the first thing to mend.
  mlir::TypedAttr ValueOf(const VariableNode& variable) {
    mlir::TypedAttr& value = values_[variable.first_node];
    if (value) return value;
    if (unread_.ok()) {
      const absl::StatusOr<mlir::TypedAttr> read = stored_.Read(variable);
      if (read.ok()) return value = *read;
      unread_ = read.status();
    }
    const auto type =
        LiftTensorType(variable.dtype, variable.shape, edit_.context());
    return value = tf_type::TensorProtoAttr::get(
               edit_.context(), llvm::cast<mlir::ShapedType>(type), "");
  }

  GraphEdit& edit_;
  Body graph_;
  StoredValues stored_;
  GraphVariables traced_;
  llvm::StringMap<const VariableNode*> by_name_;
  llvm::StringMap<const VariableNode*> by_shared_name_;
  InitializedVariables initialized_;
  llvm::DenseMap<int, mlir::TypedAttr> values_;  // By `first_node`.
  absl::Status unread_;
};

class BindVariables : public impl::BindVariablesBase<BindVariables> {
 public:
  using Base::Base;

 private:
  absl::Status Apply(GraphEdit& edit) override {
    std::vector<std::string> needed = *outputs;
    if (needed.empty()) needed = SignatureOutputs(edit.meta_graph());
    if (needed.empty())
      return Invalid("name the outputs, as in bind-variables{outputs=a,b}");
    if (!edit.main()) return NoSuchNode(needed.front(), {});
    RETURN_IF_ERROR(Binder(edit, checkpoint).Run(needed));
    // All MetaGraphs share the values.
    const mlir::ModuleOp model = OutermostModule(edit);
    if (edit.module() == GraphModules(model).back()) MarkFrozen(model);
    return absl::OkStatus();
  }
};

}  // namespace
}  // namespace graphlift::passes
