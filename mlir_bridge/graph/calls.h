// Which functions an op names, and which a name leads to.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_CALLS_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_CALLS_H_

#include <string>
#include <vector>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "mlir/IR/Operation.h"

namespace graphlift {

// Finds names in attributes, however deep. It searches a list, a dictionary or
// a func only once, even in another call.
class NameFinder {
 public:
  struct Options {
    // Strings count too, as in `backward_function_name` or `_gradient_op_type`.
    bool strings = false;
  };
  using Visitor = llvm::function_ref<void(mlir::StringAttr)>;

  explicit NameFinder(Options options) : options_(options) {}

  // Takes an op of any dialect.
  void Search(mlir::Operation* op, Visitor visit);

 private:
  Options options_;
  llvm::SmallDenseSet<mlir::Attribute> seen_;
};

// Of a func attribute, and empty for anything else.
llvm::StringRef FunctionName(mlir::Attribute value);

// The functions that the attributes of `op` name.
llvm::SmallVector<mlir::StringAttr> Callees(mlir::Operation* op);

// Links between names, and a search along them. It knows names, not functions:
// gradients hang on ops, and real graphs name functions that they lack.
class CallGraph {
 public:
  void Link(llvm::StringRef from, llvm::StringRef to);

  void Reach(llvm::StringRef name);
  bool HasReached(llvm::StringRef name) const {
    return reached_.contains(name);
  }

  // Follows the links from all that has been reached. `visit` gets each name as
  // it is, and may reach more.
  void Search(llvm::function_ref<void(llvm::StringRef)> visit = nullptr);

 private:
  llvm::StringMap<std::vector<std::string>> links_;
  llvm::StringSet<> reached_;
  llvm::SmallVector<llvm::StringRef> pending_;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_CALLS_H_
