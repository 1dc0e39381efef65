// Works out what can be known of each tensor in a graph and its functions.

#ifndef GRAPHLIFT_MLIR_BRIDGE_SHAPES_INFERENCE_H_
#define GRAPHLIFT_MLIR_BRIDGE_SHAPES_INFERENCE_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "mlir_bridge/graph/graph.h"
#include "mlir_bridge/shapes/facts.h"

namespace graphlift::shapes {

struct BodyPlan;

struct InferenceOptions {
  // Sees what TensorFlow sees when it loads a graph: each function alone, with
  // the shapes that it states, both sides of each Switch, and `_output_shapes`.
  bool as_loaded = false;
  // A function in no module that runs too, on what its arguments' types say.
  tfg::FuncOp entry;
};

// The facts of a function hold for all of its calls. A generic function has
// none of its own. It only reads the IR, and knows nothing of later edits.
class Inference {
 public:
  explicit Inference(const Graph& graph, InferenceOptions options = {});
  ~Inference();

  // Symbols mean the same only within one body.
  const Facts& operator[](mlir::Value tensor) const;
  // Whether the node lies behind a Switch that never sends it anything.
  bool IsDead(mlir::Operation* node) const;

  // What a function would give for these arguments, as `Caller::Call` tells it.
  // No facts of the graph change.
  std::vector<Facts> Try(mlir::Attribute function,
                         std::vector<Facts> arguments);

  // The nodes that cannot run with the shapes that reach them, and why.
  using Contradictions = llvm::MapVector<mlir::Operation*, std::string>;
  const Contradictions& contradictions() const { return contradictions_; }

 private:
  class Interpreter;

  struct BodyFacts {
    std::unique_ptr<BodyPlan> plan;
    // By slot, and empty until the body has run.
    std::vector<Facts> facts;
    std::vector<bool> is_dead;
  };

  llvm::DenseMap<mlir::Block*, BodyFacts> bodies_;
  Contradictions contradictions_;
  Facts unknown_;
  std::unique_ptr<Interpreter> interpreter_;
};

// Puts the facts into the types of a body's results, and into those of the
// function that it is.
void RefineTypes(const Inference& inference, Body body);

}  // namespace graphlift::shapes

#endif  // GRAPHLIFT_MLIR_BRIDGE_SHAPES_INFERENCE_H_
