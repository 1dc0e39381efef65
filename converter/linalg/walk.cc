#include "converter/linalg/walk.h"

#include "converter/check/check_module.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "mlir_bridge/graph/effects.h"
#include "mlir_bridge/graph/walk.h"
#include "mlir_bridge/shapes/branches.h"
#include "mlir_bridge/values/types.h"
#include "proto/tensor/dtype.h"

namespace graphlift::linalg {
namespace {

using ::graphlift::shapes::Facts;
using ::graphlift::shapes::NodeView;

// A function is lowered once for each use. That may come to this many nodes,
// and to so many times those of the model.
constexpr int64_t kSpareNodes = 1 << 18;
constexpr int64_t kGrowthFactor = 16;

bool IsLoop(mlir::Operation* node) {
  return IsOp(node, {"While", "StatelessWhile"});
}

std::string WhyNoLowering(mlir::Operation* node) {
  if (DataflowOf(node) != Dataflow::kNone)
    return "loops of TensorFlow 1 are not lowered";
  return "it has no lowering";
}

// Empty if all of its tensors hold numbers, or are lists that it can take.
std::string WhyNoType(mlir::Operation* node, const Lowering& lowering) {
  auto types = llvm::to_vector(tfg::DataOperands(node).getTypes());
  llvm::append_range(types, tfg::DataResults(node).getTypes());
  for (const mlir::Type type : types) {
    const proto::DataType dtype = DataTypeOf(type);
    if (!ElementType(dtype, node->getContext()) &&
        !(lowering.takes_lists && dtype == proto::DT_VARIANT))
      return absl::StrCat(DataTypeName(dtype), " is not lowered");
  }
  return "";
}

}  // namespace

Walk::Walk(const Graph& graph, Emitter& emitter)
    : graph_(graph),
      emitter_(emitter),
      symbols_(emitter),
      inference_(graph),
      errors_(check::FindErrors(graph)),
      work_left_(kSpareNodes) {
  for (const Body body : graph.bodies())
    work_left_ += kGrowthFactor * body.block().getOperations().size();
}

std::vector<Facts> Walk::Call(mlir::Attribute function,
                              std::vector<Facts> arguments, Purpose) {
  return inference_.Try(function, std::move(arguments));
}

void Walk::LowerBody(mlir::ValueRange roots, LoweredValues& values) {
  PostOrder order;
  for (const mlir::Value root : roots) {
    if (mlir::Operation* node = SourceOf(root).node) order.Add(node);
  }
  work_left_ -= std::ssize(order.nodes()) + std::ssize(roots);
  const mlir::Location outer = emitter_.location;
  for (mlir::Operation* node : order.nodes()) {
    if (values.contains(tfg::ControlResult(node))) continue;
    emitter_.location =
        mlir::NameLoc::get(emitter_.builder.getStringAttr(tfg::NodeName(node)));
    Results inputs;
    for (const mlir::Value input : tfg::DataOperands(node)) {
      const auto found = values.find(input);
      inputs.push_back(
          found != values.end()
              ? found->second
              : Lowered{.obstacle = obstacles_.Add(
                            node, "loops of TensorFlow 1 are not lowered")});
    }
    Guard guard = GuardOf(node, values);
    Results outputs =
        guard.is_dead ? Results(tfg::DataResults(node).size(),
                                {.facts = {.is_dead = true}, .guard = guard})
                      : LowerNode(node, inputs, guard);
    if (IsOp(node, {"Merge"}) && !outputs.empty()) guard = outputs[0].guard;
    values[tfg::ControlResult(node)] = {.guard = std::move(guard)};
    for (auto [result, output] : llvm::zip(tfg::DataResults(node), outputs))
      values[result] = std::move(output);
  }
  emitter_.location = outer;
}

Facts Walk::Declared(mlir::Operation* placeholder) {
  Facts facts = {inference_[placeholder->getResult(0)].shape};
  facts.MapSymbols([](int) { return shapes::Size(); });  // They are not ours.
  return facts;
}

Walk::Results Walk::LowerNode(mlir::Operation* node, const Results& inputs,
                              const Guard& guard) {
  Results outputs(tfg::DataResults(node).size(), {.guard = guard});
  const OpInfo* op = graph_.op(node);
  const shapes::Rule* rule = op ? shapes::FindRule(*op) : nullptr;
  const Lowering* lowering =
      op && op->origin() != OpOrigin::kFunction && (rule || outputs.empty())
          ? FindLowering(op->name())
          : nullptr;
  if (op == nullptr || errors_.contains(node)) {
    Block(node, op ? errors_.at(node) : "the op is unknown", inputs, outputs);
    return outputs;
  }
  const auto known = llvm::map_to_vector(
      inputs, [](const Lowered& input) { return &input.facts; });
  std::vector<Facts> facts(outputs.size());
  shapes::Site site(NodeView(node, *op, known), facts, *this);
  if (rule != nullptr) rule->Apply(site);
  if (site.ok()) {
    for (auto [output, own] : llvm::zip(outputs, facts))
      output.facts = std::move(own);
  }
  if (lowering != nullptr && !site.ok()) {
    Block(node, site.cause(), inputs, outputs);
  } else if (!outputs.empty() && EffectsOf(node, graph_) == 0 && rule &&
             rule->function != shapes::Forward && !shapes::HasBranches(node) &&
             !IsLoop(node) && llvm::all_of(outputs, [&](Lowered& output) {
               // Shape arithmetic needs no lowering, and no value of its
               // inputs.
               output.tensor = FromFacts(output.facts).value_or(Tensor());
               return output.tensor.value != nullptr;
             })) {
    return outputs;
  } else if (lowering == nullptr) {
    Block(node, WhyNoLowering(node), inputs, outputs);
  } else {
    Dispatch(site, *lowering, inputs, outputs, guard);
  }
  return outputs;
}

void Walk::Dispatch(const NodeView& view, const Lowering& lowering,
                    const Results& inputs, Results& outputs,
                    const Guard& guard) {
  mlir::Operation* node = view.node();
  if (lowering.lower != nullptr) {
    Guarded(node, guard, outputs,
            [&](Results& own) { Apply(view, lowering, inputs, own); });
  } else if (shapes::HasBranches(node)) {
    Guarded(node, guard, outputs,
            [&](Results& own) { LowerBranches(node, inputs, own); });
  } else if (IsLoop(node)) {
    Guarded(node, guard, outputs,
            [&](Results& own) { LowerWhile(node, inputs, own); });
  } else if (IsOp(node, {"Switch"})) {
    LowerSwitch(node, inputs, outputs);
  } else if (IsOp(node, {"Merge"})) {
    LowerMerge(node, inputs, outputs);
  } else if (IsOp(node, {"Assert"})) {
    // What it would print is not needed.
    if (inputs[0].is_blocked()) return obstacles_.Need(inputs[0].obstacle);
    const std::optional<Scalar> condition =
        OnlyElement(inputs[0].tensor, guard);
    if (!condition)
      return obstacles_.Need(
          obstacles_.Add(node, "its condition is no scalar"));
    emitter_.Assert(!Holds(guard) | *condition, "the assertion failed");
  } else if (IsOp(node, {"Placeholder", "PlaceholderV2"})) {
    Block(node, "it is no input of the entry", inputs, outputs);
  } else {
    for (auto [output, input] : llvm::zip(outputs, inputs))
      (output = input).guard = guard;
  }
}

void Walk::Apply(const NodeView& view, const Lowering& lowering,
                 const Results& inputs, Results& outputs) {
  mlir::Operation* node = view.node();
  if (llvm::any_of(inputs,
                   [](const Lowered& input) { return input.is_blocked(); }))
    return Block(node, "", inputs, outputs);
  if (std::string why = WhyNoType(node, lowering); !why.empty())
    return Block(node, std::move(why), inputs, outputs);
  if (!outputs[0].facts.shape.has_rank() && !lowering.takes_lists)
    return Block(node, "the rank of its output is not known", inputs, outputs,
                 Obstacles::Remedy::kShapes);
  const auto tensors = llvm::map_to_vector(
      inputs, [](const Lowered& input) { return input.tensor; });
  const auto facts = llvm::map_to_vector(
      outputs, [](const Lowered& output) { return output.facts; });
  Node site(view, tensors, facts, symbols_, emitter_);
  lowering.lower(site);
  if (!site.ok()) return Block(node, site.cause(), inputs, outputs);
  for (const auto [port, output, result] :
       llvm::enumerate(outputs, site.results)) {
    if (result.emitter == nullptr) {
      output.obstacle = obstacles_.Add(
          node, absl::StrCat("its output ", port, " is not lowered"));
    } else {
      output = Reconcile(result, output.facts);
    }
  }
}

std::optional<Scalar> Walk::OnlyElement(const Tensor& tensor,
                                        const Guard& guard) {
  if (tensor.is_list || llvm::any_of(tensor.sizes, [](Scalar size) {
        return size.constant().value_or(1) != 1;
      })) {
    return std::nullopt;
  }
  for (const Scalar size : tensor.sizes) {
    if (!size.constant())
      emitter_.Assert(!Holds(guard) | Equal(size, 1), "a scalar is needed");
  }
  return tensor.At(Scalars(tensor.rank(), emitter_.Index(0)));
}

void Walk::Block(mlir::Operation* node, std::string cause,
                 const Results& inputs, Results& outputs,
                 Obstacles::Remedy remedy) {
  const Obstacles::Id id = obstacles_.Add(
      node, std::move(cause),
      llvm::map_to_vector(inputs,
                          [](const Lowered& input) { return input.obstacle; }),
      remedy);
  for (Lowered& output : outputs) {
    output.obstacle = id;
    output.tensor = {};
  }
  // Random numbers that nothing reads are no side effect.
  const OpInfo* op = graph_.op(node);
  if ((EffectsOf(node, graph_) & kWrites) &&
      (op == nullptr || op->FindAttr("seed") == nullptr))
    obstacles_.Need(id);
}

std::optional<Tensor> Walk::FromFacts(const Facts& facts) {
  if (!facts.elements) return std::nullopt;
  const proto::DataType dtype = facts.elements->dtype;
  if (facts.is_constant()) {
    mlir::MLIRContext* context = graph_.context();
    const mlir::Type element = ElementType(dtype, context);
    return Tensor::Of(emitter_,
                      emitter_.Constant(facts.ToAttr(context).bitcast(element)),
                      dtype);
  }
  Scalars elements;
  for (const shapes::Size value : facts.elements->values) {
    if (value.is_unknown() || shapes::IsFloat(dtype)) return std::nullopt;
    elements.push_back(*symbols_.Find(value));
  }
  return Tensor::FromElements(emitter_, *symbols_.Find(facts.shape), elements,
                              dtype);
}

Lowered Walk::Reconcile(const Tensor& tensor, Facts facts) {
  facts.is_dead = false;
  if (tensor.is_list) return {tensor, std::move(facts)};
  if (facts.shape.rank() != tensor.rank() || !facts.shape.has_rank())
    facts = {shapes::Shape::OfRank(tensor.rank())};
  Scalars sizes = tensor.sizes;
  for (auto [size, fact] : llvm::zip(sizes, facts.shape.sizes())) {
    if (size.constant() && fact.is_known() && !size.Is(*fact))
      facts.elements = nullptr;
    if (!size.constant()) size = symbols_.Find(fact).value_or(size);
    fact = symbols_.Name(size);
  }
  return {tensor.WithSizes(sizes), std::move(facts)};
}

}  // namespace graphlift::linalg
