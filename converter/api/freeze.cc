#include "graphlift/freeze.h"

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "converter/api/freeze_module.h"
#include "converter/api/lockless_context.h"
#include "converter/api/run_passes.h"
#include "graphlift/convert.h"
#include "mlir/IR/Builders.h"
#include "mlir_bridge/passes/passes.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/status.h"
#include "proto/tensor/dtype.h"

namespace graphlift {
namespace {

std::string SpellShape(const proto::TensorShapeProto& shape) {
  if (shape.unknown_rank()) return "*";
  if (shape.dim().empty()) return "scalar";
  return absl::StrJoin(shape.dim(), "x", [](std::string* out, const auto& dim) {
    *out += dim.size() < 0 ? "?" : std::to_string(dim.size());
  });
}

passes::SelectEntryOptions EntryOf(const FreezeOptions& options) {
  const EntryOptions& entry = options.entry;
  passes::SelectEntryOptions select = {.signature = entry.signature,
                                       .function = entry.function,
                                       .checkpoint = options.checkpoint};
  llvm::append_range(select.outputs, entry.outputs);
  llvm::append_range(select.outputs, entry.control_outputs);
  for (const EntryInput& input : entry.inputs) {
    if (!input.name.empty()) select.inputs.push_back(input.name);
    select.shapes.push_back(input.shape ? SpellShape(*input.shape) : "*");
    select.types.push_back(input.dtype ? DataTypeName(*input.dtype) : "?");
  }
  return select;
}

// The entry is recorded as a signature, so even a bare graph needs a MetaGraph
// around it for a while.
void Wrap(mlir::ModuleOp module, ModelKind kind) {
  mlir::Builder builder(module.getContext());
  const Hint meta(module->getAttr(kMetaGraphAttr));
  mlir::NamedAttrList fields = meta.As<mlir::DictionaryAttr>();
  if (kind != ModelKind::kSavedModel) {
    module->removeAttr(kSavedModelAttr);
  } else if (!module->hasAttr(kSavedModelAttr)) {
    proto::SavedModel saved_model;
    saved_model.set_saved_model_schema_version(1);
    module->setAttr(kSavedModelAttr,
                    LiftMessage(saved_model, builder.getContext()));
    mlir::NamedAttrList info = meta["meta_info_def"].As<mlir::DictionaryAttr>();
    if (!info.get("tags")) info.set("tags", builder.getStrArrayAttr({"serve"}));
    fields.set("meta_info_def", info.getDictionary(builder.getContext()));
  }
  module->setAttr(kMetaGraphAttr, fields.getDictionary(builder.getContext()));
}

}  // namespace

absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> FreezeModule(
    const Model& model, mlir::MLIRContext* context,
    const FreezeOptions& options, passes::EntryKeys* keys) {
  if (options.entry.graph_as_function)
    return Invalid("the option `graph_as_function` is only for an import");
  if (options.entry.convert_legacy_fed_inputs || options.entry.object_graph ||
      !options.entry.exported_names.empty()) {
    return Invalid(
        "the option `convert_legacy_fed_inputs`, the option `exported_names` "
        "and the option `object_graph` are only for an import");
  }
  for (const EntryInput& input : options.entry.inputs) {
    if (!input.subtypes.empty())
      return Invalid("a Placeholder cannot state the subtypes of an input");
  }
  ASSIGN_OR_RETURN(mlir::OwningOpRef<mlir::ModuleOp> module,
                   Import(model, context, {.ops = options.ops}));
  if (GraphModules(*module).size() == 1) Wrap(*module, options.kind);

  std::vector<std::unique_ptr<mlir::Pass>> steps;
  steps.push_back(passes::CreateSelectEntry(EntryOf(options), keys));
  steps.push_back(
      passes::createBindVariables({.checkpoint = options.checkpoint}));
  steps.push_back(passes::createInlineCalls());
  steps.push_back(passes::createFoldConstants());
  steps.push_back(passes::createInlineCalls());  // The branches that are taken.
  steps.push_back(passes::createDropIdleControl());
  steps.push_back(options.kind == ModelKind::kGraphDef
                      ? passes::createStripMetaGraph()
                      : passes::createPrune());
  if (llvm::any_of(options.entry.inputs, [](const EntryInput& input) {
        return input.shape.has_value();
      }))
    steps.push_back(passes::createInferShapes({.annotate = true}));
  RETURN_IF_ERROR(RunPasses(*module, std::move(steps),
                            {.ops = options.ops,
                             .warn = options.warn,
                             .folder = model.source().folder}));
  return module;
}

absl::StatusOr<Model> Freeze(const Model& model, const FreezeOptions& options) {
  LocklessContext context;
  const auto module = FreezeModule(model, &context, options);
  absl::StatusOr<Model> frozen =
      !module.ok() ? module.status()
                   : Export(**module, {.ops = options.ops,
                                       .assume_verified = true,
                                       .warn = options.warn});
  RETURN_IF_ERROR(AtPlace(frozen.status(), model.source().path));
  return frozen;
}

}  // namespace graphlift
