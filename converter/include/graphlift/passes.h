// Editing a model's IR with passes. docs/passes.md describes each.
//
// A pipeline is spelled as in MLIR: "prune{outputs=a,b inputs=c},toposort".
// Threads may run pipelines at the same time if each has a context of its own.

#ifndef GRAPHLIFT_PASSES_H_
#define GRAPHLIFT_PASSES_H_

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "graphlift/model.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphlift {

struct PassDescription {
  std::string name;     // "rename-op"
  std::string usage;    // "rename-op{from=A to=B}"
  std::string summary;  // One line.
};

std::vector<PassDescription> ListPasses();

// Adds the passes to MLIR's global registry, for tools that parse pipelines
// themselves; there, a pass reports through a remark. Like all registration
// with MLIR it belongs at the start of a program. Nothing else here needs it.
void RegisterPasses();

// Fails for a pass or an option that does not exist, and for bad syntax.
absl::Status CheckPipeline(std::string_view pipeline);

struct PipelineOptions {
  // Definitions of custom ops, beyond those that the IR carries. Afterwards the
  // IR also carries those of them that it uses.
  proto::OpList ops;
  // Called after each pass, with one line on what it changed.
  std::function<void(std::string_view pass, std::string_view summary)> report;
  WarningHandler warn;
  // The SavedModel folder that the module was read from, if any.
  std::string folder;
};

// Runs the passes on an outermost module, and verifies it before the first and
// after each. After a failure the module may be partly edited: discard it.
absl::Status RunPipeline(mlir::ModuleOp module, std::string_view pipeline,
                         const PipelineOptions& options = {});

}  // namespace graphlift

#endif  // GRAPHLIFT_PASSES_H_
