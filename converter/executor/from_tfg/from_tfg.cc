// A `tfg` module as `@main` and the functions that it uses.

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "converter/executor/executor.h"
#include "converter/executor/from_tfg/entry.h"
#include "converter/executor/from_tfg/islands.h"
#include "converter/executor/from_tfg/library.h"
#include "converter/executor/from_tfg/note_losses.h"
#include "converter/executor/from_tfg/result_types.h"
#include "converter/executor/names.h"
#include "converter/executor/types.h"
#include "mlir_bridge/dialect/tf_executor.h"
#include "mlir_bridge/graph/specialize.h"
#include "mlir_bridge/shapes/inference.h"
#include "mlir_bridge/values/diagnostics.h"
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

class ModuleBuilder {
 public:
  explicit ModuleBuilder(const Graph& graph)
      : graph_(graph),
        source_(graph.module()),
        library_(graph),
        builder_(graph.context()),
        module_(mlir::ModuleOp::create(PlaceOnly(source_.getLoc()))) {}

  absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> Build(
      const FromTfgOptions& options) && {
    RETURN_IF_ERROR(AddMain(options));
    while (std::optional<Library::Instance> instance = library_.Next()) {
      RETURN_IF_ERROR(Within(AddFunction(*instance), "function",
                             instance->function.getSymName()));
    }
    (*module_)->setAttr(kFormatAttr, builder_.getI64IntegerAttr(kBaseFormat));
    if (const mlir::Attribute ops = source_->getAttr(kOpsAttr))
      (*module_)->setAttr(kOpsAttr, ops);
    RETURN_IF_ERROR(Verify(*module_));
    Warn(options.warn);
    return std::move(module_);
  }

 private:
  absl::Status AddMain(const FromTfgOptions& options) {
    for (tfg::GraphOp nodes : source_.getOps<tfg::GraphOp>()) {
      RETURN_IF_ERROR(SpellOutResults(graph_, Body(nodes), &library_.growth()));
      StateTypes(graph_, nodes);
      (*module_)->setAttr(kVersionsAttr, VersionsAttr(nodes.getVersion()));
      NoteGraphLosses(nodes, losses_);
    }
    ASSIGN_OR_RETURN(const Entry entry, CutEntry(graph_, options.entry,
                                                 library_.growth(), losses_));
    if (options.infer_shapes) {
      const shapes::Inference inference(graph_, {.entry = *entry.function});
      for (const Body body : graph_.bodies()) RefineTypes(inference, body);
      RefineTypes(inference, Body(*entry.function));
    }
    ASSIGN_OR_RETURN(mlir::func::FuncOp main,
                     BuildFunction({*entry.function, kMain, entry.is_pruned},
                                   *module_, library_, losses_));
    if (entry.names) main->setAttr(kEntryAttr, entry.names);
    tfg::FuncOp source = *entry.function;
    llvm::SmallVector<mlir::DictionaryAttr> result_attrs;
    for (unsigned i = 0; i < main.getNumResults(); ++i) {
      ASSIGN_OR_RETURN(const mlir::NamedAttrList attrs,
                       OwnValues(source.getResultAttrs(i)));
      result_attrs.push_back(attrs.getDictionary(builder_.getContext()));
    }
    main.setAllResultAttrs(result_attrs);
    return AddArgumentAttrs(source, main);
  }

  absl::Status AddFunction(Library::Instance instance) {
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

  // The AttrValues among the attributes of a function or an argument.
  absl::StatusOr<mlir::NamedAttrList> OwnValues(mlir::DictionaryAttr attrs) {
    mlir::NamedAttrList values;
    for (const mlir::NamedAttribute attr : attrs) {
      const llvm::StringRef name = attr.getName();
      if (!name.starts_with(tfg::kTfAttrPrefix)) continue;
      if (name == kEntryAttr || name == kGradientAttr ||
          name == kStatefulAttr) {
        losses_.Note("attributes whose names it reserves", name);
        continue;
      }
      ASSIGN_OR_RETURN(const mlir::Attribute value,
                       library_.UseAll(attr.getValue()));
      values.append(attr.getName(), value);
    }
    return values;
  }

  absl::Status AddArgumentAttrs(tfg::FuncOp source,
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
      for (const auto [key, id] :
           llvm::zip_equal(keys.getValues<int32_t>(),
                           source.getResourceArgUniqueIdsValuesAttr()
                               .getValues<int32_t>())) {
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

  void Warn(const WarningHandler& warn) {
    if (!warn) return;
    library_.NoteUnused(losses_);
    if (source_->hasAttr(kMetaGraphAttr)) {
      losses_.Note(
          "the MetaGraph around the graph, with its signatures and the means "
          "to restore its variables",
          "");
    }
    const std::string place = PlaceOf(source_);
    losses_.Report(place, "the executor dialect", warn);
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

  const Graph& graph_;
  mlir::ModuleOp source_;
  Library library_;
  Losses losses_;
  mlir::Builder builder_;
  mlir::OwningOpRef<mlir::ModuleOp> module_;
};

absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> Convert(
    mlir::ModuleOp module, const FromTfgOptions& options) {
  const llvm::SmallVector<mlir::ModuleOp> graphs = GraphModules(module);
  if (graphs.size() != 1) {
    return Invalid("the executor dialect holds one graph, and the model has ",
                   graphs.size(),
                   "; choose a MetaGraph with the option `tags`");
  }
  ASSIGN_OR_RETURN(const Graph graph, Graph::Open(graphs.front()));
  return ModuleBuilder(graph).Build(options);
}

}  // namespace

absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> FromTfg(
    mlir::ModuleOp module, const FromTfgOptions& options) {
  module.getContext()->loadDialect<tf_executor::TfExecutorDialect>();
  auto converted = Convert(module, options);
  if (!converted.ok()) return AtPlace(converted.status(), PlaceOf(module));
  return converted;
}

}  // namespace graphlift::executor
