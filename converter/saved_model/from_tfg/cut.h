// Copies the part of the main graph that one exported function runs.

#ifndef GRAPHLIFT_CONVERTER_SAVED_MODEL_FROM_TFG_CUT_H_
#define GRAPHLIFT_CONVERTER_SAVED_MODEL_FROM_TFG_CUT_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "converter/executor/losses.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "mlir/IR/OwningOpRef.h"
#include "mlir_bridge/graph/create_node.h"
#include "mlir_bridge/graph/graph.h"

namespace graphlift::saved_model {

// A tensor of the graph that a global tensor or an asset stands in for.
struct Binding {
  int symbol;           // Several tensors may have the same.
  mlir::Type type;      // Of the argument.
  bool is_ref = false;  // Whether the graph has a reference, and no handle.
};

using Bindings = llvm::DenseMap<mlir::Value, Binding>;

struct CutPlan {
  std::vector<std::pair<mlir::Value, mlir::Type>> inputs;
  // The results, and the control tokens of the nodes that must run.
  Values outputs;
  Values targets;
};

struct Cut {
  // It is in no module, and is only fit to be converted.
  mlir::OwningOpRef<tfg::FuncOp> function;
  // One for each argument after the inputs.
  std::vector<int> symbols;
};

class Cutter {
 public:
  // The main graph's results must be spelled out.
  Cutter(const Graph& graph, const Bindings& bindings,
         executor::Losses& losses);

  absl::StatusOr<Cut> Make(const CutPlan& plan);

  // Whether a function so far has the node, or an argument in its place.
  bool IsUsed(mlir::Operation* node) const { return used_.contains(node); }

 private:
  const Graph& graph_;
  const Bindings& bindings_;
  executor::Losses& losses_;
  llvm::DenseSet<mlir::Operation*> used_;
  int64_t spare_nodes_;
};

}  // namespace graphlift::saved_model

#endif  // GRAPHLIFT_CONVERTER_SAVED_MODEL_FROM_TFG_CUT_H_
