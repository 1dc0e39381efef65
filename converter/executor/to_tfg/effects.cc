#include "converter/executor/to_tfg/effects.h"

#include "converter/executor/names.h"
#include "converter/executor/types.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir_bridge/dialect/nodes.h"

namespace graphlift::executor {

Effects::Effects(mlir::ModuleOp module, const OpTable& ops) : ops_(ops) {
  // The main graph, often most of the module, does not become a function.
  auto functions = llvm::make_filter_range(
      module.getOps<mlir::func::FuncOp>(), [](mlir::func::FuncOp function) {
        return !function.isExternal() && function.getSymName() != kMain;
      });
  for (auto function : functions) defined_.insert(function.getSymNameAttr());
  for (auto function : functions) {
    const llvm::StringRef name = function.getSymName();
    if (function->hasAttr(kStatefulAttr)) impure_.Reach(name);
    function.getBody().walk([&](mlir::Operation* op) {
      if (OfOpItself(op)) impure_.Reach(name);
      for (const mlir::StringAttr callee : Callees(op)) {
        impure_.Link(callee, name);
        if (!defined_.contains(callee)) impure_.Reach(callee);
      }
    });
  }
  impure_.Search();
}

bool Effects::OfOp(mlir::Operation* op) const {
  return OfOpItself(op) ||
         llvm::any_of(Callees(op),
                      [&](mlir::StringAttr name) { return OfFunction(name); });
}

bool Effects::MayAssign(mlir::Block& body) const {
  const auto visit = [&](mlir::Operation* op) {
    llvm::StringRef name = op->getName().getStringRef();
    if (!name.consume_front(kOpPrefix)) return mlir::WalkResult::advance();
    const OpInfo* info = ops_.Find(name);
    return info == nullptr || info->takes_ref() ? mlir::WalkResult::interrupt()
                                                : mlir::WalkResult::advance();
  };
  return body.walk(visit).wasInterrupted();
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
  const OpInfo* info = ops_.Find(name);
  return info == nullptr || info->definition().is_stateful() ||
         info->takes_ref();
}

}  // namespace graphlift::executor
