#include "converter/saved_model/from_tfg/symbols.h"

#include <utility>

#include "converter/saved_model/names.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Path.h"
#include "mlir_bridge/graph/resource_names.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"

namespace graphlift::saved_model {
namespace {

mlir::Type TypeOf(const VariableNode& variable, mlir::MLIRContext* context) {
  return LiftTensorType(variable.dtype, variable.shape, context);
}

}  // namespace

void Symbols::BindVariables(const BodyEdit& nodes) {
  mlir::MLIRContext* context = nodes.body().context();
  llvm::DenseMap<int, int> by_first_node;
  for (const VariableNode& variable : traced_.variables) {
    mlir::Operation* node = nodes.Find(variable.name);
    if (node == nullptr || tfg::DataResults(node).size() != 1 ||
        variable.dtype == proto::DT_INVALID)
      continue;
    const auto [symbol, is_new] =
        by_first_node.try_emplace(variable.first_node, symbols_.size());
    if (is_new) symbols_.push_back({.variable = &variable, .node = node});
    const mlir::Type held = TypeOf(*symbols_[symbol->second].variable, context);
    bindings_[node->getResult(0)] = {
        .symbol = symbol->second,
        .type = mlir::RankedTensorType::get(
            {}, tf_type::DType::get(context, proto::DT_RESOURCE, held)),
        .is_ref = !IsOp(node, {"VarHandleOp"})};
  }
}

void Symbols::BindAsset(mlir::Value tensor, std::string file) {
  const Binding binding = {
      .symbol = static_cast<int>(symbols_.size()),
      .type = mlir::RankedTensorType::get(
          {}, LiftDataType(proto::DT_STRING, tensor.getContext()))};
  if (bindings_.try_emplace(tensor, binding).second)
    symbols_.push_back({.file = std::move(file)});
}

void Symbols::Use(mlir::func::FuncOp function, std::vector<int> symbols) {
  for (const int symbol : symbols) symbols_[symbol].is_used = true;
  uses_.emplace_back(function, std::move(symbols));
}

absl::Status Symbols::ExportVariable(mlir::Value handle, llvm::StringRef name) {
  const auto found = bindings_.find(handle);
  if (found == bindings_.end() || !symbols_[found->second.symbol].variable) {
    return Invalid(
        "only a global tensor can be exported; leave out the option "
        "`lift_variables` set to false");
  }
  Symbol& symbol = symbols_[found->second.symbol];
  symbol.is_used = true;
  symbol.exported_names.push_back(
      mlir::StringAttr::get(handle.getContext(), name));
  return absl::OkStatus();
}

absl::Status Symbols::Finish(NameSet& names, mlir::OpBuilder& builder) {
  RETURN_IF_ERROR(CheckNoneIsMadeInFunction());
  int assets = 0;
  for (Symbol& symbol : symbols_) {
    if (!symbol.is_used) {
      module_.losses().NoteRoutine(
          symbol.variable ? "variables that no exported function uses"
                          : "assets that no exported function uses",
          symbol.variable ? symbol.variable->name : symbol.file);
    } else if (symbol.variable != nullptr) {
      symbol.name = names.Take(symbol.variable->name);
      RETURN_IF_ERROR(AddGlobal(symbol, builder));
    } else {
      symbol.name = names.Take(
          absl::StrCat("__tf_saved_model_asset", assets++, "_",
                       llvm::sys::path::filename(symbol.file).str()));
      builder.create(
          builder.getUnknownLoc(), builder.getStringAttr(kAssetOp), {}, {},
          {builder.getNamedAttr("filename", builder.getStringAttr(symbol.file)),
           builder.getNamedAttr("sym_name", symbol.name)});
    }
  }
  for (auto& [function, symbols] : uses_) {
    llvm::SmallVector<mlir::DictionaryAttr> attrs;
    function.getAllArgAttrs(attrs);
    for (auto [argument, symbol] :
         llvm::zip(llvm::reverse(attrs), llvm::reverse(symbols))) {
      argument = builder.getDictionaryAttr(builder.getNamedAttr(
          kBoundInputAttr,
          mlir::FlatSymbolRefAttr::get(symbols_[symbol].name)));
    }
    function.setAllArgAttrs(attrs);
  }
  return absl::OkStatus();
}

absl::Status Symbols::AddGlobal(Symbol& symbol, mlir::OpBuilder& builder) {
  const VariableNode& variable = *symbol.variable;
  mlir::NamedAttrList attrs;
  attrs.set("is_mutable", builder.getUnitAttr());
  attrs.set("sym_name", symbol.name);
  if (!symbol.exported_names.empty())
    attrs.set(kExportedNamesAttr, builder.getArrayAttr(symbol.exported_names));
  attrs.set("type",
            mlir::TypeAttr::get(TypeOf(variable, builder.getContext())));
  // Without a restore op, nothing says that a checkpoint has to have it.
  const auto is_stored = [&] {
    const absl::StatusOr<Checkpoint> checkpoint = stored_.checkpoint();
    return checkpoint.ok() && checkpoint->Find(variable.sources[0].key);
  };
  if (!variable.sources.empty() && (!traced_.keys_are_names || is_stored())) {
    ASSIGN_OR_RETURN(const mlir::Attribute value, stored_.Read(variable));
    ASSIGN_OR_RETURN(const mlir::Attribute spelled,
                     module_.library().UseAll(value));
    attrs.set("value", spelled);
  } else if (!variable.sources.empty()) {
    module_.losses().NoteCause(
        absl::StrCat("no checkpoint has a value for ", Quoted(variable.name)));
  }
  if (!tfg::NodeDevice(symbol.node).empty())
    module_.losses().Note("the devices of variables", variable.name);
  // The location names the weight in a file of its own.
  builder.create(mlir::NameLoc::get(symbol.name),
                 builder.getStringAttr(kGlobalOp), {}, {}, attrs);
  return absl::OkStatus();
}

// Such an op would no longer reach the variable.
absl::Status Symbols::CheckNoneIsMadeInFunction() const {
  llvm::DenseSet<mlir::Attribute> shared_names;
  for (const Symbol& symbol : symbols_) {
    if (symbol.variable == nullptr) continue;
    if (const mlir::StringAttr name = SharedNameOf(symbol.node))
      shared_names.insert(name);
  }
  absl::Status status;
  module_.module().walk([&](mlir::Operation* op) {
    if (!IsOp(op, {"VarHandleOp", "Variable", "VariableV2"})) return;
    const mlir::StringAttr name = SharedNameOf(op);
    if (!name || !shared_names.contains(name)) return;
    status.Update(Within(
        Invalid("it reaches the variable ", Quoted(name.strref()),
                " by its name, so that cannot be a global tensor; use the "
                "option `lift_variables` set to false"),
        "function", op->getParentOfType<mlir::func::FuncOp>().getSymName()));
  });
  return status;
}

}  // namespace graphlift::saved_model
