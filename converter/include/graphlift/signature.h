// Works on a model by its signatures, and gives a model one.

#ifndef GRAPHLIFT_SIGNATURE_H_
#define GRAPHLIFT_SIGNATURE_H_

#include <string>

#include "absl/status/statusor.h"
#include "graphlift/compare.h"
#include "graphlift/executor_options.h"
#include "graphlift/model.h"

namespace graphlift {

struct ExtractOptions {
  // By default the only one, or "serving_default".
  std::string signature;
  // Definitions of custom ops.
  proto::OpList ops;
};

// What a signature computes, inlined and pruned, with its inputs and outputs
// named by their keys. Variables stay and the saver goes, so the result is to
// be described or drawn, not run. If `model` carries a checkpoint, it carries
// the values of its own variables, under their names.
absl::StatusOr<Model> ExtractSignature(const Model& model,
                                       const ExtractOptions& options = {});

struct CompareSignaturesOptions {
  // By default the only one, or "serving_default".
  std::string signature;
  // Further rules, custom ops, and whether to compare the variables' values.
  CompareOptions compare;
  WarningHandler warn;
};

// Compares what two models compute for a signature. Nodes, functions and
// variables are paired by their use, and spelling is forgiven. So is the serial
// number in the key of an input that Keras has named, with a warning.
absl::StatusOr<Comparison> CompareSignatures(
    const Model& left, const Model& right,
    const CompareSignaturesOptions& options = {});

struct RepackageOptions {
  // A MetaGraph or a SavedModel.
  ModelKind kind = ModelKind::kSavedModel;
  // Makes this the only signature, under the tag "serve", and prunes to it. A
  // GraphDef needs one.
  EntryOptions entry;
  // Definitions of custom ops.
  proto::OpList ops;
  WarningHandler warn;
};

// Gives the model in another container, with its checkpoint if that has to
// move. Variables stay, unless the model has no saver to restore them: then it
// is frozen.
absl::StatusOr<Model> Repackage(const Model& model,
                                const RepackageOptions& options = {});

}  // namespace graphlift

#endif  // GRAPHLIFT_SIGNATURE_H_
