#include "converter/executor/to_tfg/effects.h"

#include "converter/executor/names.h"
#include "converter/executor/types.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir_bridge/dialect/nodes.h"
#include "mlir_bridge/dialect/tf_type.h"

namespace graphlift::executor {

llvm::SmallVector<mlir::StringAttr> Callees(mlir::Operation* op) {
  llvm::SmallVector<mlir::StringAttr> callees;
  const auto add = [&](mlir::Attribute value) {
    if (const auto func = llvm::dyn_cast<tf_type::FuncAttr>(value))
      value = func.getFunction();
    if (const auto symbol = llvm::dyn_cast<mlir::FlatSymbolRefAttr>(value))
      callees.push_back(symbol.getAttr());
  };
  for (const mlir::NamedAttribute attr : tfg::AttrsWithProperties(op)) {
    add(attr.getValue());
    if (const auto items = llvm::dyn_cast<mlir::ArrayAttr>(attr.getValue()))
      llvm::for_each(items, add);
  }
  return callees;
}

Effects::Effects(mlir::ModuleOp module, const OpTable& ops) : ops_(ops) {
  llvm::DenseMap<mlir::StringAttr, llvm::SmallVector<mlir::StringAttr>> callers;
  for (auto function : module.getOps<mlir::func::FuncOp>()) {
    bool is_pure = !function.isExternal() && !function->hasAttr(kStatefulAttr);
    // The main graph, often most of the module, does not become a function.
    if (!is_pure || function.getSymName() == kMain) continue;
    function.getBody().walk([&](mlir::Operation* op) {
      is_pure = is_pure && !OfOpItself(op);
      for (const mlir::StringAttr callee : Callees(op))
        callers[callee].push_back(function.getSymNameAttr());
    });
    if (is_pure) pure_.insert(function.getSymNameAttr());
  }
  llvm::SmallVector<mlir::StringAttr> pending;
  for (const mlir::StringAttr callee : callers.keys()) {
    if (OfFunction(callee)) pending.push_back(callee);
  }
  while (!pending.empty()) {
    for (const mlir::StringAttr caller :
         callers.lookup(pending.pop_back_val())) {
      if (pure_.erase(caller)) pending.push_back(caller);
    }
  }
}

bool Effects::OfOp(mlir::Operation* op) const {
  return OfOpItself(op) ||
         llvm::any_of(Callees(op),
                      [&](mlir::StringAttr name) { return OfFunction(name); });
}

bool Effects::OfOpItself(mlir::Operation* op) const {
  llvm::StringRef name = op->getName().getStringRef();
  if (!name.consume_front(kOpPrefix) || name == kLegacyCall) return false;
  // What a `_REF` value holds depends on when it is read.
  if (llvm::any_of(op->getOperandTypes(), IsRef)) return true;
  if (HasStatelessForm(name)) {
    return tfg::AttrsWithProperties(op).get(kStatelessAttr) !=
           mlir::BoolAttr::get(op->getContext(), true);
  }
  const proto::OpDef* definition = ops_.Find(name);
  // An op such as Assign changes its operand, though it is not stateful.
  return definition == nullptr || definition->is_stateful() ||
         llvm::any_of(definition->input_arg(),
                      [](const auto& arg) { return arg.is_ref(); });
}

}  // namespace graphlift::executor
