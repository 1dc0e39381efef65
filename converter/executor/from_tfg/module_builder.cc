#include "converter/executor/from_tfg/module_builder.h"

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "converter/executor/from_tfg/note_losses.h"
#include "converter/executor/from_tfg/result_types.h"
#include "converter/executor/names.h"
#include "converter/executor/types.h"
#include "mlir_bridge/dialect/tf_executor.h"
#include "mlir_bridge/graph/specialize.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/status.h"

namespace graphlift::executor {
namespace {

mlir::DictionaryAttr VersionsAttr(tf_type::VersionAttr version) {
  mlir::Builder builder(version.getContext());
  return SparseDictionary(version.getContext())
      .Set("bad_consumers", builder.getI32ArrayAttr(version.getBadConsumers()))
      .Set("min_consumer", builder.getI32IntegerAttr(version.getMinConsumer()))
      .Set("producer", builder.getI32IntegerAttr(version.getProducer()))
      .Build();
}

}  // namespace

ModuleBuilder::ModuleBuilder(const Graph& graph)
    : graph_(graph),
      source_(graph.module()),
      library_(graph),
      builder_(graph.context()),
      module_(mlir::ModuleOp::create(PlaceOnly(source_.getLoc()))) {
  graph.context()->loadDialect<tf_executor::TfExecutorDialect>();
}

absl::Status ModuleBuilder::PrepareGraph() {
  for (tfg::GraphOp nodes : source_.getOps<tfg::GraphOp>()) {
    RETURN_IF_ERROR(SpellOutResults(graph_, Body(nodes), &library_.growth()));
    StateTypes(graph_, nodes);
    (*module_)->setAttr(kVersionsAttr, VersionsAttr(nodes.getVersion()));
    NoteGraphLosses(nodes, losses_);
  }
  return absl::OkStatus();
}

absl::StatusOr<mlir::func::FuncOp> ModuleBuilder::AddEntry(
    FunctionSource source) {
  ASSIGN_OR_RETURN(mlir::func::FuncOp entry,
                   BuildFunction(source, *module_, library_, losses_));
  llvm::SmallVector<mlir::DictionaryAttr> result_attrs;
  for (unsigned i = 0; i < entry.getNumResults(); ++i) {
    ASSIGN_OR_RETURN(const mlir::NamedAttrList attrs,
                     OwnValues(source.function.getResultAttrs(i)));
    result_attrs.push_back(attrs.getDictionary(builder_.getContext()));
  }
  entry.setAllResultAttrs(result_attrs);
  RETURN_IF_ERROR(AddArgumentAttrs(source.function, entry));
  return entry;
}

absl::Status ModuleBuilder::AddCallees() {
  while (std::optional<Library::Instance> instance = library_.Next()) {
    RETURN_IF_ERROR(Within(AddFunction(*instance), "function",
                           instance->function.getSymName()));
  }
  return absl::OkStatus();
}

mlir::OwningOpRef<mlir::ModuleOp> ModuleBuilder::Finish(
    std::string_view dialect, const WarningHandler& warn) {
  (*module_)->setAttr(kFormatAttr, builder_.getI64IntegerAttr(kBaseFormat));
  if (const mlir::Attribute ops = source_->getAttr(kOpsAttr))
    (*module_)->setAttr(kOpsAttr, ops);
  Warn(dialect, warn);
  return std::move(module_);
}

absl::Status ModuleBuilder::AddFunction(Library::Instance instance) {
  tfg::FuncOp source = instance.function;
  ASSIGN_OR_RETURN(
      const mlir::OwningOpRef<tfg::FuncOp> concrete,
      Specialize(graph_, source, instance.bindings, &library_.growth()));
  StateTypes(graph_, *concrete, instance.bindings);
  ASSIGN_OR_RETURN(
      mlir::func::FuncOp function,
      BuildFunction({*concrete, instance.name}, *module_, library_, losses_));
  function.setPrivate();
  ASSIGN_OR_RETURN(const mlir::NamedAttrList attrs,
                   OwnValues(source->getAttrDictionary()));
  function->setDiscardableAttrs(attrs.getAttrs());
  if (source.getIsStateful())
    function->setAttr(kStatefulAttr, builder_.getUnitAttr());
  if (const mlir::FlatSymbolRefAttr gradient = source.getGradientAttr()) {
    mlir::NamedAttrList bindings = instance.bindings;
    ASSIGN_OR_RETURN(const mlir::Attribute symbol,
                     library_.Use(gradient.getAttr(), bindings));
    function->setAttr(kGradientAttr, symbol);
  }
  NoteFunctionLosses(source, losses_);
  return AddArgumentAttrs(*concrete, function);
}

absl::StatusOr<mlir::NamedAttrList> ModuleBuilder::OwnValues(
    mlir::DictionaryAttr attrs) {
  mlir::NamedAttrList values;
  for (const mlir::NamedAttribute attr : attrs) {
    const llvm::StringRef name = attr.getName();
    if (!name.starts_with(tfg::kTfAttrPrefix)) continue;
    if (name == kEntryAttr || name == kGradientAttr || name == kStatefulAttr) {
      losses_.Note("attributes whose names it reserves", name);
      continue;
    }
    ASSIGN_OR_RETURN(const mlir::Attribute value,
                     library_.UseAll(attr.getValue()));
    values.append(attr.getName(), value);
  }
  return values;
}

absl::Status ModuleBuilder::AddArgumentAttrs(tfg::FuncOp source,
                                             mlir::func::FuncOp function) {
  llvm::SmallVector<mlir::NamedAttrList> all;
  for (unsigned i = 0; i < source.getNumDataArguments(); ++i) {
    ASSIGN_OR_RETURN(all.emplace_back(),
                     OwnValues(source.getDataArgumentAttrs(i)));
    // The type has taken its place.
    if (!IsResource(source.getDataArgument(i).getType()))
      all.back().erase(kArgShapesAttr);
  }
  if (const auto keys = source.getResourceArgUniqueIdsKeysAttr();
      keys && !keys.empty()) {
    for (const auto [key, id] : llvm::zip_equal(
             keys.getValues<int32_t>(),
             source.getResourceArgUniqueIdsValuesAttr().getValues<int32_t>())) {
      if (key >= 0 && key < std::ssize(all))
        all[key].set(kResourceIdAttr, builder_.getI64IntegerAttr(id));
    }
  }
  llvm::SmallVector<mlir::DictionaryAttr> dictionaries;
  for (const mlir::NamedAttrList& attrs : all)
    dictionaries.push_back(attrs.getDictionary(builder_.getContext()));
  function.setAllArgAttrs(dictionaries);
  return absl::OkStatus();
}

void ModuleBuilder::Warn(std::string_view dialect, const WarningHandler& warn) {
  if (!warn) return;
  library_.NoteUnused(losses_);
  const std::string place = PlaceOf(source_);
  losses_.Report(place, dialect, warn);
  if (const int64_t count = library_.values().unfilled(); count != 0) {
    warn(FormatWarning(
        place,
        absl::StrCat(
            "filling in the missing elements of tensors is limited to ",
            ValueSpeller::kMostFilledBytes >> 20,
            " MiB; left as tensor_proto, which TensorFlow's passes cannot "
            "fold: ",
            count)));
  }
  for (const mlir::StringAttr name : library_.missing()) {
    warn(FormatWarning(
        place,
        absl::StrCat("the function ", Quoted(name.strref()),
                     " is used but missing, which TensorFlow may refuse")));
  }
}

}  // namespace graphlift::executor
