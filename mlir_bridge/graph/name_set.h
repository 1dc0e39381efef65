// The names that are taken in one graph or function.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_NAME_SET_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_NAME_SET_H_

#include "llvm/ADT/DenseMap.h"
#include "mlir/IR/BuiltinAttributes.h"

namespace graphlift {

class NameSet {
 public:
  // How a name that is taken is changed.
  enum class Suffix {
    kNumber,      // "x_1", "x_2"
    kUnderscore,  // "x_", "x__"
  };

  explicit NameSet(mlir::MLIRContext* context) : context_(context) {}

  bool Contains(mlir::StringAttr name) const { return taken_.contains(name); }
  bool Contains(llvm::StringRef name) const { return Contains(Intern(name)); }

  // Gives whether the name was free.
  bool Insert(mlir::StringAttr name) { return taken_.try_emplace(name).second; }
  bool Insert(llvm::StringRef name) { return Insert(Intern(name)); }
  void Erase(llvm::StringRef name) { taken_.erase(Intern(name)); }

  // Takes `name`, or else the first free one with a suffix.
  mlir::StringAttr Take(llvm::StringRef name, Suffix suffix = Suffix::kNumber);

 private:
  mlir::StringAttr Intern(const llvm::Twine& name) const {
    return mlir::StringAttr::get(context_, name);
  }

  mlir::MLIRContext* context_;
  // For each name, the last number that was appended to it.
  llvm::DenseMap<mlir::StringAttr, int> taken_;
};

// Whether TensorFlow accepts `name` for a node.
bool IsValidNodeName(llvm::StringRef name);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_NAME_SET_H_
