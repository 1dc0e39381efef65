#include "mlir_bridge/passes/fold_constants/fates.h"

#include <optional>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/shapes/branches.h"
#include "mlir_bridge/shapes/rule.h"
#include "proto/base/status.h"

namespace graphlift::passes {
namespace {

using Kind = Fate::Kind;

// A constant of this size is no larger than the node that it replaces.
constexpr int64_t kFreeBytes = 64;

class Decider {
 public:
  Decider(Body body, const Pins& pins, const EffectMap& effects,
          FoldContext& context)
      : body_(body),
        nodes_(body.Nodes()),
        pins_(pins),
        effects_(effects),
        context_(context),
        inference_(context.inference) {}

  Fates Decide() && {
    ResolveSwitches();
    for (mlir::Operation* node : nodes_) {
      if (fates_.contains(node) || !shapes::HasBranches(node)) continue;
      const mlir::OperandRange inputs = tfg::DataOperands(node);
      if (inputs.empty() || !context_.graph.attr(node, "Tin") ||
          !context_.graph.attr(node, "Tout")) {
        continue;
      }
      if (const mlir::Attribute branch =
              shapes::TakenBranch(node, inference_[inputs[0]])) {
        fates_[node] = {.kind = Kind::kCall, .branch = branch};
      }
    }
    for (mlir::Operation* node : nodes_) {
      if (KindOf(node) == Kind::kDead) continue;
      if (!IsDisposable(node) || node->use_empty() || IsNamed(node)) Keep(node);
    }
    if (body_.function())
      llvm::for_each(body_.block().back().getOperands(),
                     [&](mlir::Value value) { Read(value); });
    while (!pending_.empty()) ReadInputs(pending_.pop_back_val());
    for (mlir::Operation* node : nodes_) {
      if (!kept_.contains(node) && KindOf(node) != Kind::kDead)
        fates_[node].kind = Kind::kUnused;
    }
    return std::move(fates_);
  }

 private:
  Kind KindOf(mlir::Operation* node) const {
    const auto found = fates_.find(node);
    return found != fates_.end() ? found->second.kind : Kind::kStays;
  }

  bool IsNamed(mlir::Operation* node) const {
    return pins_.named.contains(tfg::NodeName(node));
  }

  bool IsDead(mlir::Value value) const {
    mlir::Operation* node = value.getDefiningOp();
    return node != nullptr &&
           (inference_.IsDead(node) ||
            (!tfg::IsControl(value) && inference_[value].is_dead));
  }

  // The position of the one that is alive, if there are others.
  std::optional<int> OnlyLive(mlir::ValueRange values) const {
    const auto is_live = [&](mlir::Value value) { return !IsDead(value); };
    if (values.size() < 2 || llvm::count_if(values, is_live) != 1)
      return std::nullopt;
    return llvm::find_if(values, is_live) - values.begin();
  }

  // Either all dead nodes go, or none.
  void ResolveSwitches() {
    for (mlir::Operation& op : body_.block()) {
      const Dataflow dataflow = DataflowOf(&op);
      mlir::OperandRange needed = op.getOperands();
      std::optional<int> choice;
      bool can_go = true;
      if (tfg::IsNode(&op) && inference_.IsDead(&op)) {
        fates_[&op].kind = Kind::kDead;
        needed = needed.take_front(0);
        can_go = !pins_.essential.contains(tfg::NodeName(&op));
      } else if (dataflow == Dataflow::kSwitch &&
                 (choice = OnlyLive(tfg::DataResults(&op)))) {
        fates_[&op] = {.kind = Kind::kSwitch, .choice = *choice};
        can_go = !pins_.essential.contains(tfg::NodeName(&op));
      } else if (dataflow == Dataflow::kMerge) {
        needed = tfg::DataOperands(&op);
        if ((choice = OnlyLive(needed)) && tfg::DataResults(&op).size() == 2) {
          fates_[&op] = {.kind = Kind::kMerge, .choice = *choice};
          needed = needed.take_front(0);
        }
      } else if (dataflow == Dataflow::kControlTrigger) {
        needed = tfg::DataOperands(&op);
      }
      if (can_go &&
          llvm::none_of(needed, [&](mlir::Value v) { return IsDead(v); }))
        continue;
      const absl::Status cause = Invalid(
          "it needs a branch that is never taken, so no Switch beside it is "
          "resolved");
      context_.report.Warn(std::string(
          (tfg::IsNode(&op) ? AtNode(cause, &op) : body_.Locate(cause))
              .message()));
      fates_.clear();
      return;
    }
  }

  bool Computes(mlir::Operation* node) const {
    return effects_.lookup(node) == 0 || IsOp(node, {"VariableShape"});
  }

  bool Forwards(mlir::Operation* node) const {
    const OpInfo* op = context_.graph.op(node);
    const shapes::Rule* rule = op ? shapes::FindRule(*op) : nullptr;
    return IsOp(node, {"Const", "HostConst", "IdentityN"}) ||
           (rule != nullptr && rule->function == shapes::Forward);
  }

  // Whether it may go with its last consumer.
  bool IsDisposable(mlir::Operation* node) const {
    if (KindOf(node) == Kind::kSwitch || KindOf(node) == Kind::kMerge)
      return true;
    return Computes(node) &&
           (Forwards(node) ||
            llvm::any_of(tfg::DataResults(node), [&](mlir::Value result) {
              return inference_[result].elements != nullptr;
            }));
  }

  // Gives whether a Const is to stand for the tensor.
  bool Fold(mlir::OpResult tensor) {
    mlir::Operation* node = tensor.getOwner();
    const shapes::Facts& facts = inference_[tensor];
    const int port = static_cast<int>(tensor.getResultNumber());
    const bool is_index = KindOf(node) == Kind::kMerge && port == 1;
    if (!is_index &&
        (!facts.is_constant() || !Computes(node) || Forwards(node)))
      return false;
    const auto [decided, is_new] = is_folded_.try_emplace(tensor, false);
    if (!is_new) return decided->second;
    mlir::Builder builder(body_.context());
    const mlir::DenseElementsAttr value =
        is_index ? mlir::DenseElementsAttr::get(
                       mlir::RankedTensorType::get({}, builder.getI32Type()),
                       fates_[node].choice)
                 : facts.ToAttr(body_.context());
    if (const int64_t bytes = std::ssize(value.getRawData());
        bytes > kFreeBytes) {
      if (bytes > context_.spare_bytes) {
        context_.report.CountUnchanged(
            "left # tensor(s) that would add too much");
        return false;
      }
      context_.spare_bytes -= bytes;
    }
    fates_[node].constants.emplace_back(port, value);
    return decided->second = true;
  }

  void Keep(mlir::Operation* node) {
    if (!kept_.insert(node).second) return;
    if (tfg::DataResults(node).size() == 1 && Fold(node->getResult(0))) {
      fates_[node].kind = Kind::kConstant;
    } else {
      pending_.push_back(node);
    }
  }

  void Read(mlir::Value value) {
    mlir::Operation* node = SourceOf(value).node;
    if (node == nullptr || tfg::IsExternal(node) || KindOf(node) == Kind::kDead)
      return;
    const bool is_apart = value.getDefiningOp() == node &&
                          !tfg::IsControl(value) &&
                          tfg::DataResults(node).size() > 1 &&
                          Fold(llvm::cast<mlir::OpResult>(value));
    if (!is_apart || KindOf(node) == Kind::kMerge) Keep(node);
  }

  void ReadInputs(mlir::Operation* node) {
    mlir::OperandRange inputs = tfg::DataOperands(node);
    switch (KindOf(node)) {
      case Kind::kSwitch:
      case Kind::kMerge:
        Read(inputs[KindOf(node) == Kind::kMerge ? fates_[node].choice : 0]);
        return;
      case Kind::kCall:
        for (const mlir::Value value : inputs.drop_front()) Read(value);
        return;
      default:
        for (const mlir::Value value : node->getOperands()) Read(value);
    }
  }

  Body body_;
  const std::vector<mlir::Operation*> nodes_;
  const Pins& pins_;
  const EffectMap& effects_;
  FoldContext& context_;
  const shapes::Inference& inference_;
  Fates fates_;
  llvm::DenseMap<mlir::Value, bool> is_folded_;
  llvm::DenseSet<mlir::Operation*> kept_;
  llvm::SmallVector<mlir::Operation*> pending_;
};

}  // namespace

Fates DecideFates(Body body, const Pins& pins, const EffectMap& effects,
                  FoldContext& context) {
  return Decider(body, pins, effects, context).Decide();
}

}  // namespace graphlift::passes
