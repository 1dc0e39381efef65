#include "mlir_bridge/graph/calls.h"

#include "mlir_bridge/dialect/tfg.h"

namespace graphlift {

void NameFinder::Search(mlir::Operation* op, Visitor visit) {
  llvm::SmallVector<mlir::Attribute> pending;
  const auto add_values = [&](mlir::DictionaryAttr entries) {
    for (const mlir::NamedAttribute entry : entries) {
      if (!tfg::IsNodeField(entry.getName()) &&
          entry.getName() != tfg::kArgNameAttr) {
        pending.push_back(entry.getValue());
      }
    }
  };
  add_values(op->isRegistered() ? op->getAttrDictionary()
                                : tfg::AttrsWithProperties(op));
  while (!pending.empty()) {
    const mlir::Attribute attr = pending.pop_back_val();
    if (const auto text = llvm::dyn_cast<mlir::StringAttr>(attr)) {
      if (options_.strings) visit(text);
    } else if (const auto symbol = llvm::dyn_cast<mlir::SymbolRefAttr>(attr)) {
      visit(symbol.getRootReference());
    } else if (!llvm::isa<tf_type::FuncAttr, mlir::ArrayAttr,
                          mlir::DictionaryAttr>(attr) ||
               !seen_.insert(attr).second) {
      continue;
    } else if (const auto func = llvm::dyn_cast<tf_type::FuncAttr>(attr)) {
      pending.append({func.getFunction(), func.getAttrs()});
    } else if (const auto items = llvm::dyn_cast<mlir::ArrayAttr>(attr)) {
      llvm::append_range(pending, items);
    } else {
      add_values(llvm::cast<mlir::DictionaryAttr>(attr));
    }
  }
}

llvm::StringRef FunctionName(mlir::Attribute value) {
  if (const auto func = llvm::dyn_cast_if_present<tf_type::FuncAttr>(value))
    value = func.getFunction();
  const auto name = llvm::dyn_cast_if_present<mlir::FlatSymbolRefAttr>(value);
  return name ? name.getValue() : "";
}

llvm::SmallVector<mlir::StringAttr> Callees(mlir::Operation* op) {
  llvm::SmallVector<mlir::StringAttr> callees;
  NameFinder({}).Search(
      op, [&](mlir::StringAttr name) { callees.push_back(name); });
  return callees;
}

void CallGraph::Link(llvm::StringRef from, llvm::StringRef to) {
  links_[from].push_back(to.str());
}

void CallGraph::Reach(llvm::StringRef name) {
  if (const auto [entry, is_new] = reached_.insert(name); is_new)
    pending_.push_back(entry->getKey());
}

void CallGraph::Search(llvm::function_ref<void(llvm::StringRef)> visit) {
  while (!pending_.empty()) {
    const llvm::StringRef name = pending_.pop_back_val();
    if (visit) visit(name);
    for (const std::string& linked : links_.lookup(name)) Reach(linked);
  }
}

}  // namespace graphlift
