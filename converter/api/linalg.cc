#include "converter/api/linalg.h"

#include <string>
#include <vector>

#include "converter/api/freeze_module.h"
#include "converter/linalg/lower.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/status.h"
#include "proto/saved_model/signatures.h"

namespace graphlift {
namespace {

// The parts of a sparse or composite tensor are "key/0", "key/1" and so on.
std::vector<linalg::Endpoint> EndpointsOf(
    const google::protobuf::Map<std::string, proto::TensorInfo>& infos,
    std::vector<std::string> keys) {
  if (keys.empty()) keys = SortedKeys(infos);
  std::vector<linalg::Endpoint> endpoints;
  for (const std::string& key : keys) {
    const auto info = infos.find(key);
    const std::vector<TensorPart> parts =
        info != infos.end() ? PartsOf(info->second) : std::vector<TensorPart>();
    for (size_t i = 0; i < parts.size(); ++i)
      endpoints.push_back({parts.size() == 1 ? key : absl::StrCat(key, "/", i),
                           std::string(parts[i].name)});
  }
  return endpoints;
}

}  // namespace

absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> ImportLinalg(
    const Model& model, mlir::MLIRContext* context,
    const ImportOptions& options) {
  passes::EntryKeys keys;
  ASSIGN_OR_RETURN(const mlir::OwningOpRef<mlir::ModuleOp> frozen,
                   FreezeModule(model, context,
                                {.entry = options.entry,
                                 .checkpoint = options.checkpoint,
                                 .kind = ModelKind::kMetaGraph,
                                 .ops = options.ops,
                                 .warn = options.warn},
                                &keys));
  proto::SignatureDef signature;
  RETURN_IF_ERROR(LowerMessage(
      Hint((*frozen)->getAttr(kMetaGraphAttr))["signature_def"][keys.signature]
          .attr(),
      /*depth=*/0, signature));
  ASSIGN_OR_RETURN(const Graph graph, Graph::Open(*frozen, options.ops));
  return linalg::Lower(graph, {EndpointsOf(signature.inputs(), keys.inputs),
                               EndpointsOf(signature.outputs(), keys.outputs)});
}

}  // namespace graphlift
