// A module of `func.func` as a `tfg` graph and its functions.

#include "converter/executor/to_tfg/to_tfg.h"

#include <cstdint>
#include <string>
#include <utility>

#include "converter/executor/executor.h"
#include "converter/executor/names.h"
#include "converter/executor/to_tfg/attribute_rules.h"
#include "converter/executor/to_tfg/body.h"
#include "converter/executor/to_tfg/describe_node.h"
#include "converter/executor/to_tfg/main_graph.h"
#include "converter/executor/to_tfg/regions.h"
#include "converter/executor/types.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir_bridge/dialect/tfg.h"
#include "mlir_bridge/graph/module_ops.h"
#include "mlir_bridge/graph/name_set.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/module_layout.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"

namespace graphlift::executor {
namespace {

absl::StatusOr<tf_type::VersionAttr> VersionOf(mlir::ModuleOp module) {
  proto::VersionDef versions;
  RETURN_IF_ERROR(
      LowerMessage(module->getAttr(kVersionsAttr), /*depth=*/0, versions));
  return tf_type::VersionAttr::get(module.getContext(), versions.producer(),
                                   versions.min_consumer(),
                                   llvm::to_vector(versions.bad_consumers()));
}

absl::StatusOr<mlir::func::FuncOp> FindEntry(mlir::ModuleOp module) {
  llvm::SmallVector<mlir::func::FuncOp> marked;
  for (auto function : module.getOps<mlir::func::FuncOp>()) {
    if (function.getSymName() == kMain) return function;
    if (function->hasAttr(kEntryAttr)) marked.push_back(function);
  }
  if (marked.size() == 1) return marked.front();
  return Invalid("there is no @main, and ", marked.size(), " functions have ",
                 Quoted(kEntryAttr), "; name the entry function @main");
}

// An argument's name in an OpDef is stricter than a node's.
bool IsArgumentName(llvm::StringRef name) {
  return !name.empty() && llvm::isLower(name.front()) &&
         llvm::all_of(name, [](char c) {
           return llvm::isLower(c) || llvm::isDigit(c) || c == '_';
         });
}

// Converts a function of the library.
class FunctionConverter {
 public:
  FunctionConverter(mlir::func::FuncOp source, tfg::FuncOp function,
                    const ModuleState& module)
      : source_(source),
        function_(function),
        module_(module),
        builder_(source.getContext()),
        nodes_(function.getBody().emplaceBlock(), source.getContext(),
               module.losses) {}

  absl::Status Convert() {
    ASSIGN_OR_RETURN(const Values arguments, AddArguments());
    ASSIGN_OR_RETURN(BodyResults results,
                     ConvertBody(source_, arguments, module_, nodes_));
    AwaitEffects(results);
    nodes_.NameTheRest();
    AddResults(results);
    function_.setIsStateful(
        module_.effects.OfFunction(source_.getSymNameAttr()));
    return AddAttrs();
  }

 private:
  // When TensorFlow inlines a call, its control outputs run only if the call
  // has a control edge, and Python drops one that repeats a data edge. So the
  // results wait too, as in the functions that Python traces. A loop must pass
  // a resource on as it is.
  void AwaitEffects(BodyResults& results) {
    if (!results.last_effect) return;
    for (mlir::Value& value : results.values) {
      if (IsResource(value.getType()) ||
          value.getDefiningOp() == results.last_effect.getDefiningOp()) {
        continue;
      }
      value =
          nodes_.AddIdentity({value}, {results.last_effect}, source_.getLoc())
              ->getResult(0);
    }
  }

  absl::Status AddAttrs() {
    mlir::NamedAttrList attrs;
    for (const mlir::NamedAttribute attr : source_->getDiscardableAttrs()) {
      if (attr.getName().strref().contains('.')) {
        attrs.append(attr);
      } else {
        module_.losses.NoteEach(
            "the attributes of functions that lack the prefix 'tf.'", attr);
      }
    }
    attrs.erase(kStatefulAttr);
    attrs.erase(kEntryAttr);
    // A pass may have changed the arguments, and a SavedModel's loader checks
    // the count. A GraphDef keeps it, as with TensorFlow's exporter.
    if (const auto shapes = llvm::dyn_cast_if_present<mlir::ArrayAttr>(
            attrs.get(kInputShapesAttr));
        !module_.entry && shapes && !shapes.empty() &&
        shapes.size() != source_.getNumArguments()) {
      attrs.erase(kInputShapesAttr);
      module_.losses.Note("'_input_shapes' that do not fit the arguments",
                          source_.getSymName());
    }
    if (const mlir::Attribute gradient = attrs.erase(kGradientAttr)) {
      if (!llvm::isa<mlir::FlatSymbolRefAttr>(gradient))
        return Invalid(Quoted(kGradientAttr), " must be a symbol");
      function_.setGradientAttr(llvm::cast<mlir::FlatSymbolRefAttr>(gradient));
    }
    ASSIGN_OR_RETURN(const mlir::NamedAttrList values, PrefixedValues(attrs));
    function_->setDiscardableAttrs(values.getAttrs());
    return absl::OkStatus();
  }

  static absl::StatusOr<mlir::NamedAttrList> PrefixedValues(
      const mlir::NamedAttrList& attrs) {
    ASSIGN_OR_RETURN(const mlir::NamedAttrList values, ToAttrValues(attrs));
    mlir::NamedAttrList prefixed;
    for (const mlir::NamedAttribute value : values) {
      prefixed.append((tfg::kTfAttrPrefix + value.getName().strref()).str(),
                      value.getValue());
    }
    return prefixed;
  }

  absl::StatusOr<Values> AddArguments() {
    mlir::Block& body = function_.getBlock();
    const mlir::Location nowhere = builder_.getUnknownLoc();
    Values arguments;
    llvm::SmallVector<mlir::Attribute> all_attrs;
    for (const mlir::BlockArgument argument : source_.getArguments()) {
      arguments.push_back(body.addArgument(
          mlir::UnrankedTensorType::get(PlainElement(argument.getType())),
          nowhere));
      body.addArgument(builder_.getType<tf_type::ControlType>(), nowhere);
      ASSIGN_OR_RETURN(all_attrs.emplace_back(), ArgumentAttrs(argument));
      all_attrs.push_back(builder_.getDictionaryAttr({}));
    }
    function_.setArgAttrsAttr(builder_.getArrayAttr(all_attrs));
    if (!resource_ids_.empty()) {
      function_.setResourceArgUniqueIdsKeysAttr(
          builder_.getI32TensorAttr(resource_arguments_));
      function_.setResourceArgUniqueIdsValuesAttr(
          builder_.getI32TensorAttr(resource_ids_));
    }
    return arguments;
  }

  absl::StatusOr<mlir::DictionaryAttr> ArgumentAttrs(
      mlir::BlockArgument argument) {
    const int index = static_cast<int>(argument.getArgNumber());
    const mlir::Type type = argument.getType();
    mlir::NamedAttrList stated = source_.getArgAttrDict(index);
    if (const mlir::Attribute id = stated.erase(kResourceIdAttr)) {
      resource_arguments_.push_back(index);
      ASSIGN_OR_RETURN(resource_ids_.emplace_back(), LowerInteger<int32_t>(id));
    }
    if (stated.erase(kArgDeviceAttr)) {
      module_.losses.Note("the devices of the arguments of functions",
                          source_.getSymName());
    }
    ASSIGN_OR_RETURN(mlir::NamedAttrList attrs, PrefixedValues(stated));
    std::string name = NameIn(argument.getLoc()).str();
    if (!IsArgumentName(name)) name = absl::StrCat("arg", index);
    attrs.set(tfg::kArgNameAttr, nodes_.Take(name));
    if (IsRef(type)) attrs.set(tfg::kArgIsRefAttr, builder_.getUnitAttr());
    if (IsResource(type) && !Subtypes(type).empty()) {
      attrs.set(tfg::kArgHandleDataAttr,
                builder_.getTypeArrayAttr(Subtypes(type)));
    } else if (!IsResource(type) && llvm::isa<mlir::RankedTensorType>(type)) {
      attrs.set(kArgShapesAttr, builder_.getArrayAttr(ShapeOf(type)));
    }
    return attrs.getDictionary(builder_.getContext());
  }

  mlir::Attribute Named(llvm::StringRef name) {
    return builder_.getDictionaryAttr(
        builder_.getNamedAttr(tfg::kArgNameAttr, builder_.getStringAttr(name)));
  }

  void AddResults(const BodyResults& results) {
    llvm::SmallVector<mlir::Attribute> names;
    for (unsigned i = 0; i < results.values.size(); ++i) {
      names.push_back(Named(nodes_.Take(absl::StrCat("result", i))));
      if (!mlir::NamedAttrList(source_.getResultAttrDict(i)).empty()) {
        module_.losses.Note("the attributes of the results of functions",
                            source_.getSymName());
      }
    }
    llvm::SetVector<mlir::Value> targets(llvm::from_range, results.targets);
    if (results.last_effect) targets.insert(results.last_effect);
    Values returned = results.values;
    llvm::SmallVector<mlir::Attribute> target_names;
    for (const mlir::Value target : targets) {
      returned.push_back(target);
      target_names.push_back(Named(tfg::NodeName(target.getDefiningOp())));
    }
    mlir::Block& body = function_.getBlock();
    builder_.setInsertionPointToEnd(&body);
    tfg::ReturnOp::create(builder_, function_.getLoc(), returned,
                          builder_.getArrayAttr(target_names));
    function_.setResAttrsAttr(builder_.getArrayAttr(names));
    function_.setFunctionType(builder_.getFunctionType(
        body.getArgumentTypes(), mlir::ValueRange(results.values).getTypes()));
  }

  mlir::func::FuncOp source_;
  tfg::FuncOp function_;
  const ModuleState& module_;
  mlir::OpBuilder builder_;
  NodeNamer nodes_;
  llvm::SmallVector<int32_t> resource_arguments_;
  llvm::SmallVector<int32_t> resource_ids_;
};

absl::Status AddFunction(mlir::func::FuncOp source, const ModuleState& module,
                         mlir::OpBuilder& builder) {
  if (source.isExternal()) {
    module.losses.Note("functions that have no body", source.getSymName());
    return absl::OkStatus();
  }
  mlir::OperationState state(PlaceOnly(source.getLoc()),
                             tfg::FuncOp::getOperationName());
  state.addRegion();
  auto function = llvm::cast<tfg::FuncOp>(builder.create(state));
  const mlir::StringAttr name = source.getSymNameAttr();
  function.setSymNameAttr(module.renamed.lookup_or(name, name));
  return FunctionConverter(source, function, module).Convert();
}

using Renamings = llvm::DenseMap<mlir::StringAttr, mlir::StringAttr>;

// TensorFlow loads no function that is named like one of its ops, and nodes of
// that op would turn into calls.
Renamings RenameFunctions(mlir::ModuleOp module, const OpTable& ops,
                          const MainGraph& main, const WarningHandler& warn) {
  NameSet names(module.getContext());
  for (auto function : module.getOps<mlir::func::FuncOp>())
    names.Insert(function.getSymNameAttr());
  Renamings renamed;
  for (auto function : module.getOps<mlir::func::FuncOp>()) {
    const mlir::StringAttr name = function.getSymNameAttr();
    if (main.sources.contains(function) || function.isExternal() ||
        !FindBuiltinOp(name.strref()))
      continue;
    mlir::StringAttr& other = renamed[name];
    while (!other || ops.Find(other.strref()))
      other = names.Take(name.strref());
    if (!warn) continue;
    warn(FormatWarning(
        PlaceOf(function),
        absl::StrCat("the function ", Quoted(name.strref()), " becomes ",
                     Quoted(other.strref()),
                     ", since TensorFlow has an op of that name")));
  }
  return renamed;
}

void RenameSymbols(const Renamings& renamed, mlir::ModuleOp module) {
  if (renamed.empty()) return;
  mlir::AttrTypeReplacer replacer;
  replacer.addReplacement([&](mlir::FlatSymbolRefAttr symbol) {
    return mlir::FlatSymbolRefAttr::get(
        renamed.lookup_or(symbol.getAttr(), symbol.getAttr()));
  });
  replacer.recursivelyReplaceElementsIn(module);
}

absl::Status Convert(mlir::ModuleOp source, const MainGraph& main,
                     const ModuleState& state, mlir::ModuleOp module) {
  const absl::StatusOr<tf_type::VersionAttr> version = VersionOf(source);
  RETURN_IF_ERROR(Within(version.status(), "attribute", kVersionsAttr));
  auto builder = mlir::OpBuilder::atBlockEnd(module.getBody());
  auto graph = tfg::GraphOp::create(builder, module.getLoc(), *version);
  mlir::Block& nodes = graph.getBody().emplaceBlock();
  RETURN_IF_ERROR(main.convert(state, nodes));
  for (mlir::Operation& op : *source.getBody()) {
    if (main.sources.contains(&op)) continue;
    auto function = llvm::dyn_cast<mlir::func::FuncOp>(op);
    if (!function) {
      return AtPlace(Invalid("the op ", Quoted(op.getName().getStringRef()),
                             " has no GraphDef form"),
                     PlaceOf(&op));
    }
    absl::Status status = CheckSignature(function);
    if (status.ok()) status = AddFunction(function, state, builder);
    RETURN_IF_ERROR(AtFunction(status, function));
  }
  for (const mlir::NamedAttribute attr : source->getDialectAttrs()) {
    if (attr.getName() == kOpsAttr || attr.getName() == kFormatAttr) {
      module->setAttr(attr.getName(), attr.getValue());
    } else if (attr.getName() != kVersionsAttr) {
      state.losses.Note("the attributes of the module",
                        attr.getName().strref());
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckSignature(mlir::func::FuncOp function) {
  for (const mlir::Type type : llvm::concat<const mlir::Type>(
           function.getArgumentTypes(), function.getResultTypes())) {
    RETURN_IF_ERROR(CheckTensorType(type));
  }
  return absl::OkStatus();
}

absl::Status AtFunction(const absl::Status& status,
                        mlir::func::FuncOp function) {
  if (status.ok()) return status;
  return AtPlace(Within(status, "function", function.getSymName()),
                 PlaceOf(function));
}

absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> ConvertModule(
    mlir::ModuleOp module, const MainGraph& main, const proto::OpList& ops,
    const WarningHandler& warn) {
  module.getContext()->loadDialect<tfg::TfgDialect>();
  const std::string place = PlaceOf(module);
  const absl::StatusOr<OpTable> table = OpsOf(module, ops);
  RETURN_IF_ERROR(AtPlace(table.status(), place));
  const Effects effects(module, *table);
  const Renamings renamed = RenameFunctions(module, *table, main, warn);
  Losses losses;
  mlir::OwningOpRef<mlir::ModuleOp> converted =
      mlir::ModuleOp::create(PlaceOnly(module.getLoc()));
  RETURN_IF_ERROR(AtPlace(
      Convert(module, main, {main.entry, *table, effects, losses, renamed},
              *converted),
      place));
  RenameSymbols(renamed, *converted);
  losses.Report(place, main.holder, warn);
  return converted;
}

absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> ToTfg(
    mlir::ModuleOp module, EntryNodes entry, const proto::OpList& ops,
    const WarningHandler& warn) {
  // Reading never changes a module.
  mlir::OwningOpRef<mlir::ModuleOp> outlined;
  if (HasRegionOps(module)) {
    outlined = module.clone();
    module = *outlined;
    RETURN_IF_ERROR(OutlineRegions(module));
  }
  const absl::StatusOr<mlir::func::FuncOp> found = FindEntry(module);
  RETURN_IF_ERROR(AtPlace(found.status(), PlaceOf(module)));
  mlir::func::FuncOp function = *found;
  const auto convert = [&](const ModuleState& state, mlir::Block& graph) {
    absl::Status status = CheckSignature(function);
    if (status.ok()) status = ConvertMain(function, entry, state, graph);
    return AtFunction(status, function);
  };
  return ConvertModule(module,
                       {.holder = "a GraphDef",
                        .entry = function.getSymNameAttr(),
                        .sources = {function.getOperation()},
                        .convert = convert},
                       ops, warn);
}

}  // namespace graphlift::executor
