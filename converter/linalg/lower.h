// Lowers a frozen `tfg` graph to MLIR's own dialects. docs/linalg.md has the
// rules.

#ifndef GRAPHLIFT_CONVERTER_LINALG_LOWER_H_
#define GRAPHLIFT_CONVERTER_LINALG_LOWER_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/OwningOpRef.h"
#include "mlir_bridge/graph/graph.h"

namespace graphlift::linalg {

// Makes them available. None is loaded until it is needed.
void RegisterUpstreamDialects(mlir::DialectRegistry& registry);

struct Endpoint {
  std::string name;  // What `@main` calls it.
  std::string
      tensor;  // In the graph. An output may also be a node that must run.
};

struct Entry {
  std::vector<Endpoint> inputs;  // Placeholders.
  std::vector<Endpoint> outputs;
};

// The graph has no variables and no calls. It is only read, and the new module
// shares its weights.
absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> Lower(const Graph& graph,
                                                        const Entry& entry);

}  // namespace graphlift::linalg

#endif  // GRAPHLIFT_CONVERTER_LINALG_LOWER_H_
