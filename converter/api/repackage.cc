// `Repackage`, of graphlift/signature.h.

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "converter/api/entry_steps.h"
#include "converter/api/lockless_context.h"
#include "converter/api/run_passes.h"
#include "graphlift/convert.h"
#include "graphlift/freeze.h"
#include "graphlift/signature.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/Builders.h"
#include "mlir_bridge/graph/body.h"
#include "mlir_bridge/graph/graph.h"
#include "mlir_bridge/graph/initializers.h"
#include "mlir_bridge/passes/passes.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/module_layout.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/checkpoint/checkpoint.h"
#include "proto/ops/tensor_name.h"
#include "proto/saved_model/model_checkpoint.h"
#include "proto/saved_model/signatures.h"

namespace graphlift {
namespace {

bool IsGiven(const EntryOptions& entry) {
  return !entry.inputs.empty() || !entry.outputs.empty() ||
         !entry.control_outputs.empty() || !entry.signature.empty() ||
         !entry.function.empty();
}

Hint MetaGraphOf(mlir::ModuleOp module) {
  return Hint(module->getAttr(kMetaGraphAttr));
}

void TagForServing(mlir::ModuleOp module) {
  mlir::Builder builder(module.getContext());
  const Hint meta = MetaGraphOf(module);
  mlir::NamedAttrList fields = meta.As<mlir::DictionaryAttr>();
  mlir::NamedAttrList info = meta["meta_info_def"].As<mlir::DictionaryAttr>();
  info.set("tags", builder.getStrArrayAttr({"serve"}));
  fields.set("meta_info_def", info.getDictionary(builder.getContext()));
  module->setAttr(kMetaGraphAttr, fields.getDictionary(builder.getContext()));
}

// Clients ask a server for these. The results' types must be inferred.
absl::Status StateOutputShapes(mlir::ModuleOp module) {
  proto::MetaGraphDef meta;
  RETURN_IF_ERROR(LowerMessage(MetaGraphOf(module).attr(), /*depth=*/0, meta));
  ASSIGN_OR_RETURN(const Graph graph, Graph::Open(module));
  const auto nodes = graph.main()->NodesByName();
  for (auto& [name, signature] : *meta.mutable_signature_def()) {
    for (auto& [key, info] : *signature.mutable_outputs()) {
      const TensorName tensor = SplitGraphInput(info.name());
      mlir::Operation* node = nodes.lookup(tensor.node);
      const size_t port = PortNumber(tensor.port).value_or(0);
      if (node == nullptr || port >= tfg::DataResults(node).size() ||
          !info.tensor_shape().unknown_rank()) {
        continue;
      }
      if (const auto type = llvm::dyn_cast<mlir::RankedTensorType>(
              node->getResultTypes()[port]))
        *info.mutable_tensor_shape() = LowerShape(type);
    }
  }
  module->setAttr(kMetaGraphAttr, LiftMessage(meta, module.getContext()));
  return absl::OkStatus();
}

// A signature from TensorFlow.js may lack the types, which clients ask for.
absl::Status StateMissingTypes(mlir::ModuleOp module) {
  proto::MetaGraphDef meta;
  RETURN_IF_ERROR(LowerMessage(MetaGraphOf(module).attr(), /*depth=*/0, meta));
  std::vector<proto::TensorInfo*> untyped;
  for (const std::string& name : SignatureKeys(meta)) {
    proto::SignatureDef& signature = meta.mutable_signature_def()->at(name);
    for (auto* side :
         {signature.mutable_inputs(), signature.mutable_outputs()}) {
      for (auto& [key, info] : *side) {
        if (info.dtype() == proto::DT_INVALID &&
            !SplitGraphInput(info.name()).port.empty()) {
          untyped.push_back(&info);
        }
      }
    }
  }
  if (untyped.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Graph graph, Graph::Open(module));
  if (!graph.main()) return absl::OkStatus();
  const auto nodes = graph.main()->NodesByName();
  for (proto::TensorInfo* info : untyped) {
    const TensorName tensor = SplitGraphInput(info->name());
    mlir::Operation* node = nodes.lookup(tensor.node);
    const size_t port = PortNumber(tensor.port).value_or(0);
    if (node != nullptr && port < tfg::DataResults(node).size())
      info->set_dtype(DataTypeOf(node->getResultTypes()[port]));
  }
  module->setAttr(kMetaGraphAttr, LiftMessage(meta, module.getContext()));
  return absl::OkStatus();
}

bool HasVariables(mlir::ModuleOp module) {
  return llvm::any_of(BodiesOf(module), [](Body body) {
    return llvm::any_of(body.Nodes(), IsVariable);
  });
}

// A SavedModel that stays one has its folder copied instead.
absl::StatusOr<Model> WithCheckpointOf(const Model& original,
                                       const Model& model) {
  ModelSource source = original.source();
  source.text.Clear();
  if (original.kind() != ModelKind::kSavedModel ||
      model.kind() != ModelKind::kSavedModel) {
    ASSIGN_OR_RETURN(const std::optional<Checkpoint> checkpoint,
                     NeededCheckpoint(original));
    if (checkpoint)
      source.checkpoint = std::make_shared<Checkpoint>(*checkpoint);
  }
  return Model(model.kind(), model.bytes(), std::move(source));
}

absl::StatusOr<Model> Rebuild(const Model& model,
                              const RepackageOptions& options) {
  ModelSource source = model.source();
  source.checkpoint = nullptr;
  LocklessContext context;
  ASSIGN_OR_RETURN(const mlir::OwningOpRef<mlir::ModuleOp> module,
                   Import({model.kind(), model.bytes(), source}, &context,
                          {.ops = options.ops}));
  if (const size_t count = GraphModules(*module).size(); count != 1) {
    return Invalid("the model has ", count,
                   " MetaGraphs; choose one with the option `tags`");
  }
  if (!IsGiven(options.entry) && !MetaGraphOf(*module)["signature_def"] &&
      (options.kind == ModelKind::kSavedModel ||
       model.kind() == ModelKind::kGraphDef)) {
    return Invalid("this ", ModelKindName(model.kind()),
                   " has no signature; give it one with the option `inputs` "
                   "and the option `outputs`");
  }
  Wrap(*module, options.kind);
  if (IsGiven(options.entry)) {
    TagForServing(*module);
    std::vector<std::unique_ptr<mlir::Pass>> steps;
    ASSIGN_OR_RETURN(steps.emplace_back(), SelectEntryStep(options.entry, ""));
    steps.push_back(passes::createSetInitOp());
    steps.push_back(passes::createStripDevices());
    steps.push_back(passes::createPrune());
    steps.push_back(passes::createInferShapes());
    // They wait, since freezing would give its own.
    std::vector<std::string> warnings;
    RETURN_IF_ERROR(RunPasses(
        *module, std::move(steps),
        {.ops = options.ops,
         .warn = [&](std::string_view text) { warnings.emplace_back(text); },
         .folder = source.folder}));
    if (!MetaGraphOf(*module)["saver_def"] && HasVariables(*module)) {
      return Freeze(model, {.entry = options.entry,
                            .kind = options.kind,
                            .ops = options.ops,
                            .warn = options.warn});
    }
    if (options.warn) llvm::for_each(warnings, options.warn);
    RETURN_IF_ERROR(StateOutputShapes(*module));
  }
  if (options.kind == ModelKind::kSavedModel)
    RETURN_IF_ERROR(StateMissingTypes(*module));
  ASSIGN_OR_RETURN(const Model rebuilt,
                   Export(*module, {.ops = options.ops,
                                    .assume_verified = true,
                                    .warn = options.warn}));
  if (!MetaGraphOf(*module)["saver_def"] && !HasVariables(*module))
    return Model(rebuilt.kind(), rebuilt.bytes(), {.path = source.path});
  return WithCheckpointOf(model, rebuilt);
}

}  // namespace

absl::StatusOr<Model> Repackage(const Model& model,
                                const RepackageOptions& options) {
  absl::StatusOr<Model> result =
      options.kind == ModelKind::kGraphDef
          ? Invalid("a GraphDef is taken with the option `graph_only`")
      : model.kind() == options.kind && !IsGiven(options.entry)
          ? WithCheckpointOf(model, model)
          : Rebuild(model, options);
  RETURN_IF_ERROR(AtPlace(result.status(), model.source().path));
  return result;
}

}  // namespace graphlift
