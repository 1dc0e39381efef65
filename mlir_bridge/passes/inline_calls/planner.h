// Decides which calls are inlined, and counts the result before it is built.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_INLINE_CALLS_PLANNER_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_INLINE_CALLS_PLANNER_H_

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "mlir_bridge/graph/graph_edit.h"
#include "mlir_bridge/graph/growth.h"
#include "mlir_bridge/passes/inline_calls/call_site.h"
#include "mlir_bridge/passes/inline_calls/callee.h"
#include "mlir_bridge/passes/inline_calls/inline_calls.h"

namespace graphlift::passes {

class Planner {
 public:
  Planner(GraphEdit& graph, StayingCalls staying)
      : graph_(graph), staying_(staying) {}

  // Refuses recursion, and calls that pass a limit together with those planned
  // before. Warns of the calls that stay. The body may be edited afterwards:
  // its callers get what it was, so the order of bodies does not matter.
  absl::StatusOr<Outline> Plan(Body body);

 private:
  // In floating point, since sixty doublings overflow an integer.
  struct Size {
    double nodes = 0;
    double edges = 0;
    double bytes = 0;

    void Add(const Size& other);
  };

  struct Instance {
    Callee callee;
    absl::Status obstacle;  // Why it cannot be inlined.
  };

  // A body whose calls are being resolved.
  struct Visit {
    Instance* instance;
    mlir::Operation* function;  // In the module; null for the outermost visit.
    llvm::DenseSet<mlir::Operation*> on_cycle;
    size_t next = 0;
  };

  static Visit Begin(Body body, Instance& instance, mlir::Operation* function);
  // Resolves the next node of the innermost visit, or begins one for its
  // callee.
  absl::Status Step(std::vector<Visit>& visits);
  absl::Status Instantiate(const CallTarget& target, Instance& instance,
                           std::vector<Visit>& visits);
  void Finish(Instance& instance);
  absl::Status CheckLimits() const;
  void WarnOfStaying(mlir::Operation* call, const absl::Status& cause);
  double BytesOf(mlir::Attribute attr);

  GraphEdit& graph_;
  StayingCalls staying_;
  // By function and bindings.
  llvm::DenseMap<std::pair<mlir::Operation*, mlir::Attribute>,
                 std::unique_ptr<Instance>>
      instances_;
  llvm::DenseMap<const Callee*, Size> sizes_;
  llvm::DenseMap<mlir::Operation*, mlir::OwningOpRef<tfg::FuncOp>> unedited_;
  llvm::DenseSet<mlir::Operation*> instantiated_;
  llvm::DenseSet<mlir::Operation*> being_visited_;
  llvm::DenseMap<mlir::Attribute, double> bytes_;
  Growth growth_;
  Size added_;
  double unrepeated_bytes_ = 0;
  size_t further_instances_size_ = 0;
};

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_INLINE_CALLS_PLANNER_H_
