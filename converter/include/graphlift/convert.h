// Models to MLIR and back. `Export(Import(model))` equals `model`.
//
// Threads may convert at the same time if each has a context of its own. A
// context never frees a weight, so use one context for each conversion.

#ifndef GRAPHLIFT_CONVERT_H_
#define GRAPHLIFT_CONVERT_H_

#include <string>

#include "absl/status/statusor.h"
#include "graphlift/executor_options.h"
#include "graphlift/model.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/MLIRContext.h"
#include "mlir/IR/OwningOpRef.h"

namespace graphlift {

// For tools that parse our IR themselves. The functions of this library load
// the dialects into any context that they are given.
void RegisterDialects(mlir::DialectRegistry& registry);

enum class Dialect {
  kTfg,
  // TensorFlow's `tf` and `tf_executor`, from which its compiler passes start.
  // They cannot hold all of a model, and each kind of loss gets a warning.
  kExecutor,
  // MLIR's own `linalg`, `tensor`, `arith` and others, which stock tools
  // compile. The model is frozen on the way, and cannot be exported again.
  kLinalg,
  // The dialects of `kExecutor` inside `tf_saved_model`, which also holds a
  // SavedModel's signatures, variables, assets and initializers.
  kSavedModel,
};

struct ImportOptions {
  // Definitions of custom ops. They give results their types and names, and are
  // never required. The IR carries those that it uses. Those in the model's
  // source come first.
  proto::OpList ops;
  Dialect dialect = Dialect::kTfg;
  EntryOptions entry;  // Not for `tfg`.
  WarningHandler warn;
  // Gives each tensor the shape that the inputs imply. The export is the same.
  bool infer_shapes = false;
  // Only for `kLinalg`, as in `FreezeOptions`.
  std::string checkpoint;
  // The rest is for TensorFlow's dialects; see docs/from_tensorflow.md.
  //
  // If not, variables stay ops that an initializer restores from the
  // checkpoint.
  bool lift_variables = true;
  // Names each resource, and fails for a graph with TF1's control flow.
  bool upgrade_legacy = false;
  // Replaces the weights, so that the model can be shared without them.
  bool splat_weights = false;
};

// Large tensors are not copied. The context shares them with `model`, and keeps
// them, or the file that they are mapped from, alive until it is destroyed.
// A checkpoint that the model carries is lifted with it.
absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> Import(
    const Model& model, mlir::MLIRContext* context,
    const ImportOptions& options = {});

// Copies the weights once, so `graph` may go away.
absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> Import(
    const proto::GraphDef& graph, mlir::MLIRContext* context,
    const ImportOptions& options = {});

struct ExportOptions {
  // Definitions of custom ops, beyond those that the IR carries.
  proto::OpList ops;
  // Skips the verifier. Only for IR that is unchanged since it was verified.
  bool assume_verified = false;
  // For the executor dialect only, which is recognised by itself.
  EntryNodes entry = EntryNodes::kPlaceholders;
  WarningHandler warn;
};

// Gives the kind of model that was imported, and for the `tf_saved_model`
// dialect a SavedModel, unless it is also one of the executor dialect (see
// docs/saved_model.md). The model shares large tensors with the context, and
// may outlive it. It carries the IR's checkpoint, with a warning for each value
// that does not fit its variable.
absl::StatusOr<Model> Export(mlir::ModuleOp module,
                             const ExportOptions& options = {});

}  // namespace graphlift

#endif  // GRAPHLIFT_CONVERT_H_
