// What a module of the dialect declares, checked against its rules.

#ifndef GRAPHLIFT_CONVERTER_SAVED_MODEL_TO_TFG_CONTENTS_H_
#define GRAPHLIFT_CONVERTER_SAVED_MODEL_TO_TFG_CONTENTS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphlift::saved_model {

struct Global {
  mlir::Operation* op;
  mlir::TensorType type;
  mlir::TypedAttr value;  // May be null.
  bool is_mutable;
};

struct Signature {
  mlir::func::FuncOp function;
  std::vector<std::string> keys;
};

struct Contents {
  llvm::MapVector<mlir::StringAttr, Global> globals;
  // The file of each, from the model's folder.
  llvm::MapVector<mlir::StringAttr, llvm::StringRef> assets;
  std::vector<Signature> signatures;
  // In the order in which they run.
  std::vector<mlir::func::FuncOp> initializers;
  // Of all of these. The other ops of the module are its library.
  llvm::DenseSet<mlir::Operation*> ops;
};

// Afterwards each argument of a signature or an initializer has a path or is
// bound to one of the symbols, and each result has a path.
absl::StatusOr<Contents> ReadContents(mlir::ModuleOp module);

// Null if the argument is fed.
mlir::StringAttr BoundSymbol(mlir::func::FuncOp function, unsigned index);

}  // namespace graphlift::saved_model

#endif  // GRAPHLIFT_CONVERTER_SAVED_MODEL_TO_TFG_CONTENTS_H_
