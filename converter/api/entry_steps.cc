#include "converter/api/entry_steps.h"

#include "absl/strings/str_join.h"
#include "llvm/ADT/STLExtras.h"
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

}  // namespace

absl::StatusOr<std::unique_ptr<mlir::Pass>> SelectEntryStep(
    const EntryOptions& entry, const std::string& checkpoint,
    passes::EntryKeys* keys) {
  if (entry.graph_as_function)
    return Invalid(
        "the option `graph_as_function` is only for an import into the "
        "executor dialect");
  if (entry.convert_legacy_fed_inputs || entry.object_graph ||
      !entry.exported_names.empty()) {
    return Invalid(
        "the option `convert_legacy_fed_inputs`, the option `exported_names` "
        "and the option `object_graph` are only for an import");
  }
  for (const EntryInput& input : entry.inputs) {
    if (!input.subtypes.empty())
      return Invalid("a Placeholder cannot state the subtypes of an input");
  }
  passes::SelectEntryOptions select = {.signature = entry.signature,
                                       .function = entry.function,
                                       .checkpoint = checkpoint};
  llvm::append_range(select.outputs, entry.outputs);
  llvm::append_range(select.outputs, entry.control_outputs);
  for (const EntryInput& input : entry.inputs) {
    if (!input.name.empty()) select.inputs.push_back(input.name);
    select.shapes.push_back(input.shape ? SpellShape(*input.shape) : "*");
    select.types.push_back(input.dtype ? DataTypeName(*input.dtype) : "?");
  }
  return passes::CreateSelectEntry(select, keys);
}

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

}  // namespace graphlift
