// Goes through a body, and lowers each node that its results need.
//
// Each node's shape rule runs again on the way, on what is known there. So a
// function is lowered for the very shapes of each place that uses it.

#ifndef GRAPHLIFT_CONVERTER_LINALG_WALK_H_
#define GRAPHLIFT_CONVERTER_LINALG_WALK_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "converter/linalg/lowering.h"
#include "converter/linalg/obstacles.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir/IR/OwningOpRef.h"
#include "mlir_bridge/graph/graph.h"
#include "mlir_bridge/shapes/inference.h"
#include "mlir_bridge/shapes/rule.h"

namespace graphlift::linalg {

// The sides of the `Switch` nodes that a tensor lies behind.
struct Guard {
  struct Side {
    mlir::Value predicate;  // A tensor.
    bool is_true;

    bool operator==(const Side&) const = default;
  };

  llvm::SmallVector<Side, 0> sides;
  bool is_dead = false;
};

// A tensor of the graph, or a control token.
struct Lowered {
  bool is_blocked() const { return obstacle != Obstacles::kNone; }

  Tensor tensor;  // Nothing if it is blocked or dead.
  shapes::Facts facts;
  Obstacles::Id obstacle = Obstacles::kNone;
  Guard guard;
};

using LoweredValues = llvm::DenseMap<mlir::Value, Lowered>;

class Walk final : private shapes::Caller {
 public:
  Walk(const Graph& graph, Emitter& emitter);

  // Lowers what `roots` need, but for the nodes that `values` has already.
  void LowerBody(mlir::ValueRange roots, LoweredValues& values);

  // Holds a tensor to its facts, and adds to those what it tells.
  Lowered Reconcile(const Tensor& tensor, shapes::Facts facts);
  // What a Placeholder declares.
  shapes::Facts Declared(mlir::Operation* placeholder);

  // Whether a tensor with this guard comes.
  Scalar Holds(const Guard& guard);

  Obstacles& obstacles() { return obstacles_; }

 private:
  using Results = std::vector<Lowered>;

  std::vector<shapes::Facts> Call(mlir::Attribute function,
                                  std::vector<shapes::Facts> arguments,
                                  Purpose purpose) override;

  Results LowerNode(mlir::Operation* node, const Results& inputs,
                    const Guard& guard);
  // Sets the tensors of `outputs`, which have their facts, or their obstacles.
  void Dispatch(const shapes::NodeView& view, const Lowering& lowering,
                const Results& inputs, Results& outputs, const Guard& guard);
  void Apply(const shapes::NodeView& view, const Lowering& lowering,
             const Results& inputs, Results& outputs);
  // For what TensorFlow takes as a scalar. Nothing if the tensor cannot have
  // just one element; a dynamic size is asserted.
  std::optional<Scalar> OnlyElement(const Tensor& tensor, const Guard& guard);
  void Block(mlir::Operation* node, std::string cause, const Results& inputs,
             Results& outputs,
             Obstacles::Remedy remedy = Obstacles::Remedy::kCut);
  // Nothing unless the facts tell every element.
  std::optional<Tensor> FromFacts(const shapes::Facts& facts);

  // These are in functional.cc.
  Results LowerFunction(mlir::Operation* node, mlir::Attribute function,
                        const Results& arguments, size_t count);
  void LowerBranches(mlir::Operation* node, const Results& inputs,
                     Results& outputs);
  void LowerWhile(mlir::Operation* node, const Results& inputs,
                  Results& outputs);
  // Builds one loop. Gives false if a tensor turns out to be blocked in it.
  bool TryWhile(mlir::Operation* node, const Results& inputs,
                std::vector<size_t>& carried, Results& outputs);
  // The type that a tensor has where paths meet. Null if its facts tell none.
  mlir::RankedTensorType SharedType(const Lowered& example,
                                    const shapes::Facts& facts);
  mlir::Value Share(const Lowered& value, const shapes::Facts& facts);
  Lowered Receive(mlir::Value value, const Lowered& example,
                  const shapes::Facts& facts);
  // An `scf.if` of two branches, or for an index an `scf.index_switch`.
  void Choose(mlir::Operation* node, Scalar choice, size_t count,
              Results& outputs,
              llvm::function_ref<Results(size_t branch)> lower);

  // These are in dataflow.cc.
  Guard GuardOf(mlir::Operation* node, const LoweredValues& values);
  // Runs `lower`, which sets `outputs`, only where the guard holds.
  void Guarded(mlir::Operation* node, const Guard& guard, Results& outputs,
               llvm::function_ref<void(Results&)> lower);
  void LowerSwitch(mlir::Operation* node, const Results& inputs,
                   Results& outputs);
  void LowerMerge(mlir::Operation* node, const Results& inputs,
                  Results& outputs);

  const Graph& graph_;
  Emitter& emitter_;
  Symbols symbols_;
  Obstacles obstacles_;
  shapes::Inference inference_;
  const llvm::DenseMap<mlir::Operation*, std::string> errors_;
  // Loops that were built in vain. Maps still know values of theirs.
  std::vector<mlir::OwningOpRef<mlir::Operation*>> discarded_;
  int64_t work_left_;
  int depth_ = 0;
};

}  // namespace graphlift::linalg

#endif  // GRAPHLIFT_CONVERTER_LINALG_WALK_H_
