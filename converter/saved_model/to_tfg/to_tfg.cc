// The exported functions and the initializers as the graph of a SavedModel.

#include "converter/executor/to_tfg/to_tfg.h"

#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "converter/executor/names.h"
#include "converter/executor/to_tfg/regions.h"
#include "converter/saved_model/names.h"
#include "converter/saved_model/saved_model.h"
#include "converter/saved_model/to_tfg/signature.h"
#include "converter/saved_model/to_tfg/state.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringMap.h"
#include "mlir_bridge/graph/body.h"
#include "mlir_bridge/graph/calls.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/status.h"
#include "proto/ops/op_table.h"
#include "proto/saved_model/init_op.h"
#include "proto/saved_model/side_files.h"

namespace graphlift::saved_model {
namespace {

using mlir::func::FuncOp;

// Makes each op that reads `handle` pass on a new argument instead. Gives
// whether there was any.
bool ReplaceReads(mlir::BlockArgument handle, mlir::Type type) {
  mlir::Value value;
  for (mlir::Operation* read : llvm::to_vector(llvm::make_filter_range(
           handle.getUsers(), [](mlir::Operation* user) {
             return user->getName().getStringRef() == "tf.ReadVariableOp" &&
                    user->getNumOperands() == 1 && user->getNumResults() == 1;
           }))) {
    if (!value) value = handle.getOwner()->addArgument(type, handle.getLoc());
    mlir::OpBuilder builder(read);
    read->replaceAllUsesWith(
        builder.create(read->getLoc(), builder.getStringAttr("tf.Identity"),
                       value, read->getResultTypes()));
    read->erase();
  }
  return value != nullptr;
}

class GraphBuilder {
 public:
  GraphBuilder(const Contents& contents, const executor::ModuleState& module,
               mlir::Block& graph, proto::MetaGraphDef& meta)
      : contents_(contents),
        module_(module),
        graph_(graph),
        meta_(meta),
        context_(graph.getParentOp()->getContext()),
        nodes_(graph, context_, module.losses),
        frames_(context_) {
    nodes_.ShareHandles();
  }

  absl::StatusOr<StoredState> Build() {
    State state(contents_, nodes_, context_, meta_);
    for (const Signature& signature : contents_.signatures) {
      RETURN_IF_ERROR(executor::AtFunction(AddSignature(signature, state),
                                           signature.function));
    }
    Values done = state.set_up();
    for (const FuncOp function : contents_.initializers) {
      RETURN_IF_ERROR(executor::AtFunction(
          AddInitializer(function, state, done), function));
    }
    if (!done.empty()) {
      mlir::Operation* init =
          nodes_.AddNoOp(done, mlir::UnknownLoc::get(context_));
      nodes_.Name(init, kInitOp);
      SetInitOp(tfg::NodeName(init).str(), meta_);
    }
    ASSIGN_OR_RETURN(StoredState stored, state.AddSaver(module_.losses));
    RelayWaitsForCalls();
    nodes_.NameTheRest();
    nodes_.DropStaleColocations();
    return stored;
  }

 private:
  // Fills in the arguments that are bound to global tensors. An immutable one
  // is a constant wherever it is just read.
  void BindGlobals(FuncOp function, State& state, Values& arguments) {
    for (unsigned i = 0; i < function.getNumArguments(); ++i) {
      const mlir::StringAttr symbol = BoundSymbol(function, i);
      const auto* found = contents_.globals.find(symbol);
      if (found == contents_.globals.end()) continue;
      const Global& global = found->second;
      const mlir::BlockArgument handle = function.getArgument(i);
      if (!global.is_mutable && global.value &&
          ReplaceReads(handle, global.type))
        arguments.push_back(state.Constant(symbol));
      if (!handle.use_empty()) arguments[i] = state.Handle(symbol);
    }
  }

  // The arguments that are bound to assets, each with its symbol.
  std::vector<std::pair<unsigned, mlir::StringAttr>> AssetsOf(FuncOp function) {
    std::vector<std::pair<unsigned, mlir::StringAttr>> assets;
    for (unsigned i = 0; i < function.getNumArguments(); ++i) {
      const mlir::StringAttr symbol = BoundSymbol(function, i);
      if (contents_.assets.contains(symbol) &&
          !function.getArgument(i).use_empty())
        assets.emplace_back(i, symbol);
    }
    return assets;
  }

  bool IsCheckpoint(mlir::StringAttr asset) const {
    return contents_.assets.lookup(asset) == kCheckpointAsset;
  }

  absl::Status AddSignature(const Signature& signature, State& state) {
    SignatureBuilder builder(signature.function, nodes_, module_.losses);
    ASSIGN_OR_RETURN(Values arguments, builder.AddInputs());
    for (const auto& [index, asset] : AssetsOf(signature.function)) {
      if (IsCheckpoint(asset)) return MisreadCheckpoint();
      arguments[index] = state.KeptPath(asset);
    }
    ASSIGN_OR_RETURN(
        const executor::BodyResults results,
        AddBody(signature.function, std::move(arguments), state, {}));
    ASSIGN_OR_RETURN(const proto::SignatureDef definition,
                     builder.AddOutputs(results));
    for (const std::string& key : signature.keys)
      (*meta_.mutable_signature_def())[key] = definition;
    return absl::OkStatus();
  }

  // One that reads the checkpoint becomes the saver's restore op. Any other
  // runs after `done`, and takes its place.
  absl::Status AddInitializer(FuncOp function, State& state, Values& done) {
    Values arguments(function.getNumArguments());
    mlir::Value prefix;
    for (const auto& [index, asset] : AssetsOf(function)) {
      arguments[index] = state.FedPath(asset);
      if (!IsCheckpoint(asset)) continue;
      if (function != contents_.initializers.front() ||
          (prefix && prefix != arguments[index])) {
        return MisreadCheckpoint();
      }
      prefix = arguments[index];
    }
    const mlir::Value gate =
        prefix || done.empty() ? nullptr : nodes_.Join(done, function.getLoc());
    ASSIGN_OR_RETURN(const executor::BodyResults results,
                     AddBody(function, std::move(arguments), state, gate));
    Values waits = results.targets;
    if (results.last_effect) waits.push_back(results.last_effect);
    if (!prefix) {
      if (gate) waits.push_back(gate);
      done = std::move(waits);
      return absl::OkStatus();
    }
    mlir::Operation* restore = nodes_.AddNoOp(waits, function.getLoc());
    nodes_.Name(restore, kRestoreOp);
    proto::SaverDef& saver = *meta_.mutable_saver_def();
    saver.set_filename_tensor_name(TensorNameOf(prefix));
    // It may not be empty, though no loader runs it.
    saver.set_save_tensor_name(TensorNameOf(prefix));
    saver.set_restore_op_name(tfg::NodeName(restore));
    saver.set_version(proto::SaverDef::V2);
    return absl::OkStatus();
  }

  static absl::Status MisreadCheckpoint() {
    return Invalid("only the first initializer can read ",
                   Quoted(kCheckpointAsset), ", through one asset");
  }

  // Nothing of the body starts before `gate`, if there is one.
  absl::StatusOr<executor::BodyResults> AddBody(FuncOp function,
                                                Values arguments, State& state,
                                                mlir::Value gate) {
    NoteAttrs(function);
    BindGlobals(function, state, arguments);
    mlir::Operation* earlier = graph_.empty() ? nullptr : &graph_.back();
    ASSIGN_OR_RETURN(
        executor::BodyResults results,
        executor::ConvertBody(function, arguments, module_, nodes_));
    llvm::DenseSet<mlir::Operation*> added;
    llvm::DenseMap<mlir::StringAttr, mlir::StringAttr> frames;
    for (mlir::Operation& node : llvm::make_range(
             earlier ? std::next(earlier->getIterator()) : graph_.begin(),
             graph_.end())) {
      if (nodes_.IsShared(&node)) continue;
      const auto is_added = [&](mlir::Value input) {
        return added.contains(input.getDefiningOp());
      };
      // A NextIteration stands before its inputs.
      if (gate && DataflowOf(&node) != Dataflow::kNextIteration &&
          llvm::none_of(node.getOperands(), is_added)) {
        node.insertOperands(node.getNumOperands(), gate);
      }
      added.insert(&node);
      // Two functions may each have a copy of one loop.
      const auto frame = node.getAttrOfType<mlir::StringAttr>("frame_name");
      if (!frame || DataflowOf(&node) != Dataflow::kEnter) continue;
      mlir::StringAttr& unique = frames[frame];
      if (!unique) unique = frames_.Take(frame);
      node.setAttr("frame_name", unique);
    }
    return results;
  }

  // Python's loader drops a control edge that repeats a data edge. Once a call
  // or a loop is inlined, its result may be ready before its side effects are
  // done, so such an edge goes through a NoOp.
  void RelayWaitsForCalls() {
    llvm::DenseMap<mlir::Operation*, mlir::Value> relays;
    for (mlir::Operation* node :
         llvm::to_vector(llvm::make_pointer_range(graph_))) {
      llvm::SmallPtrSet<mlir::Operation*, 4> read;
      for (mlir::OpOperand& use : node->getOpOperands()) {
        mlir::Operation* source = use.get().getDefiningOp();
        if (!tfg::IsControl(use.get())) {
          read.insert(source);
        } else if (read.contains(source) && IsCall(source)) {
          mlir::Value& relay = relays[source];
          if (!relay)
            relay = tfg::ControlResult(
                nodes_.AddNoOp({use.get()}, source->getLoc()));
          use.set(relay);
        }
      }
    }
  }

  static bool IsCall(mlir::Operation* node) {
    return FindBuiltinOp(tfg::TensorFlowOpName(node->getName())) == nullptr ||
           !Callees(node).empty();
  }

  void NoteAttrs(FuncOp function) {
    for (const mlir::NamedAttribute attr : function->getDiscardableAttrs()) {
      if (!llvm::is_contained<llvm::StringRef>(
              {kExportedNamesAttr, kInitializerTypeAttr, kSignatureAttr,
               executor::kEntryAttr, executor::kStatefulAttr,
               executor::kInputShapesAttr, "tf._construction_context",
               "tf._original_func_name"},
              attr.getName().strref())) {
        module_.losses.NoteEach("the attributes of exported functions", attr);
      }
    }
  }

  const Contents& contents_;
  const executor::ModuleState& module_;
  mlir::Block& graph_;
  proto::MetaGraphDef& meta_;
  mlir::MLIRContext* context_;
  executor::NodeNamer nodes_;
  NameSet frames_;
};

// Python's loader gives each variable that is listed, and each table that does
// not share by its node's name, a resource of its own. So one that several
// nodes name must be neither.
void KeepShared(mlir::ModuleOp module,
                std::vector<proto::VariableDef>& listed) {
  llvm::StringMap<llvm::SmallVector<mlir::Operation*, 1>> tables, variables;
  module.walk([&](mlir::Operation* node) {
    const bool is_table = IsOp(node, {"HashTableV2"});
    if (!is_table && !IsOp(node, {"VarHandleOp"})) return;
    const auto name = node->getAttrOfType<mlir::StringAttr>("shared_name");
    if (name && !name.empty())
      (is_table ? tables : variables)[name.strref()].push_back(node);
  });
  for (const auto& [name, nodes] : tables) {
    if (nodes.size() == 1) continue;
    for (mlir::Operation* node : nodes) {
      node->setAttr("use_node_name_sharing",
                    mlir::BoolAttr::get(module.getContext(), true));
    }
  }
  std::erase_if(listed, [&](const proto::VariableDef& variable) {
    return variables[llvm::StringRef(variable.variable_name()).split(':').first]
               .size() > 1;
  });
}

void WrapInSavedModel(proto::MetaGraphDef meta, StoredState stored,
                      mlir::ModuleOp module) {
  mlir::Builder builder(module);
  KeepShared(module, stored.variables);
  for (const proto::VariableDef& variable : stored.variables) {
    (*meta.mutable_collection_def())["variables"]
        .mutable_bytes_list()
        ->add_value(variable.SerializeAsString());
  }
  meta.mutable_meta_info_def()->set_meta_graph_version(kAssembledVersion);
  module->setAttr(kMetaGraphAttr, LiftMessage(meta, module.getContext()));
  proto::SavedModel model;
  model.set_saved_model_schema_version(1);
  module->setAttr(kSavedModelAttr, LiftMessage(model, module.getContext()));
  if (stored.checkpoint.empty()) return;
  module->setAttr(kVariablesAttr, builder.getArrayAttr(stored.checkpoint));
  module->setAttr(kFormatAttr, builder.getI64IntegerAttr(kVariablesFormat));
}

absl::Status TakeTags(mlir::ModuleOp module, proto::MetaGraphDef& meta) {
  mlir::Builder builder(module);
  const mlir::Attribute tags = module->removeAttr(kTagsAttr);
  return Within(
      LowerMessage(
          builder.getDictionaryAttr(builder.getNamedAttr(
              "tags", tags ? tags : builder.getStrArrayAttr({kDefaultTag}))),
          /*depth=*/0, *meta.mutable_meta_info_def()),
      "attribute", kTagsAttr);
}

}  // namespace

absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> ToTfg(
    mlir::ModuleOp module, const proto::OpList& ops,
    const WarningHandler& warn) {
  // Reading never changes a module.
  const mlir::OwningOpRef<mlir::ModuleOp> copy = module.clone();
  (*copy)->removeAttr(kSemanticsAttr);
  proto::MetaGraphDef meta;
  RETURN_IF_ERROR(AtPlace(TakeTags(*copy, meta), PlaceOf(module)));
  RETURN_IF_ERROR(executor::OutlineRegions(*copy));
  ASSIGN_OR_RETURN(const Contents contents, ReadContents(*copy));
  StoredState stored;
  const auto convert = [&](const executor::ModuleState& state,
                           mlir::Block& graph) -> absl::Status {
    ASSIGN_OR_RETURN(stored,
                     GraphBuilder(contents, state, graph, meta).Build());
    return absl::OkStatus();
  };
  ASSIGN_OR_RETURN(mlir::OwningOpRef<mlir::ModuleOp> converted,
                   executor::ConvertModule(*copy,
                                           {.holder = "a SavedModel",
                                            .sources = contents.ops,
                                            .convert = convert},
                                           ops, warn));
  WrapInSavedModel(std::move(meta), std::move(stored), *converted);
  return converted;
}

}  // namespace graphlift::saved_model
