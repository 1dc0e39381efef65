// A MetaGraph as exported functions and initializers.

#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_join.h"
#include "converter/executor/legacy.h"
#include "converter/executor/names.h"
#include "converter/executor/types.h"
#include "converter/saved_model/from_tfg/exports.h"
#include "converter/saved_model/from_tfg/symbols.h"
#include "converter/saved_model/from_tfg/tensors.h"
#include "converter/saved_model/names.h"
#include "converter/saved_model/saved_model.h"
#include "mlir_bridge/dialect/tf_executor.h"
#include "mlir_bridge/graph/initializers.h"
#include "mlir_bridge/passes/freeze/start_up.h"
#include "mlir_bridge/passes/prune/liveness.h"
#include "mlir_bridge/values/diagnostics.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/module_layout.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/saved_model/init_op.h"

namespace graphlift::saved_model {
namespace {

using mlir::func::FuncOp;
using passes::Endpoint;

// The graph knows the shapes best, and signatures do get them wrong.
mlir::Type InputType(mlir::Value tensor, const Endpoint& input) {
  const mlir::Type known = tensor.getType();
  return executor::WithShape(
      executor::IsRef(known) ? PlainElement(known) : KnownElementType(known),
      input.shape && !llvm::isa<mlir::RankedTensorType>(known)
          ? LiftShape(*input.shape, known.getContext())
          : executor::ShapeOf(known));
}

class Converter {
 public:
  Converter(GraphEdit& graph, const GraphVariables& traced,
            executor::ModuleBuilder& module)
      : graph_(graph),
        traced_(traced),
        module_(module),
        stored_(graph, /*path=*/""),
        nodes_(*graph.main(), graph),
        tensors_(nodes_),
        symbols_(traced, stored_, module),
        cutter_(graph, symbols_.bindings(), module.losses()),
        builder_(graph.context()) {}

  absl::Status Run(const std::vector<Export>& exports,
                   const FromTfgOptions& options) {
    if (options.lift_variables) symbols_.BindVariables(nodes_);
    RETURN_IF_ERROR(BindAssets());
    for (const Export& entry : exports) {
      if (entry.variable) {
        RETURN_IF_ERROR(
            Within(symbols_.ExportVariable(entry.variable, entry.name),
                   "variable", entry.name));
        continue;
      }
      RETURN_IF_ERROR(Within(AddExport(entry, options),
                             entry.is_signature ? "signature" : "function",
                             entry.name));
    }
    Values targets;
    for (const std::string& name : InitOpsOf(graph_.meta_graph())) {
      const absl::StatusOr<Source> source = tensors_.FindNode(name);
      RETURN_IF_ERROR(Within(source.status(), "init op", name));
      targets.push_back(tfg::ControlResult(source->node));
    }
    RETURN_IF_ERROR(AddInitializer(kInitOp, targets));
    ASSIGN_OR_RETURN(targets,
                     options.lift_variables ? RestoreTables() : UseSaver());
    RETURN_IF_ERROR(AddInitializer(kRestoreOp, targets));
    WarnOfUnfilled();
    RETURN_IF_ERROR(module_.AddCallees());
    return AddSymbols();
  }

 private:
  absl::Status BindAssets() {
    const auto& listed = graph_.meta_graph().asset_file_def();
    std::vector<proto::AssetFileDef> assets(listed.begin(), listed.end());
    for (const CollectionItem& item : graph_.collection_items()) {
      const auto* asset = std::get_if<proto::AssetFileDef>(&item.value);
      if (asset && listed.empty() && item.collection == "saved_model_assets")
        assets.push_back(*asset);
    }
    for (const proto::AssetFileDef& asset : assets) {
      const absl::StatusOr<mlir::Value> tensor =
          tensors_.FindTensor(asset.tensor_info().name(), proto::DT_STRING);
      RETURN_IF_ERROR(Within(tensor.status(), "asset", asset.filename()));
      symbols_.BindAsset(*tensor, kAssetFolder.str() + asset.filename());
    }
    return absl::OkStatus();
  }

  absl::StatusOr<FuncOp> AddFunction(llvm::StringRef name,
                                     const CutPlan& plan) {
    ASSIGN_OR_RETURN(Cut cut, cutter_.Make(plan));
    ASSIGN_OR_RETURN(FuncOp function, module_.AddEntry({*cut.function, name}));
    symbols_.Use(function, std::move(cut.symbols));
    entries_.insert(function);
    return function;
  }

  mlir::NamedAttrList PathAttrs(const passes::NestPath& path) {
    llvm::SmallVector<mlir::Attribute> steps;
    for (const auto& step : path) {
      if (const auto* key = std::get_if<std::string>(&step)) {
        steps.push_back(builder_.getStringAttr(*key));
      } else {
        steps.push_back(builder_.getI64IntegerAttr(std::get<int64_t>(step)));
      }
    }
    mlir::NamedAttrList attrs;
    attrs.set(kIndexPathAttr, builder_.getArrayAttr(steps));
    return attrs;
  }

  absl::Status AddExport(const Export& entry, const FromTfgOptions& options) {
    mlir::MLIRContext* context = graph_.context();
    CutPlan plan;
    std::vector<std::string> inputs, outputs, targets;
    llvm::SmallVector<mlir::DictionaryAttr> argument_attrs, result_attrs;
    for (const Endpoint& input : entry.endpoints.inputs) {
      const auto tensor = tensors_.FindTensor(input.tensor, input.dtype);
      RETURN_IF_ERROR(Within(tensor.status(), "input", input.key));
      if (IsOp(tensor->getDefiningOp(), {"PlaceholderWithDefault"})) {
        module_.losses().Note("the defaults of inputs", input.key);
      } else if (options.has_inferred_shapes &&
                 !IsOp(tensor->getDefiningOp(),
                       {"Placeholder", "PlaceholderV2"})) {
        return Invalid(
            "input ", Quoted(input.key),
            " is no placeholder, so the inferred shapes need not "
            "hold for what is fed; leave out the option `infer_shapes`");
      }
      plan.inputs.emplace_back(*tensor, InputType(*tensor, input));
      inputs.push_back(input.tensor);
      mlir::NamedAttrList attrs = PathAttrs(input.path);
      if (!entry.is_signature)
        attrs.set(kUserNameAttr, builder_.getStringAttr(input.key));
      argument_attrs.push_back(attrs.getDictionary(context));
    }
    for (const Endpoint& output : entry.endpoints.outputs) {
      const absl::StatusOr<mlir::Value> value = tensors_.Find(output);
      RETURN_IF_ERROR(Within(value.status(), "output", output.key));
      const bool is_op = tfg::IsControl(*value);
      (is_op ? plan.targets : plan.outputs).push_back(*value);
      (is_op ? targets : outputs).push_back(output.tensor);
      if (!is_op)
        result_attrs.push_back(PathAttrs(output.path).getDictionary(context));
    }
    ASSIGN_OR_RETURN(FuncOp function, AddFunction(entry.name, plan));
    argument_attrs.resize(function.getNumArguments(),
                          builder_.getDictionaryAttr({}));
    function.setAllArgAttrs(argument_attrs);
    function.setAllResultAttrs(result_attrs);
    function->setAttr(kExportedNamesAttr,
                      builder_.getStrArrayAttr({entry.name}));
    if (const mlir::Attribute rest = LiftUnlessEmpty(entry.rest, context))
      function->setAttr(kSignatureAttr, rest);
    if (!entry.is_signature) return absl::OkStatus();
    function->setAttr(executor::kEntryAttr,
                      SparseDictionary(context)
                          .Set("control_outputs", Joined(targets))
                          .Set("inputs", Joined(inputs))
                          .Set("outputs", Joined(outputs))
                          .Build());
    return absl::OkStatus();
  }

  mlir::Attribute Joined(const std::vector<std::string>& names) {
    return builder_.getStringAttr(absl::StrJoin(names, ","));
  }

  absl::Status AddInitializer(llvm::StringRef type, const Values& targets) {
    if (targets.empty()) return absl::OkStatus();
    const absl::StatusOr<FuncOp> added =
        AddFunction(type, {.targets = targets});
    RETURN_IF_ERROR(Within(added.status(), "initializer", type));
    FuncOp function = *added;
    function->setAttr(kInitializerTypeAttr, builder_.getStringAttr(type));
    const std::string name =
        "__tf_saved_model_session_initializer_" + type.str();
    function->setAttr(kExportedNamesAttr, builder_.getStrArrayAttr({name}));
    // The later one runs first.
    initializers_.insert(initializers_.begin(), function);
    return absl::OkStatus();
  }

  // Global tensors have their values. Of the saver's work, tables are left.
  absl::StatusOr<Values> RestoreTables() {
    passes::Liveness saver(nodes_);
    saver.Keep(saver.Find(graph_.meta_graph().saver_def().restore_op_name()));
    const std::vector<Initializer> fillers =
        FindInitializers(graph_, nodes_.body());
    Values targets;
    llvm::DenseSet<mlir::Operation*> restored;
    for (const RestoredTable& table : traced_.tables) {
      mlir::Operation* node = nodes_.Find(table.name);
      if (!cutter_.IsUsed(node) || tfg::DataResults(node).size() != 1) continue;
      const absl::StatusOr<mlir::Operation*> import =
          restored.insert(node).second
              ? passes::AddTableImport(table, node, stored_, nodes_)
              : Invalid("several restore ops fill it, from different keys");
      RETURN_IF_ERROR(Within(import.status(), "table", table.name));
      targets.push_back(tfg::ControlResult(*import));
    }
    for (const auto [resource, node] : fillers) {
      if (IsVariable(resource) || !cutter_.IsUsed(resource) ||
          restored.contains(resource) || !saver.IsLive(node)) {
        continue;
      }
      return AtNode(Invalid("the saver restores its state, which is neither a "
                            "variable nor a table; use the option "
                            "`lift_variables` set to false"),
                    resource);
    }
    return targets;
  }

  // The checkpoint is then an asset of the saver's restore op.
  absl::StatusOr<Values> UseSaver() {
    const proto::SaverDef& saver = graph_.meta_graph().saver_def();
    if (saver.restore_op_name().empty()) return Values();
    const auto prefix =
        tensors_.FindTensor(saver.filename_tensor_name(), proto::DT_STRING);
    const absl::StatusOr<Source> op =
        tensors_.FindNode(saver.restore_op_name());
    RETURN_IF_ERROR(Within(prefix.ok() ? op.status() : prefix.status(),
                           "restore op", saver.restore_op_name()));
    symbols_.BindAsset(*prefix, kCheckpointAsset.str());
    return Values{tfg::ControlResult(op->node)};
  }

  void WarnOfUnfilled() {
    std::vector<Initializer> lost = FindLostInitializers(
        graph_, nodes_.body(),
        [&](mlir::Operation* node) { return cutter_.IsUsed(node); });
    llvm::DenseSet<mlir::Operation*> restored;
    for (const VariableNode& variable : traced_.variables) {
      if (!variable.sources.empty())
        restored.insert(nodes_.Find(variable.name));
    }
    std::erase_if(lost, [&](Initializer each) {
      return restored.contains(each.resource);
    });
    for (std::string& cause : DescribeLosses(std::move(lost)))
      module_.losses().NoteCause(std::move(cause));
  }

  // Calls name the private functions, so those keep their names.
  absl::Status AddSymbols() {
    mlir::ModuleOp module = module_.module();
    NameSet names(graph_.context());
    for (const mlir::StringAttr name : module_.library().missing())
      names.Insert(name);
    for (FuncOp function : module.getOps<FuncOp>()) {
      if (!entries_.contains(function)) names.Insert(function.getSymNameAttr());
    }
    for (FuncOp function : module.getOps<FuncOp>()) {
      if (entries_.contains(function))
        function.setSymNameAttr(names.Take(function.getSymName()));
    }
    auto builder = mlir::OpBuilder::atBlockBegin(module.getBody());
    RETURN_IF_ERROR(symbols_.Finish(names, builder));
    if (initializers_.empty()) return absl::OkStatus();
    llvm::SmallVector<mlir::Attribute> listed;
    for (FuncOp function : initializers_)
      listed.push_back(mlir::FlatSymbolRefAttr::get(function.getSymNameAttr()));
    builder.create(
        builder.getUnknownLoc(), builder.getStringAttr(kInitializerOp), {}, {},
        builder.getNamedAttr("initializers", builder.getArrayAttr(listed)));
    return absl::OkStatus();
  }

  GraphEdit& graph_;
  const GraphVariables& traced_;
  executor::ModuleBuilder& module_;
  passes::StoredValues stored_;
  BodyEdit nodes_;
  Tensors tensors_;
  Symbols symbols_;
  Cutter cutter_;
  mlir::Builder builder_;
  llvm::DenseSet<mlir::Operation*> entries_;
  std::vector<FuncOp> initializers_;
};

// The rest of the MetaGraph is kept as the tags, or else noted.
void DescribeModel(const proto::MetaGraphDef& meta,
                   executor::ModuleBuilder& module) {
  mlir::Builder builder(module.module());
  module.module()->setAttr(kSemanticsAttr, builder.getUnitAttr());
  const auto& listed = meta.meta_info_def().tags();
  llvm::SmallVector<llvm::StringRef> tags(listed.begin(), listed.end());
  if (tags.empty()) tags.push_back(kDefaultTag);
  // Even the default, or a lone signature would export as a plain graph.
  module.module()->setAttr(kTagsAttr, builder.getStrArrayAttr(tags));
  for (const std::string& name : SortedKeys(meta.collection_def())) {
    if (!llvm::is_contained(
            {"saved_model_main_op", "legacy_init_op", "saved_model_assets"},
            name))
      module.losses().NoteRoutine("collections", name);
  }
  for (const std::string& name :
       SortedKeys(meta.meta_info_def().function_aliases())) {
    module.losses().NoteRoutine("the aliases of functions", name);
  }
}

}  // namespace

absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> FromTfg(
    mlir::ModuleOp module, const FromTfgOptions& options,
    const Environment& environment) {
  module.getContext()->loadDialect<tf_executor::TfSavedModelDialect>();
  const llvm::SmallVector<mlir::ModuleOp> graphs = GraphModules(module);
  if (graphs.size() != 1) {
    return Invalid(
        "the saved-model dialect holds one MetaGraph, and the model has ",
        graphs.size(), "; choose one with the option `tags`");
  }
  Report report;
  ASSIGN_OR_RETURN(const std::unique_ptr<GraphEdit> graph,
                   GraphEdit::Open(graphs.front(), environment, report));
  if (!graph->main()) return Invalid("the model has no graph");
  ASSIGN_OR_RETURN(const GraphVariables traced, passes::FindVariables(*graph));
  executor::ModuleBuilder builder(*graph);
  ASSIGN_OR_RETURN(const std::vector<Export> exports,
                   ChooseExports(options.entry, *graph, builder.losses()));
  executor::NameResources(*graph);
  RETURN_IF_ERROR(builder.PrepareGraph());
  RETURN_IF_ERROR(Converter(*graph, traced, builder).Run(exports, options));
  DescribeModel(graph->meta_graph(), builder);
  RETURN_IF_ERROR(Verify(builder.module()));
  return builder.Finish("the saved-model dialect", environment.warn);
}

}  // namespace graphlift::saved_model
