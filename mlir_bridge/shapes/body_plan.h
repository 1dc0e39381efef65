// A body as a list of steps, so that it can be gone through many times.

#ifndef GRAPHLIFT_MLIR_BRIDGE_SHAPES_BODY_PLAN_H_
#define GRAPHLIFT_MLIR_BRIDGE_SHAPES_BODY_PLAN_H_

#include <cstdint>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "mlir_bridge/graph/graph.h"
#include "mlir_bridge/shapes/rule.h"

namespace graphlift::shapes {

// Each tensor has a slot: first the arguments, then one for all of which
// nothing can be known, and then the results. A node has at least one.
struct BodyPlan {
  struct Step {
    mlir::Operation* node;
    const OpInfo* op;  // Null if it is unknown, or the inputs do not fit it.
    const Rule* rule;  // May be null.
    Dataflow dataflow;
    int slot;  // Of its first result.
    int num_outputs;
    // Its part of `edges`.
    int first_edge = 0;
    int num_inputs = 0;
    int num_controls = 0;
    // A Merge with an input that comes later.
    bool heads_loop = false;
  };

  // The body must not be generic.
  BodyPlan(const Graph& graph, Body body);

  int SlotOf(mlir::Value value) const;
  llvm::ArrayRef<int> InputsOf(const Step& step) const {
    return llvm::ArrayRef(edges).slice(step.first_edge, step.num_inputs);
  }
  // The first slots of the nodes that it waits for.
  llvm::ArrayRef<int> ControlsOf(const Step& step) const {
    return llvm::ArrayRef(edges).slice(step.first_edge + step.num_inputs,
                                       step.num_controls);
  }

  Body body;
  int num_arguments = 0;
  int num_slots = 0;
  std::vector<Step> steps;  // Each after its inputs, but for those of loops.
  std::vector<int> edges;
  llvm::DenseMap<mlir::Operation*, int> slots;
  bool has_loops = false;
  int64_t cost = 1;  // Of going through it once.
};

}  // namespace graphlift::shapes

#endif  // GRAPHLIFT_MLIR_BRIDGE_SHAPES_BODY_PLAN_H_
