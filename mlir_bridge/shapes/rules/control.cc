// Calls, branches, loops, and the ops that only pass a tensor on.

#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/shapes/branches.h"
#include "mlir_bridge/shapes/rule.h"

namespace graphlift::shapes {
namespace {

using Purpose = Caller::Purpose;

// After so many rounds, whatever a loop carries counts as unknown.
constexpr int kMostRounds = 12;

std::vector<Facts> InputsFrom(const Site& site, int first) {
  std::vector<Facts> inputs;
  for (int i = first; i < site.num_inputs(); ++i)
    inputs.emplace_back(site.input(i)).is_dead = false;
  return inputs;
}

void SetOutputs(Site& site, std::vector<Facts> results) {
  if (std::ssize(results) == site.num_outputs()) {
    for (int i = 0; i < site.num_outputs(); ++i)
      site.output(i) = std::move(results[i]);
  }
  ListedShapes(site);
}

// Gives whether `facts` changed.
bool JoinInto(std::vector<Facts>& facts, std::vector<Facts> others) {
  if (others.size() != facts.size()) others.assign(facts.size(), Facts());
  for (auto [other, own] : llvm::zip(others, facts)) other = Join(own, other);
  return std::exchange(facts, others) != others;
}

void Call(Site& site) {
  SetOutputs(site, site.caller().Call(site.Attr("f"), InputsFrom(site, 0),
                                      Purpose::kReal));
}

void Branch(Site& site) {
  llvm::SmallVector<mlir::Attribute> branches = BranchesOf(site.node());
  if (const mlir::Attribute taken = TakenBranch(site.node(), site.input(0)))
    branches = {taken};
  std::vector<Facts> results;
  for (const auto [index, branch] : llvm::enumerate(branches)) {
    std::vector<Facts> own =
        site.caller().Call(branch, InputsFrom(site, 1), Purpose::kReal);
    if (index == 0) {
      results = std::move(own);
    } else {
      JoinInto(results, std::move(own));
    }
  }
  SetOutputs(site, std::move(results));
}

void Loop(Site& site) {
  const bool counts = site.name() == "For";
  std::vector<Facts> carried = InputsFrom(site, counts ? 3 : 0);
  const auto run_body = [&](Purpose purpose) {
    std::vector<Facts> arguments = carried;
    if (counts) arguments.insert(arguments.begin(), {Shape::Scalar()});
    return site.caller().Call(site.Attr("body"), std::move(arguments), purpose);
  };
  for (int round = 1; JoinInto(carried, run_body(Purpose::kTrial)); ++round) {
    if (round == kMostRounds) llvm::fill(carried, Facts());
  }
  run_body(Purpose::kReal);
  if (!counts) site.caller().Call(site.Attr("cond"), carried, Purpose::kReal);
  SetOutputs(site, std::move(carried));
}

// The gradient of each input has that input's shape.
void Gradient(Site& site) {
  for (const auto [i, dtype] : llvm::enumerate(site.Types("Tin"))) {
    const Contents* variable = site.input(i).contents.get();
    site.output(i).shape = dtype != proto::DT_RESOURCE ? site.shape(i)
                           : variable                  ? variable->ShapeOf(0)
                                                       : Shape();
  }
}

void ForwardEach(Site& site) {
  for (int i = 0; i < site.num_outputs(); ++i) site.output(i) = site.input(i);
}

void EnsureShape(Site& site) {
  site.Set(site.Same(site.shape(0), site.ShapeAttr("shape")));
  site.CopyValues(0);
}

void Switch(Site& site) {
  site.Ranked(1, 0);
  const Size chosen = site.Value(1);
  for (int i = 0; i < site.num_outputs(); ++i) {
    site.output(i) = site.input(0);
    // An index that is out of range takes the last output.
    const bool is_last = i + 1 == site.num_outputs();
    site.output(i).is_dead |= chosen.is_known() && *chosen != i &&
                              !(is_last && (*chosen < 0 || *chosen > i));
  }
}

void Merge(Site& site) {
  if (site.num_inputs() == 0) return;
  Facts value = site.input(0);
  Size taken = 0;
  for (int i = 1; i < site.num_inputs(); ++i) {
    if (!site.input(i).is_dead) taken = value.is_dead ? Size(i) : Size();
    value = Join(value, site.input(i));
  }
  site.output() = value;
  site.SetScalar(taken, 1);
}

constexpr Rule kRules[] = {
    {"DeepCopy Enter Exit GuaranteeConst Identity NextIteration "
     "PreventGradient Print RefEnter RefExit RefIdentity RefNextIteration "
     "Snapshot StopGradient",
     Forward},
    {"Copy CopyHost CrossReplicaSum DebugGradientIdentity DebugIdentity "
     "DebugIdentityV2 NcclAllReduce TPUReplicatedInput TPUReplicatedOutput "
     "XlaSharding",
     "[A] -> [A]"},
    {"IdentityN", ForwardEach},
    {"EnsureShape", EnsureShape},
    {"PartitionedCall StatefulPartitionedCall", Call},
    {"Case If StatelessCase StatelessIf", Branch},
    {"For StatelessWhile While", Loop},
    {"SymbolicGradient", Gradient},
    {"RefSwitch Switch _SwitchN", Switch},
    {"Merge RefMerge", Merge},
    // Its value changes from round to round, so no side of a loop is dead.
    {"LoopCond", "[] -> []"},
    {"ToBool", "-> []"},
};

}  // namespace

Rules ControlRules() { return kRules; }

}  // namespace graphlift::shapes
