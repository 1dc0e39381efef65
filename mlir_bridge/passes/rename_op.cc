#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "mlir_bridge/graph/arg_layout.h"
#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/graph/create_node.h"
#include "mlir_bridge/graph/defaults.h"
#include "mlir_bridge/graph/generalize.h"
#include "mlir_bridge/graph/growth.h"
#include "mlir_bridge/graph/module_ops.h"
#include "mlir_bridge/graph/ref_types.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/passes.h"
#include "mlir_bridge/values/describe.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/nearest_names.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/ops/conventions.h"
#include "proto/ops/tensor_name.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_RENAMEOP
#include "mlir_bridge/passes/passes.h.inc"

namespace {

using AttrDef = proto::OpDef::AttrDef;

bool HaveSameDefault(const AttrDef& left, const AttrDef& right) {
  return left.has_default_value() == right.has_default_value() &&
         SerializeDeterministically(left.default_value()) ==
             SerializeDeterministically(right.default_value());
}

// For each node of a body, the outputs that a signature or the like names, and
// what names them.
using HeldOutputs = llvm::StringMap<std::map<int64_t, std::string>>;

HeldOutputs FindHeldOutputs(Body body, GraphEdit& edit) {
  HeldOutputs held;
  edit.VisitReferences(body, [&](std::string& text, const Holder& holder) {
    const std::string_view port = SplitGraphInput(text).port;
    if (port.empty()) return;
    held[body.NodeIn(text)].emplace(*PortNumber(port), holder.description);
  });
  return held;
}

// Moves nodes to an op whose definition is known. The old one may be unknown.
class Swap {
 public:
  Swap(const OpInfo* from, const OpInfo& to, Report& report)
      : from_(from), to_(to), report_(report) {
    for (const AttrDef& after : to.definition().attr()) {
      const AttrDef* before =
          from != nullptr ? from->FindAttr(after.name()) : nullptr;
      if (to.FindAttr(after.name()) != &after) continue;
      // What the node lacked for its old op as well is not the swap's fault.
      if (before == nullptr && !after.has_default_value())
        newly_required_.push_back(after.name());
      if (before != nullptr && before->has_default_value() &&
          (before->type() != after.type() ||
           !HaveSameDefault(*before, after))) {
        other_defaults_.push_back(before->name());
      }
    }
  }

  absl::Status Apply(mlir::Operation* node, const HeldOutputs& held) {
    RETURN_IF_ERROR(growth_.Add(
        to_.definition().input_arg_size() + to_.definition().output_arg_size() -
            int64_t{node->getNumOperands()} - node->getNumResults(),
        "outputs"));
    const bool had_fitting_inputs =
        from_ == nullptr || CheckInputs(node, *from_).ok();
    if (from_ != nullptr) RETURN_IF_ERROR(CarryAttrs(node));
    RETURN_IF_ERROR(CheckRequiredAttrs(node));
    if (had_fitting_inputs) RETURN_IF_ERROR(CheckInputs(node, to_));
    bool is_selected_from = false;
    for (mlir::Operation* user : node->getUsers()) {
      auto selection = llvm::dyn_cast<tfg::GetResultOp>(user);
      if (!selection) continue;
      is_selected_from = true;
      RETURN_IF_ERROR(RenameOutput(selection));
    }
    std::vector<mlir::Type> types;
    llvm::append_range(types, tfg::DataResults(node).getTypes());
    if (!is_selected_from && !BodyOf(node).is_generic())
      RETURN_IF_ERROR(FitResults(node, held, types));
    ChangeOp(node, to_.name(), types);
    return absl::OkStatus();
  }

 private:
  template <typename... Parts>
  absl::Status Refuse(const Parts&... parts) const {
    return Invalid("op ", Quoted(to_.name()), " ", parts...);
  }

  absl::Status CheckKind(llvm::StringRef key) const {
    const std::string& before = from_->FindAttr(key)->type();
    const std::string& after = to_.FindAttr(key)->type();
    if (before == after) return absl::OkStatus();
    return Refuse("takes attribute ", Quoted(key), " as ", Quoted(after),
                  ", not as ", Quoted(before));
  }

  absl::Status CarryAttrs(mlir::Operation* node) {
    std::vector<llvm::StringRef> dropped;
    for (const llvm::StringRef key : AttrKeysOf(node)) {
      if (from_->FindAttr(key) == nullptr) continue;
      if (to_.FindAttr(key) != nullptr) {
        RETURN_IF_ERROR(CheckKind(key));
        continue;
      }
      if (!IsAtDefault(node, *from_, key)) {
        report_.Warn(absl::StrCat("attribute ", Quoted(key),
                                  " is dropped, since op ", Quoted(to_.name()),
                                  " does not have it"));
      }
      dropped.push_back(key);
    }
    std::vector<KeyedValue> spelled;
    int64_t items = 0;
    for (const llvm::StringRef key : other_defaults_) {
      if (FindAttr(node, key)) continue;
      RETURN_IF_ERROR(CheckKind(key));
      spelled.emplace_back(key, DefaultOf(*from_, key, node->getContext()));
      items += CountItems(spelled.back().second.attr);
    }
    RETURN_IF_ERROR(growth_.Add(items, "defaults"));
    RemoveAttrs(node, dropped);
    SetAttrs(node, spelled);
    report_.Count("dropped # attribute(s)", std::ssize(dropped));
    report_.Count("spelled out # default(s)", std::ssize(spelled));
    return absl::OkStatus();
  }

  absl::Status CheckRequiredAttrs(mlir::Operation* node) const {
    for (const llvm::StringRef key : newly_required_) {
      if (FindAttr(node, key)) continue;
      return Refuse("requires attribute ", Quoted(key),
                    "; add it in the MLIR first");
    }
    return absl::OkStatus();
  }

  absl::Status CheckInputs(mlir::Operation* node, const OpInfo& op) const {
    // In a generic function, one operand can be a whole list.
    if (BodyOf(node).is_generic() &&
        llvm::any_of(op.definition().input_arg(), IsList))
      return absl::OkStatus();
    const auto layout = ArgLayout::OfInputs(op, node->getRawDictionaryAttrs());
    if (!layout) return absl::OkStatus();
    const mlir::OperandRange inputs = tfg::DataOperands(node);
    if (std::cmp_not_equal(layout->size(), inputs.size())) {
      return Refuse("takes another number of inputs: ", layout->size(),
                    ", not ", inputs.size());
    }
    for (const auto [i, input] : llvm::enumerate(inputs))
      RETURN_IF_ERROR(CheckType("input", i, layout->ElementType(i), input));
    return absl::OkStatus();
  }

  absl::Status CheckType(const char* side, size_t index, mlir::Type declared,
                         mlir::Value value) const {
    const mlir::Type actual = KnownElementType(value.getType());
    // TensorFlow's own text can have more detail, as in
    // `resource<tensor<f32>>`.
    if (!declared || !actual || DataTypeOf(declared) == DataTypeOf(actual))
      return absl::OkStatus();
    return Refuse("has type ", Describe(declared), " at ", side, " ", index,
                  ", not ", Describe(actual));
  }

  absl::Status RenameOutput(tfg::GetResultOp selection) const {
    const std::string name = selection.getName().str();
    if (name.empty()) return absl::OkStatus();
    const auto& outputs = to_.definition().output_arg();
    // An unknown op's output can only be the new op's only one.
    const std::optional<int> position =
        from_ == nullptr && outputs.size() == 1
            ? 0
            : (from_ != nullptr ? *from_ : to_).FindOutput(name);
    if (!position || *position >= outputs.size() ||
        (selection.getNumber() != 0 && !IsList(outputs[*position]))) {
      return Refuse("has no output that corresponds to ", Quoted(name));
    }
    selection.setName(outputs[*position].name());
    return absl::OkStatus();
  }

  absl::Status FitResults(mlir::Operation* node, const HeldOutputs& held,
                          std::vector<mlir::Type>& types) {
    const auto layout =
        ArgLayout::OfOutputs(to_, node->getRawDictionaryAttrs());
    if (!layout || layout->size() > kMostTensors) return absl::OkStatus();
    RETURN_IF_ERROR(growth_.Add(layout->size() - std::ssize(types), "outputs"));
    std::map<int64_t, std::string> users = held.lookup(tfg::NodeName(node));
    for (const mlir::OpResult result : tfg::DataResults(node)) {
      if (!result.use_empty()) users[result.getResultNumber()] = "an edge";
    }
    for (const auto& [i, user] : users) {
      if (i >= layout->size())
        return Refuse("has no output ", i, ", which ", user, " needs");
      if (std::cmp_less(i, types.size())) {
        RETURN_IF_ERROR(
            CheckType("output", i, layout->ElementType(i), node->getResult(i)));
      }
    }
    if (from_ != nullptr && std::cmp_not_equal(types.size(), layout->size())) {
      // These two describe each output.
      RemoveAttr(node, kOutputShapesKey);
      node->removeDiscardableAttr(tfg::kFullTypeAttr);
    }
    types.resize(layout->size(),
                 tf_type::OpaqueTensorType::get(node->getContext()));
    for (auto [i, type] : llvm::enumerate(types)) {
      const mlir::Type element = layout->ElementType(i);
      const mlir::Type before = KnownElementType(type);
      if (element && (!before || DataTypeOf(before) != DataTypeOf(element)))
        type = mlir::UnrankedTensorType::get(element);
    }
    return absl::OkStatus();
  }

  const OpInfo* from_;
  const OpInfo& to_;
  Report& report_;
  Growth growth_;
  // Attributes, found once so that a node takes no time for all the others.
  std::vector<llvm::StringRef> newly_required_;
  std::vector<llvm::StringRef> other_defaults_;
};

absl::Status SwapAll(const std::vector<mlir::Operation*>& nodes, Body body,
                     Swap& swap, GraphEdit& edit) {
  const HeldOutputs held = FindHeldOutputs(body, edit);
  const auto missing_before = FindMissingRefs(body, edit);
  for (mlir::Operation* node : nodes) {
    // `node` outlives a refusal only.
    const absl::Status status = swap.Apply(node, held);
    if (!status.ok()) return AtNode(status, node);
  }
  // This comes last, since both ends of an edge may have been swapped.
  for (const auto& [position, input] : FindMissingRefs(body, edit)) {
    if (missing_before.contains({position, input})) continue;
    mlir::Operation* node = body.Nodes()[position];
    return AtNode(Invalid("op ", Quoted(tfg::TensorFlowOpName(node->getName())),
                          " needs a reference at input ", input, ", which ",
                          Quoted(SourceOf(node->getOperand(input)).name()),
                          " would not give"),
                  node);
  }
  GeneralizeIfNeeded(edit, body);
  return absl::OkStatus();
}

class RenameOp : public impl::RenameOpBase<RenameOp> {
 public:
  using Base::Base;

 private:
  absl::Status Check(const Graphs& graphs) override {
    if (from.empty() || to.empty())
      return Invalid("give both ops, as in rename-op{from=Relu to=Relu6}");
    RETURN_IF_ERROR(CheckText(to));
    NearestNames nearest(from);
    for (const auto& edit : graphs) {
      for (const std::string& op : OpsInUse(edit->module())) {
        if (op == from) return absl::OkStatus();
        nearest.Consider(op);
      }
    }
    return Invalid("no node has the op ", Quoted(from), nearest.Suggestion());
  }

  absl::Status Apply(GraphEdit& edit) override {
    if (from.getValue() == to.getValue()) return absl::OkStatus();
    const mlir::OperationName old_name(tfg::MlirOpName(from), &getContext());
    const OpInfo* before = edit.ops().Find(from.getValue());
    const OpInfo* after = edit.ops().Find(to.getValue());
    std::optional<Swap> swap;
    if (after != nullptr) swap.emplace(before, *after, edit.report());
    int64_t changed = 0;
    for (const Body body : edit.bodies()) {
      std::vector<mlir::Operation*> nodes = body.Nodes();
      std::erase_if(nodes, [&](mlir::Operation* node) {
        return node->getName() != old_name;
      });
      changed += nodes.size();
      if (!swap) {
        for (mlir::Operation* node : nodes)
          ChangeOp(node, to, tfg::DataResults(node).getTypes());
      } else if (!nodes.empty()) {
        RETURN_IF_ERROR(SwapAll(nodes, body, *swap, edit));
      }
    }
    edit.report().Count("changed the op of # node(s)", changed);
    if (changed == 0 || after != nullptr) return absl::OkStatus();
    return AssumeSignature(before, edit);
  }

  // Without a definition, a function could not name the new op's outputs.
  absl::Status AssumeSignature(const OpInfo* before, GraphEdit& edit) const {
    edit.report().Warn(absl::StrCat("op ", Quoted(to),
                                    " is unknown, and is taken to have the "
                                    "signature of ",
                                    Quoted(from),
                                    "; the option `ops` can define it"));
    if (before == nullptr) return absl::OkStatus();
    proto::OpDef assumed = before->definition();
    assumed.set_name(to.getValue());
    assumed.clear_deprecation();
    return edit.AddDefinition(assumed);
  }
};

}  // namespace
}  // namespace graphlift::passes
