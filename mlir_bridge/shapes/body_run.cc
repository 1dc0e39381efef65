#include "mlir_bridge/shapes/body_run.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/dialect/tf_type.h"
#include "mlir_bridge/graph/calls.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/types.h"
#include "proto/ops/conventions.h"

namespace graphlift::shapes {
namespace {

// After so many, whatever the loops carry counts as unknown.
constexpr int kMostSweeps = 24;

}  // namespace

BodyRun::BodyRun(const BodyPlan& plan, const Setting& setting,
                 std::vector<Facts> arguments, int num_symbols)
    : facts(std::move(arguments)),
      is_dead(plan.num_slots),
      plan_(plan),
      setting_(setting),
      num_symbols_(num_symbols) {
  facts.resize(plan.num_arguments);
  for (Facts& argument : facts) NameSizes(argument);
  facts.resize(plan.num_slots);
  if (plan.has_loops) {
    changed_at_.resize(plan.num_slots);
    ran_at_.resize(plan.num_slots);
    while (Sweep() || sweeps == 1) continue;
    return;
  }
  for (const Step& step : plan.steps) {
    const auto outputs =
        llvm::MutableArrayRef(facts).slice(step.slot, step.num_outputs);
    Evaluate(step, outputs);
    for (Facts& output : outputs) NameSizes(output);
  }
  sweeps = 1;
}

bool BodyRun::Sweep() {
  ++sweeps;
  bool has_changed = false;
  for (const Step& step : plan_.steps) {
    const auto is_newer = [&](int slot) {
      return changed_at_[slot] >= ran_at_[step.slot];
    };
    if (sweeps == 1 || (step.heads_loop && sweeps == kMostSweeps) ||
        llvm::any_of(plan_.InputsOf(step), is_newer) ||
        llvm::any_of(plan_.ControlsOf(step), is_newer)) {
      has_changed |= Update(step);
    }
  }
  return has_changed;
}

bool BodyRun::Update(const Step& step) {
  ran_at_[step.slot] = ++clock_;
  if (!outer_symbols_ && step.dataflow == Dataflow::kEnter)
    outer_symbols_ = num_symbols_;
  const bool was_dead = is_dead[step.slot];
  llvm::SmallVector<Facts, 2> outputs(step.num_outputs);
  Evaluate(step, outputs);
  if (step.heads_loop && !outputs.empty()) {
    if (sweeps >= kMostSweeps) {
      outputs[0] = {};
      is_dead[step.slot] = false;
    }
    // An array that comes in empty has nothing to tell a size of the last
    // round from the same node's in this one.
    if (outputs[0].contents && sweeps > 1) {
      outputs[0].MapSymbols([&](int symbol) {
        return symbol <= outer_symbols_ ? Size::Multiple(1, symbol) : Size();
      });
    }
    const auto [carried, is_new] = carried_.try_emplace(step.node, outputs[0]);
    outputs[0] = Join(carried->second, outputs[0]);
    if (!is_new && outputs[0] == carried->second) return false;
    carried->second = outputs[0];
    // Which input it took differs from one round to the next.
    for (Facts& index : llvm::drop_begin(outputs))
      index = {.shape = index.shape, .is_dead = is_dead[step.slot]};
  }
  // A new symbol each time keeps the rounds of a loop apart.
  for (Facts& output : outputs) NameSizes(output);
  const auto kept =
      llvm::MutableArrayRef(facts).slice(step.slot, outputs.size());
  if (sweeps > 1 && was_dead == is_dead[step.slot] &&
      llvm::equal(kept, outputs))
    return false;
  llvm::move(outputs, kept.begin());
  std::fill_n(&changed_at_[step.slot], std::max(step.num_outputs, 1), clock_);
  return true;
}

void BodyRun::Evaluate(const Step& step, llvm::MutableArrayRef<Facts> outputs) {
  llvm::SmallVector<const Facts*, 8> inputs;
  for (const int slot : plan_.InputsOf(step)) {
    // At first, nothing has come round a loop.
    if (slot < step.slot || sweeps > 1) inputs.push_back(&facts[slot]);
  }
  const auto is_missing = [](const Facts* input) { return input->is_dead; };
  const bool dies =
      step.dataflow == Dataflow::kMerge
          ? !inputs.empty() && llvm::all_of(inputs, is_missing)
          : step.dataflow != Dataflow::kControlTrigger &&
                (llvm::any_of(inputs, is_missing) ||
                 llvm::any_of(plan_.ControlsOf(step),
                              [&](int slot) -> bool { return is_dead[slot]; }));
  is_dead[step.slot] = dies;
  Apply(step, inputs, outputs);
  if (setting_.options.as_loaded) HoldToStatedShapes(step, outputs);
  for (const auto [port, output] : llvm::enumerate(outputs)) {
    const mlir::Value value = step.node->getResult(port);
    output.is_dead = !setting_.options.as_loaded && (output.is_dead || dies);
    if (output.elements &&
        output.elements->dtype != DataTypeOf(value.getType()))
      output.elements = nullptr;
    if (const auto fed = setting_.fed.find(value); fed != setting_.fed.end())
      output = {fed->second ? Join(output.shape, *fed->second) : output.shape};
  }
}

void BodyRun::Apply(const Step& step, llvm::ArrayRef<const Facts*> inputs,
                    llvm::MutableArrayRef<Facts> outputs) {
  current_ = step.node;
  if (const auto earlier = contradictions.find(step.node);
      earlier != contradictions.end()) {
    earlier->second.clear();
  }
  if (step.op != nullptr && step.op->is_function()) {
    mlir::MLIRContext* context = step.node->getContext();
    std::vector<Facts> results = Call(
        tf_type::FuncAttr::get(
            context, mlir::FlatSymbolRefAttr::get(context, step.op->name()),
            step.node->getRawDictionaryAttrs()),
        {llvm::pointee_iterator<const Facts* const*>(inputs.begin()),
         llvm::pointee_iterator<const Facts* const*>(inputs.end())},
        Purpose::kReal);
    if (results.size() == outputs.size()) llvm::move(results, outputs.begin());
    return;
  }
  if (step.rule == nullptr) {
    // No rule has written these types, so they are what the user states.
    for (const auto [port, output] : llvm::enumerate(outputs))
      output = Facts::Of(step.node->getResult(port).getType());
    return;
  }
  if (step.op == nullptr) return;
  Site site(NodeView(step.node, *step.op, inputs), outputs, *this);
  step.rule->Apply(site);
  if (site.ok()) return;
  llvm::fill(outputs, Facts());
  if (site.state() == NodeView::State::kContradicted && !is_dead[step.slot]) {
    constexpr size_t kMostShown = 8;
    std::string& cause = contradictions[step.node] = site.cause();
    for (const auto [index, input] :
         llvm::enumerate(inputs.take_front(kMostShown))) {
      cause +=
          (index == 0 ? "; its inputs are " : ", ") + input->shape.ToString();
    }
    if (inputs.size() > kMostShown) cause += " and more";
  }
}

void BodyRun::HoldToStatedShapes(const Step& step,
                                 llvm::MutableArrayRef<Facts> outputs) {
  const Hint stated(step.node->getDiscardableAttr(kOutputShapesKey));
  for (const auto [port, output] : llvm::enumerate(outputs)) {
    const Shape shape = Shape::Of(stated.Item(port).attr());
    if (const std::optional<Shape> both = Meet(output.shape, shape)) {
      output.shape = *both;
    } else {
      contradictions[step.node] = absl::StrCat(
          "'_output_shapes' says ", shape.ToString(), " for output ", port,
          ", which is ", output.shape.ToString(),
          "; the pass infer-shapes{annotate=true} writes it anew");
    }
  }
}

std::vector<Facts> BodyRun::Call(mlir::Attribute function,
                                 std::vector<Facts> arguments,
                                 Purpose purpose) {
  if (setting_.purpose == Purpose::kTrial) purpose = Purpose::kTrial;
  if (purpose == Purpose::kReal)
    calls.insert({current_, FunctionName(function)});
  return setting_.caller.Call(function, std::move(arguments), purpose);
}

void BodyRun::NameSizes(Facts& tensor) {
  for (Size& size : tensor.shape.sizes()) {
    if (size.is_unknown()) size = Size::Multiple(1, ++num_symbols_);
  }
}

}  // namespace graphlift::shapes
