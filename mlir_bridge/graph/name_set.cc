#include "mlir_bridge/graph/name_set.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace graphlift {

mlir::StringAttr NameSet::Take(llvm::StringRef name, Suffix suffix) {
  const mlir::StringAttr stem = Intern(name);
  mlir::StringAttr unique = stem;
  while (!Insert(unique)) {
    unique = suffix == Suffix::kNumber
                 ? Intern(name + "_" + llvm::Twine(++taken_[stem]))
                 : Intern(unique.strref() + "_");
  }
  return unique;
}

bool IsValidNodeName(llvm::StringRef name) {
  const auto is_start = [](char c) { return llvm::isAlnum(c) || c == '.'; };
  return !name.empty() && is_start(name.front()) &&
         llvm::all_of(name, [&](char c) {
           return is_start(c) || llvm::StringRef("_-/>").contains(c);
         });
}

}  // namespace graphlift
