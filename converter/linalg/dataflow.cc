// The conditionals of TensorFlow 1. Each node behind a `Switch` runs in an
// `scf.if` of its own, and a `Merge` takes the input that has come.

#include "converter/linalg/walk.h"
#include "llvm/ADT/STLExtras.h"

namespace graphlift::linalg {
namespace {

using Side = Guard::Side;

// Nesting in real graphs is a few levels deep.
constexpr size_t kMostSides = 64;

void Narrow(Guard& guard, const Side& side) {
  guard.is_dead |=
      llvm::is_contained(guard.sides, Side{side.predicate, !side.is_true});
  if (!llvm::is_contained(guard.sides, side)) guard.sides.push_back(side);
}

// What holds if either does. Nothing unless they are the two sides of one
// predicate, and alike otherwise.
std::optional<Guard> Either(Guard left, const Guard& right) {
  const auto is_own = [&](const Side& side) {
    return !llvm::is_contained(right.sides, side);
  };
  if (left.sides.size() != right.sides.size() ||
      llvm::count_if(left.sides, is_own) != 1)
    return std::nullopt;
  const auto own = llvm::find_if(left.sides, is_own);
  if (!llvm::is_contained(right.sides, Side{own->predicate, !own->is_true}))
    return std::nullopt;
  left.sides.erase(own);
  return left;
}

}  // namespace

Guard Walk::GuardOf(mlir::Operation* node, const LoweredValues& values) {
  Guard guard;
  if (DataflowOf(node) == Dataflow::kMerge) return guard;
  for (const mlir::Value input : node->getOperands()) {
    const auto found = values.find(input);
    if (found == values.end()) continue;
    guard.is_dead |= found->second.guard.is_dead;
    for (const Side& side : found->second.guard.sides) Narrow(guard, side);
    if (guard.sides.size() > kMostSides) {
      obstacles_.Need(
          obstacles_.Add(node, "it lies behind more than 64 Switch nodes"));
      return {};
    }
  }
  return guard;
}

Scalar Walk::Holds(const Guard& guard) {
  Scalar all = emitter_.Number(1, proto::DT_BOOL);
  for (const Side& side : guard.sides) {
    const Scalar truth =
        Tensor::Of(emitter_, side.predicate, proto::DT_BOOL).At();
    all = all & (side.is_true ? truth : !truth);
  }
  return all;
}

void Walk::Guarded(mlir::Operation* node, const Guard& guard, Results& outputs,
                   llvm::function_ref<void(Results&)> lower) {
  if (guard.sides.empty()) return lower(outputs);
  Results own = outputs;
  Choose(node, Holds(guard), 2, outputs, [&](size_t branch) {
    if (branch == 0) {
      lower(own);
      // What is found out in there holds after it too.
      for (auto [output, result] : llvm::zip(outputs, own)) {
        if (result.facts.shape.is_static())
          output.facts.shape = result.facts.shape;
      }
      return own;
    }
    // Nothing reads these, but a predicate that has not come must be false.
    for (auto [result, output] : llvm::zip(own, outputs)) {
      if (result.is_blocked() || !result.tensor.value) continue;
      Scalars sizes;
      for (const auto [axis, size] : llvm::enumerate(result.tensor.sizes)) {
        const shapes::Size fact =
            result.tensor.is_list ? shapes::Size() : output.facts.shape[axis];
        sizes.push_back(size.constant()
                            ? size
                            : symbols_.Find(fact).value_or(emitter_.Index(0)));
      }
      const bool is_list = result.tensor.is_list;
      result.tensor = (sizes.empty() ? Tensor::Zeros : Tensor::Empty)(
          emitter_, sizes, result.tensor.dtype);
      result.tensor.is_list = is_list;
    }
    return own;
  });
  for (Lowered& output : outputs) output.guard = guard;
}

void Walk::LowerSwitch(mlir::Operation* node, const Results& inputs,
                       Results& outputs) {
  const Lowered& predicate = inputs[1];
  // Without it, nothing tells which nodes run.
  if (predicate.is_blocked()) return Block(node, "", inputs, outputs);
  for (auto [port, output] : llvm::enumerate(outputs)) {
    Guard guard = output.guard;
    if (predicate.facts.is_constant()) {
      guard.is_dead = output.facts.is_dead;
    } else {
      Narrow(guard, {predicate.tensor.value, port == 1});
    }
    output = inputs[0];
    output.facts.is_dead = guard.is_dead;
    output.guard = std::move(guard);
  }
}

void Walk::LowerMerge(mlir::Operation* node, const Results& inputs,
                      Results& outputs) {
  llvm::SmallVector<int64_t, 2> live;
  for (const auto [index, input] : llvm::enumerate(inputs)) {
    if (!input.guard.is_dead) live.push_back(index);
  }
  const auto taken = [&](size_t branch) {
    const Tensor index =
        Tensor::FromScalar(emitter_.Index(live[branch]), proto::DT_INT32);
    return Results{inputs[live[branch]], {index, {shapes::Shape::Scalar()}}};
  };
  std::optional<Guard> guard;
  if (live.empty()) {
    outputs.assign(2, {.facts = {.is_dead = true}});
    guard = {.is_dead = true};
  } else if (live.size() == 1) {
    outputs = taken(0);
    guard = inputs[live[0]].guard;
  } else if (llvm::any_of(inputs, [](const Lowered& input) {
               return input.is_blocked();
             })) {
    return Block(node, "", inputs, outputs);
  } else if (live.size() == 2 &&
             (guard = Either(inputs[live[0]].guard, inputs[live[1]].guard))) {
    Choose(node, Holds(inputs[live[0]].guard), 2, outputs, taken);
  } else {
    return Block(node, "its inputs are not the two sides of one predicate",
                 inputs, outputs);
  }
  for (Lowered& output : outputs) output.guard = *guard;
}

}  // namespace graphlift::linalg
