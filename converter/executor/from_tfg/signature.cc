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

}  // namespace

absl::StatusOr<EntryOptions> FromSignature(const EntryOptions& options,
                                           mlir::ModuleOp module) {
  if (!options.inputs.empty() || !options.outputs.empty()) {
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
  for (const TensorPart& output : TensorsByKey(signature.outputs())) {
    // A signature that only initialises names an op, with no port and no type.
    const bool is_op = output.dtype == proto::DT_INVALID &&
                       SplitGraphInput(output.name).port.empty();
    (is_op ? entry.control_outputs : entry.outputs).emplace_back(output.name);
  }
  return entry;
}

}  // namespace graphlift::executor
