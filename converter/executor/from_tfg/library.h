// The functions that a graph uses. The dialect has no generic functions, so
// each set of attributes that one is called with makes a function of its own.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_LIBRARY_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_LIBRARY_H_

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "converter/executor/from_tfg/value_speller.h"
#include "converter/executor/losses.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir_bridge/graph/graph.h"
#include "mlir_bridge/graph/growth.h"

namespace graphlift::executor {

class Library {
 public:
  struct Instance {
    tfg::FuncOp function;
    mlir::DictionaryAttr bindings;
    mlir::StringAttr name;
    int depth = 0;  // How many generic functions led to it.
  };

  explicit Library(const Graph& graph) : graph_(graph) {}

  const Graph& graph() const { return graph_; }
  // These two hold the whole conversion to its limits.
  Growth& growth() { return growth_; }
  const ValueSpeller& values() const { return values_; }

  // The symbol for a call with `attrs`, which lose those that the function
  // declares. A function that the library lacks keeps its name.
  absl::StatusOr<mlir::FlatSymbolRefAttr> Use(mlir::StringAttr name,
                                              mlir::NamedAttrList& attrs);

  // `value`, with `Use` applied to each function in it. One that is left
  // without attributes becomes a symbol. Other values are respelled.
  absl::StatusOr<mlir::Attribute> UseAll(mlir::Attribute value);

  // The next instance that has been used and is yet to be converted.
  std::optional<Instance> Next();

  void NoteUnused(Losses& losses) const;
  // The functions that have been used though the library lacks them.
  llvm::ArrayRef<mlir::StringAttr> missing() const {
    return missing_.getArrayRef();
  }

 private:
  absl::StatusOr<size_t> AddInstance(tfg::FuncOp function,
                                     mlir::NamedAttrList attrs);
  mlir::StringAttr NameInstance(mlir::StringAttr name,
                                mlir::DictionaryAttr bindings);

  const Graph& graph_;
  Growth growth_;
  ValueSpeller values_;
  llvm::DenseSet<mlir::Operation*> used_;
  // By the bindings, and also by those of them that some call has stated.
  llvm::DenseMap<std::pair<mlir::StringAttr, mlir::DictionaryAttr>, size_t>
      indices_;
  std::vector<Instance> instances_;
  llvm::SetVector<mlir::StringAttr> missing_;
  size_t converted_ = 0;
  int renamed_ = 0;
};

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_LIBRARY_H_
