#include "mlir_bridge/values/hints.h"

#include "llvm/ADT/STLExtras.h"

namespace graphlift {

SparseDictionary& SparseDictionary::SetHints(
    llvm::StringRef key, llvm::ArrayRef<mlir::DictionaryAttr> hints) {
  if (llvm::all_of(hints, [](mlir::Attribute hint) { return !hint; }))
    return *this;
  llvm::SmallVector<mlir::Attribute> items;
  for (const mlir::DictionaryAttr hint : hints) {
    items.push_back(hint ? hint : mlir::DictionaryAttr::get(context_));
  }
  return Set(key, mlir::ArrayAttr::get(context_, items));
}

}  // namespace graphlift
