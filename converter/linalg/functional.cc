// `If`, `Case` and `While`, whose functions are lowered in place.

#include <optional>
#include <vector>

#include "converter/linalg/walk.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir_bridge/graph/calls.h"
#include "mlir_bridge/shapes/branches.h"
#include "proto/base/status.h"

namespace graphlift::linalg {
namespace {

using ::graphlift::shapes::Facts;
using ::graphlift::shapes::Shape;

constexpr int kDeepestNesting = 64;

Shape StoredShape(const Lowered& example, const Facts& facts) {
  if (!example.tensor.is_list) return facts.shape;
  return facts.contents
             ? Shape{facts.contents->length} + facts.contents->ShapeOf(0)
             : Shape();
}

// Any other tensor than a scalar is true unless it is empty.
Scalar Truth(const Tensor& condition) {
  return NotEqual(condition.rank() == 0 ? condition.At() : condition.Count(),
                  0);
}

// Whether the loop's body hands the argument on as it is.
bool IsInvariant(tfg::FuncOp body, size_t index) {
  const mlir::OperandRange results = tfg::DataOperands(&body.getBlock().back());
  if (index >= results.size() || index >= body.getNumDataArguments())
    return false;
  mlir::Value value = results[index];
  constexpr int kMostIdentities = 8;
  for (int step = 0; step < kMostIdentities; ++step) {
    mlir::Operation* source = value.getDefiningOp();
    if (source == nullptr || !IsOp(source, {"Identity"}) ||
        tfg::DataOperands(source).empty())
      break;
    value = source->getOperand(0);
  }
  return value == body.getDataArgument(index);
}

}  // namespace

Walk::Results Walk::LowerFunction(mlir::Operation* node, mlir::Attribute target,
                                  const Results& arguments, size_t count) {
  tfg::FuncOp function = graph_.function(FunctionName(target));
  const char* refusal =
      !function || function.getGeneric() ? "its function is missing, or generic"
      : function.getNumDataArguments() != arguments.size() ||
              function.getFunctionType().getNumResults() != count
          ? "its function does not fit it"
      : depth_ == kDeepestNesting ? "its functions nest more than 64 deep"
      : work_left_ < 0 ? "its functions would multiply past the limit"
                       : nullptr;
  if (refusal != nullptr) {
    const Obstacles::Id id = obstacles_.Add(node, refusal);
    obstacles_.Need(id);
    return Results(count, {.obstacle = id});
  }
  LoweredValues values;
  for (const auto [index, argument] : llvm::enumerate(arguments)) {
    (values[function.getDataArgument(index)] = argument).guard = {};
    values[function.getControlArgument(index)] = {};
  }
  mlir::Operation* last = &function.getBlock().back();
  ++depth_;
  LowerBody(last->getOperands(), values);
  --depth_;
  Results results;
  for (const mlir::Value result : tfg::DataOperands(last)) {
    Lowered& lowered = results.emplace_back(values.lookup(result));
    if (lowered.guard.is_dead || !lowered.guard.sides.empty() ||
        errors_.contains(last))
      lowered = {.obstacle =
                     obstacles_.Add(node, "its function may lack a result")};
  }
  return results;
}

mlir::RankedTensorType Walk::SharedType(const Lowered& example,
                                        const Facts& facts) {
  const Shape shape = StoredShape(example, facts);
  const Tensor& tensor = example.tensor;
  // The items of a list must have one shape, which is known beforehand.
  if (!shape.has_rank() || (tensor.is_list && !symbols_.Find(shape.From(1))))
    return nullptr;
  if (tensor.value && !Meet(shape, Shape::Of(tensor.value.getType())))
    return nullptr;
  return llvm::cast<mlir::RankedTensorType>(
      shape.ToType(ElementType(tensor.dtype, graph_.context())));
}

mlir::Value Walk::Share(const Lowered& value, const Facts& facts) {
  const Shape shape = StoredShape(value, facts);
  Tensor tensor = value.tensor.is_list
                      ? Materialize(value.tensor, *symbols_.Find(shape.From(1)))
                      : value.tensor;
  for (const auto [own, size] : llvm::zip(tensor.sizes, shape.sizes()))
    emitter_.Same(own, symbols_.Find(size).value_or(own));
  return emitter_.Make("tensor.cast", tensor.value, SharedType(value, facts));
}

Lowered Walk::Receive(mlir::Value value, const Lowered& example,
                      const Facts& facts) {
  Tensor tensor = Tensor::Of(emitter_, value, example.tensor.dtype);
  tensor.is_list = example.tensor.is_list;
  const Shape shape = StoredShape(example, facts);
  for (auto [own, size] : llvm::zip(tensor.sizes, shape.sizes()))
    own = symbols_.Find(size).value_or(own);
  return Reconcile(tensor, facts);
}

void Walk::LowerBranches(mlir::Operation* node, const Results& inputs,
                         Results& outputs) {
  const Results arguments(inputs.begin() + 1, inputs.end());
  if (const mlir::Attribute taken =
          shapes::TakenBranch(node, inputs[0].facts)) {
    outputs = LowerFunction(node, taken, arguments, outputs.size());
    return;
  }
  const llvm::SmallVector<mlir::Attribute> branches = shapes::BranchesOf(node);
  if (inputs[0].is_blocked() || inputs[0].tensor.is_list) {
    Block(node, inputs[0].is_blocked() ? "" : "its predicate is a list", inputs,
          outputs);
    return;
  }
  const bool is_if = IsOp(node, {"If", "StatelessIf"});
  const Tensor& predicate = inputs[0].tensor;
  const std::optional<Scalar> choice =
      is_if ? Truth(predicate) : OnlyElement(predicate, Guard());
  if (!choice) return Block(node, "its index is no scalar", inputs, outputs);
  Choose(node, is_if ? *choice : choice->ToIndex(), branches.size(), outputs,
         [&](size_t index) {
           return LowerFunction(node, branches[index], arguments,
                                outputs.size());
         });
}

void Walk::Choose(mlir::Operation* node, Scalar choice, size_t count,
                  Results& outputs, llvm::function_ref<Results(size_t)> lower) {
  mlir::OpBuilder& builder = emitter_.builder;
  const mlir::OpBuilder::InsertPoint outside = builder.saveInsertionPoint();
  // Which results there are shows only once the branches are lowered.
  std::vector<mlir::Region> regions(count);
  std::vector<Results> branches;
  for (auto [index, region] : llvm::enumerate(regions)) {
    builder.createBlock(&region);
    branches.push_back(lower(index));
  }
  llvm::SmallVector<size_t> ports;
  llvm::SmallVector<mlir::Type> types;
  for (auto [port, output] : llvm::enumerate(outputs)) {
    const auto own = llvm::map_to_vector(
        branches, [&](const Results& each) { return each[port].obstacle; });
    if ((output.obstacle = obstacles_.Add(node, "", own)) != Obstacles::kNone)
      continue;
    const auto shared = llvm::map_to_vector(branches, [&](const Results& each) {
      return SharedType(each[port], output.facts);
    });
    if (!shared[0] || !llvm::all_equal(shared)) {
      output.obstacle = obstacles_.Add(
          node, "its branches give no one rank, or lists of no one shape", {},
          Obstacles::Remedy::kShapes);
      continue;
    }
    ports.push_back(port);
    types.push_back(shared[0]);
  }
  for (auto [region, results] : llvm::zip(regions, branches)) {
    builder.setInsertionPointToEnd(&region.front());
    const auto values = llvm::map_to_vector(ports, [&](size_t port) {
      return Share(results[port], outputs[port].facts);
    });
    builder.create<mlir::scf::YieldOp>(emitter_.location, values);
  }
  builder.restoreInsertionPoint(outside);
  mlir::Operation* op = nullptr;
  if (choice.type().isIndex()) {
    op = builder.create<mlir::scf::IndexSwitchOp>(
        emitter_.location, types, choice.value,
        llvm::to_vector(llvm::seq<int64_t>(count - 1)), count - 1);
    // Its default, which is the last branch, is its first region.
    for (auto [index, region] : llvm::enumerate(regions))
      op->getRegion((index + 1) % count).takeBody(region);
  } else {
    op = builder.create<mlir::scf::IfOp>(emitter_.location, types, choice.value,
                                         /*addThenBlock=*/false,
                                         /*addElseBlock=*/false);
    for (auto [index, region] : llvm::enumerate(regions))
      op->getRegion(index).takeBody(region);
  }
  for (const auto [port, value] : llvm::zip(ports, op->getResults()))
    outputs[port] = Receive(value, branches[0][port], outputs[port].facts);
}

void Walk::LowerWhile(mlir::Operation* node, const Results& inputs,
                      Results& outputs) {
  tfg::FuncOp body = graph_.function(FunctionName(node->getAttr("body")));
  std::vector<size_t> carried;
  for (auto [index, input, output] : llvm::enumerate(inputs, outputs)) {
    if (input.is_blocked() || (body && IsInvariant(body, index))) {
      output = input;
    } else if (SharedType(input, output.facts)) {
      carried.push_back(index);
    } else {
      output.obstacle = obstacles_.Add(
          node, "it carries a tensor of no one rank, or a list of no one shape",
          {}, Obstacles::Remedy::kShapes);
    }
  }
  while (!TryWhile(node, inputs, carried, outputs)) continue;
}

bool Walk::TryWhile(mlir::Operation* node, const Results& inputs,
                    std::vector<size_t>& carried, Results& outputs) {
  mlir::OpBuilder& builder = emitter_.builder;
  const auto share = [&](const Results& all) {
    return llvm::map_to_vector(carried, [&](size_t index) {
      return Share(all[index], outputs[index].facts);
    });
  };
  const auto receive = [&](mlir::ValueRange values) {
    Results all = outputs;
    for (const auto [index, value] : llvm::zip(carried, values))
      all[index] = Receive(value, inputs[index], outputs[index].facts);
    return all;
  };
  const llvm::SmallVector<mlir::Value> start = share(inputs);
  const auto types = llvm::to_vector(mlir::ValueRange(start).getTypes());
  auto loop =
      builder.create<mlir::scf::WhileOp>(emitter_.location, types, start);
  const auto enter = [&](mlir::Region& region) {
    return builder
        .createBlock(
            &region, {}, types,
            llvm::SmallVector<mlir::Location>(types.size(), emitter_.location))
        ->getArguments();
  };

  const mlir::ValueRange tested = enter(loop.getBefore());
  const Lowered go =
      LowerFunction(node, node->getAttr("cond"), receive(tested), 1)[0];
  obstacles_.Need(go.tensor.is_list
                      ? obstacles_.Add(node, "its condition is a list")
                      : go.obstacle);
  const bool has_condition = !go.is_blocked() && !go.tensor.is_list;
  builder.create<mlir::scf::ConditionOp>(
      emitter_.location,
      (has_condition ? Truth(go.tensor) : emitter_.Number(0, proto::DT_BOOL))
          .value,
      tested);

  const Results next =
      LowerFunction(node, node->getAttr("body"),
                    receive(enter(loop.getAfter())), outputs.size());
  const size_t lost = std::erase_if(carried, [&](size_t index) {
    Lowered& output = outputs[index];
    output.obstacle =
        next[index].is_blocked() || SharedType(next[index], output.facts)
            ? next[index].obstacle
            : obstacles_.Add(node, "its body changes a shape that it states");
    return output.is_blocked();
  });
  if (lost == 0)
    builder.create<mlir::scf::YieldOp>(emitter_.location, share(next));
  builder.setInsertionPointAfter(loop);
  if (lost == 0) {
    outputs = receive(loop.getResults());
    return true;
  }
  loop->remove();
  discarded_.emplace_back(loop.getOperation());
  return false;
}

}  // namespace graphlift::linalg
