// One run through a body: its rules in order, and its loops until they settle.

#ifndef GRAPHLIFT_MLIR_BRIDGE_SHAPES_BODY_RUN_H_
#define GRAPHLIFT_MLIR_BRIDGE_SHAPES_BODY_RUN_H_

#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "mlir_bridge/shapes/body_plan.h"
#include "mlir_bridge/shapes/inference.h"
#include "mlir_bridge/shapes/stated.h"

namespace graphlift::shapes {

class BodyRun final : private Caller {
 public:
  struct Setting {
    InferenceOptions options;
    const FedShapes& fed;
    Caller& caller;
    Purpose purpose;
  };

  // The symbols of `arguments` are those from 1 to `num_symbols`.
  BodyRun(const BodyPlan& plan, const Setting& setting,
          std::vector<Facts> arguments, int num_symbols);

  // By slot. A node is dead at that of its first result.
  std::vector<Facts> facts;
  std::vector<bool> is_dead;
  llvm::MapVector<mlir::Operation*, std::string> contradictions;
  // For each node, the functions that its rule has followed.
  llvm::DenseSet<std::pair<mlir::Operation*, llvm::StringRef>> calls;
  int sweeps = 0;

 private:
  using Step = BodyPlan::Step;

  std::vector<Facts> Call(mlir::Attribute function,
                          std::vector<Facts> arguments,
                          Purpose purpose) override;

  // Gives whether anything changed.
  bool Sweep();
  bool Update(const Step& step);
  void Evaluate(const Step& step, llvm::MutableArrayRef<Facts> outputs);
  void Apply(const Step& step, llvm::ArrayRef<const Facts*> inputs,
             llvm::MutableArrayRef<Facts> outputs);
  void HoldToStatedShapes(const Step& step,
                          llvm::MutableArrayRef<Facts> outputs);
  void NameSizes(Facts& tensor);

  const BodyPlan& plan_;
  const Setting& setting_;
  int num_symbols_;
  mlir::Operation* current_ = nullptr;
  // These are for loops: when each slot changed, and when each step ran.
  int clock_ = 0;
  std::vector<int> changed_at_;
  std::vector<int> ran_at_;
  // How many symbols there were before the first loop.
  std::optional<int> outer_symbols_;
  // All that has come into the head of a loop so far.
  llvm::DenseMap<mlir::Operation*, Facts> carried_;
};

}  // namespace graphlift::shapes

#endif  // GRAPHLIFT_MLIR_BRIDGE_SHAPES_BODY_RUN_H_
