// Collects the problems of one graph.

#ifndef GRAPHLIFT_CONVERTER_CHECK_FINDINGS_H_
#define GRAPHLIFT_CONVERTER_CHECK_FINDINGS_H_

#include <deque>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "graphlift/problem.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir_bridge/graph/graph.h"
#include "mlir_bridge/shapes/inference.h"

namespace graphlift::check {

class Findings {
 public:
  explicit Findings(const Graph& graph) : graph_(graph) {}

  const Graph& graph() const { return graph_; }

  // `op` is a node, a function, its `return`, the graph or its module.
  template <typename... Parts>
  void Error(mlir::Operation* op, const Parts&... cause) {
    Add(op, Problem::Severity::kError, absl::StrCat(cause...));
  }
  template <typename... Parts>
  void Warn(mlir::Operation* op, const Parts&... cause) {
    Add(op, Problem::Severity::kWarning, absl::StrCat(cause...));
  }
  bool HasError(mlir::Operation* op) const {
    return first_errors_.contains(op);
  }
  const llvm::DenseMap<mlir::Operation*, std::string>& first_errors() const {
    return first_errors_;
  }

  // A node's outputs, as its op and its attributes give them. Null if they do
  // not tell.
  const ArgLayout* OutputsOf(mlir::Operation* node);
  // The element type that a tensor has once it is exported, or DT_INVALID.
  proto::DataType TypeOf(mlir::Value tensor);

  // In the order of the module.
  std::vector<Problem> Take() &&;

 private:
  void Add(mlir::Operation* op, Problem::Severity severity, std::string cause);

  const Graph& graph_;
  llvm::DenseMap<mlir::Operation*, llvm::SmallVector<Problem, 0>> problems_;
  llvm::DenseMap<mlir::Operation*, std::string> first_errors_;
  llvm::DenseMap<mlir::Operation*, size_t> layout_of_;
  std::deque<std::optional<ArgLayout>> layouts_;
};

// Each has a file of its own.
void CheckOps(Findings& findings);
void CheckAttributes(mlir::Operation* node, const OpInfo& op,
                     Findings& findings);
void CheckEdges(Body body, Findings& findings);
void CheckCalls(Body body, Findings& findings);
void CheckMetaGraph(const shapes::Inference& inference, Findings& findings);

}  // namespace graphlift::check

#endif  // GRAPHLIFT_CONVERTER_CHECK_FINDINGS_H_
