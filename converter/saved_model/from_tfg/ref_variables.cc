#include "converter/saved_model/from_tfg/ref_variables.h"

#include <optional>
#include <string>
#include <vector>

#include "converter/executor/types.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSwitch.h"
#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/graph/create_node.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"

namespace graphlift::saved_model {
namespace {

// The op that does to a resource what the node's does to a reference, or null.
const OpInfo* ResourceForm(mlir::Operation* node) {
  const llvm::StringRef op = node->getName().stripDialect();
  return FindBuiltinOp(llvm::StringSwitch<std::string>(op)
                           .Case("Assign", "AssignVariableOp")
                           .Case("AssignAdd", "AssignAddVariableOp")
                           .Case("AssignSub", "AssignSubVariableOp")
                           .Case("IsVariableInitialized", "VarIsInitializedOp")
                           .Default(("Resource" + op).str()));
}

bool PassesReferenceOn(mlir::Operation* node) {
  return IsOp(node, {"RefIdentity", "RefSwitch", "RefEnter"});
}

mlir::Type HeldBy(mlir::Value handle) {
  return executor::Subtypes(handle.getType()).front();
}

class Replacer {
 public:
  Replacer(const Graph& graph, tfg::FuncOp function, executor::Losses& losses)
      : graph_(graph), losses_(losses), builder_(graph.context()) {
    for (mlir::Operation* node : Body(function).Nodes()) {
      const OpInfo* op = graph.op(node);
      has_writes_ |= op != nullptr && op->takes_ref() &&
                     !PassesReferenceOn(node) &&
                     !IsOp(node, {"IsVariableInitialized"});
    }
  }

  absl::Status Run(mlir::ValueRange arguments) {
    handles_.insert(arguments.begin(), arguments.end());
    for (size_t i = 0; i < handles_.size(); ++i) Follow(handles_[i]);
    std::vector<mlir::Operation*> changed;
    for (mlir::Operation* user : users_) {
      RETURN_IF_ERROR(Within(Check(user), "node", tfg::NodeName(user)));
      if (AddReads(user)) changed.push_back(user);
    }
    for (mlir::Operation* node : changed) {
      Forwards(node) ? ChangeForwarder(node) : ChangeWriter(node);
    }
    return absl::OkStatus();
  }

 private:
  // The plain ops share the variable's memory, so what reads them later sees a
  // write that came in between.
  bool Forwards(mlir::Operation* node) const {
    return PassesReferenceOn(node) ||
           (has_writes_ && IsOp(node, {"Identity", "Switch", "Enter"}));
  }

  std::optional<ArgLayout> InputsOf(mlir::Operation* user) const {
    return tfg::IsNode(user) ? graph_.inputs(user) : std::nullopt;
  }

  // Finds the results that are the same variable, and makes them handles.
  void Follow(mlir::Value handle) {
    for (mlir::OpOperand& use : handle.getUses()) {
      mlir::Operation* user = use.getOwner();
      users_.insert(user);
      if (use.getOperandNumber() != 0 || !tfg::IsNode(user)) continue;
      const OpInfo* op = graph_.op(user);
      if (!Forwards(user) && !(op && op->takes_ref() && op->gives_ref()))
        continue;
      for (mlir::Value result : tfg::DataResults(user)) {
        result.setType(handle.getType());
        handles_.insert(result);
      }
    }
  }

  absl::Status Check(mlir::Operation* user) {
    if (!tfg::IsNode(user) || Forwards(user)) return absl::OkStatus();
    const std::string op = tfg::TensorFlowOpName(user->getName());
    if (graph_.op(user) == nullptr)
      losses_.Note("any write to a variable by an unknown op", op);
    const std::optional<ArgLayout> inputs = InputsOf(user);
    bool takes_variable = false;
    bool takes_other = false;
    for (const auto [i, input] : llvm::enumerate(tfg::DataOperands(user))) {
      if (inputs && inputs->IsRef(static_cast<int64_t>(i)))
        (handles_.contains(input) ? takes_variable : takes_other) = true;
    }
    if (!takes_variable) return absl::OkStatus();
    const OpInfo* form = ResourceForm(user);
    if (form != nullptr && !takes_other && inputs->IsRef(0) &&
        form->definition().input_arg_size() == inputs->size())
      return absl::OkStatus();
    return Invalid(
        "the op ", Quoted(op),
        " takes a reference to a variable, and has no form for a "
        "global tensor; use the option `lift_variables` set to false");
  }

  // An op takes the value that a reference has once all its inputs are ready.
  Values ReadyTokens(mlir::Operation* user) {
    if (!tfg::IsNode(user) || DataflowOf(user) == Dataflow::kMerge) return {};
    llvm::SetVector<mlir::Value, Values> tokens(llvm::from_range,
                                                tfg::ControlOperands(user));
    if (has_writes_ && tfg::DataOperands(user).size() > 1) {
      for (const mlir::Value input : tfg::DataOperands(user)) {
        if (mlir::Operation* source = input.getDefiningOp())
          tokens.insert(tfg::ControlResult(source));
      }
    }
    if (tokens.size() <= 1) return tokens.takeVector();
    return {tfg::ControlResult(
        AddBefore(user, "ready", NoOpSpec(tokens.getArrayRef())))};
  }

  // Gives whether the node is left with a handle.
  bool AddReads(mlir::Operation* user) {
    const std::optional<ArgLayout> inputs = InputsOf(user);
    std::optional<Values> tokens;
    bool keeps_handle = false;
    for (mlir::OpOperand& use : user->getOpOperands()) {
      if (!handles_.contains(use.get())) continue;
      const unsigned position = use.getOperandNumber();
      if ((position == 0 && Forwards(user)) ||
          (inputs && inputs->IsRef(position))) {
        keeps_handle = true;
        continue;
      }
      if (!tokens) tokens = ReadyTokens(user);
      const mlir::Type held = HeldBy(use.get());
      NodeSpec read = {.op = "ReadVariableOp",
                       .inputs = {use.get()},
                       .controls = *tokens,
                       .results = {held}};
      read.attrs.set("dtype", mlir::TypeAttr::get(PlainElement(held)));
      use.set(AddBefore(user, "ReadVariableOp", read)->getResult(0));
    }
    return keeps_handle;
  }

  mlir::Operation* AddBefore(mlir::Operation* user, llvm::StringRef ending,
                             NodeSpec spec) {
    const llvm::StringRef scope = tfg::NodeName(user);
    const std::string name =
        (scope + (scope.empty() ? "" : "/") + ending).str();
    spec.name = name;
    builder_.setInsertionPoint(user);
    return CreateNode(builder_, spec);
  }

  static void ChangeForwarder(mlir::Operation* node) {
    llvm::StringRef op = node->getName().stripDialect();
    if (op.consume_front("Ref"))
      node = ChangeOp(node, op, tfg::DataResults(node).getTypes());
    SetAttr(node, "T",
            {mlir::TypeAttr::get(PlainElement(node->getOperand(0).getType()))});
  }

  void ChangeWriter(mlir::Operation* node) {
    const OpInfo& form = *ResourceForm(node);
    const mlir::Value handle = node->getOperand(0);
    const bool gives_variable = graph_.op(node)->gives_ref();
    NodeSpec spec = {.op = form.name(),
                     .name = tfg::NodeName(node),
                     .device = tfg::NodeDevice(node),
                     .inputs = tfg::DataOperands(node),
                     .controls = tfg::ControlOperands(node),
                     .location = node->getLoc()};
    if (!gives_variable)
      llvm::append_range(spec.results, tfg::DataResults(node).getTypes());
    for (const proto::OpDef::AttrDef& declared : form.definition().attr()) {
      const mlir::Attribute value =
          declared.name() == "dtype"
              ? mlir::TypeAttr::get(PlainElement(HeldBy(handle)))
              : FindAttr(node, declared.name());
      if (value) spec.attrs.set(declared.name(), value);
    }
    builder_.setInsertionPoint(node);
    mlir::Operation* writer = CreateNode(builder_, spec);
    if (!gives_variable) {
      node->replaceAllUsesWith(writer);
    } else {
      tfg::ControlResult(node).replaceAllUsesWith(tfg::ControlResult(writer));
      // What read its result reads the variable, once it is written.
      if (!node->use_empty()) {
        NodeSpec written = IdentitySpec(handle, tfg::ControlResult(writer));
        written.results = {handle.getType()};
        node->getResult(0).replaceAllUsesWith(
            AddBefore(node, "written", written)->getResult(0));
      }
    }
    node->erase();
  }

  const Graph& graph_;
  executor::Losses& losses_;
  mlir::OpBuilder builder_;
  bool has_writes_ = false;
  llvm::SetVector<mlir::Value> handles_;
  llvm::SetVector<mlir::Operation*> users_;
};

}  // namespace

absl::Status ReplaceReferences(const Graph& graph, tfg::FuncOp function,
                               mlir::ValueRange handles,
                               executor::Losses& losses) {
  if (handles.empty()) return absl::OkStatus();
  return Replacer(graph, function, losses).Run(handles);
}

}  // namespace graphlift::saved_model
