#include "converter/executor/from_tfg/signature.h"

#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/nearest_names.h"
#include "proto/base/status.h"
#include "proto/ops/tensor_name.h"
#include "proto/saved_model/signatures.h"

namespace graphlift::executor {
namespace {

std::vector<TensorPart> TensorsByKey(
    const google::protobuf::Map<std::string, proto::TensorInfo>& infos) {
  std::vector<TensorPart> tensors;
  for (const std::string& key : SortedKeys(infos))
    llvm::append_range(tensors, PartsOf(infos.at(key)));
  return tensors;
}

bool IsNamed(const EntryInput& input) { return !input.name.empty(); }

// Lays the types and shapes that are `stated` over those of `inputs`.
absl::Status Restate(const std::vector<EntryInput>& stated,
                     std::vector<EntryInput>& inputs) {
  if (!stated.empty() && stated.size() != inputs.size()) {
    return Invalid(stated.size(), " types or shapes are given for the ",
                   inputs.size(), " inputs of the signature");
  }
  for (auto [from, input] : llvm::zip(stated, inputs)) {
    input.dtype = from.dtype;
    input.subtypes = from.subtypes;
    if (from.shape) input.shape = from.shape;
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<EntryOptions> FromSignature(const EntryOptions& options,
                                           mlir::ModuleOp module) {
  if (llvm::any_of(options.inputs, IsNamed) || !options.outputs.empty()) {
    return Invalid("give either a signature or inputs and outputs, not both");
  }
  const auto signatures = Hint(module->getAttr(kMetaGraphAttr))["signature_def"]
                              .As<mlir::DictionaryAttr>();
  if (!signatures) {
    return Invalid(
        "the model has no signatures; use the option `inputs` and "
        "the option `outputs`");
  }
  const mlir::Attribute chosen = signatures.get(options.signature);
  if (!chosen) {
    NearestNames nearest(options.signature);
    for (const mlir::NamedAttribute entry : signatures)
      nearest.Consider(entry.getName());
    return Invalid("the model has no signature ", Quoted(options.signature),
                   nearest.Suggestion());
  }
  proto::SignatureDef signature;
  RETURN_IF_ERROR(LowerMessage(chosen, /*depth=*/0, signature));
  EntryOptions entry = {.control_outputs = options.control_outputs,
                        .prune = true};
  // Two keys may stand for one tensor.
  absl::flat_hash_set<std::string> fed;
  for (const TensorPart& input : TensorsByKey(signature.inputs())) {
    if (!fed.insert(std::string(input.name)).second) continue;
    entry.inputs.push_back({std::string(input.name)});
    if (input.shape != nullptr) entry.inputs.back().shape = *input.shape;
  }
  RETURN_IF_ERROR(Restate(options.inputs, entry.inputs));
  for (const TensorPart& output : TensorsByKey(signature.outputs())) {
    // A signature that only initialises names an op, with no port and no type.
    const bool is_op = output.dtype == proto::DT_INVALID &&
                       SplitGraphInput(output.name).port.empty();
    (is_op ? entry.control_outputs : entry.outputs).emplace_back(output.name);
  }
  return entry;
}

}  // namespace graphlift::executor
