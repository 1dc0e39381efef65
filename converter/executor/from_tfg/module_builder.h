// Builds a module of entry functions, and of the functions that they use.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_MODULE_BUILDER_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_MODULE_BUILDER_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "converter/executor/from_tfg/islands.h"
#include "converter/executor/from_tfg/library.h"
#include "converter/executor/losses.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OwningOpRef.h"

namespace graphlift::executor {

// Call the members that can fail in their order.
class ModuleBuilder {
 public:
  explicit ModuleBuilder(const Graph& graph);

  mlir::ModuleOp module() const { return *module_; }
  Library& library() { return library_; }
  Losses& losses() { return losses_; }

  // Spells out the results of the main graph, and states their types.
  absl::Status PrepareGraph();
  // Takes a part of that graph. There may be several.
  absl::StatusOr<mlir::func::FuncOp> AddEntry(FunctionSource source);
  absl::Status AddCallees();
  // Gives the module, and warns of what `dialect` has dropped.
  mlir::OwningOpRef<mlir::ModuleOp> Finish(std::string_view dialect,
                                           const WarningHandler& warn);

 private:
  absl::Status AddFunction(Library::Instance instance);
  // The AttrValues among the attributes of a function or an argument.
  absl::StatusOr<mlir::NamedAttrList> OwnValues(mlir::DictionaryAttr attrs);
  absl::Status AddArgumentAttrs(tfg::FuncOp source,
                                mlir::func::FuncOp function);
  void Warn(std::string_view dialect, const WarningHandler& warn);

  const Graph& graph_;
  mlir::ModuleOp source_;
  Library library_;
  Losses losses_;
  mlir::Builder builder_;
  mlir::OwningOpRef<mlir::ModuleOp> module_;
};

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_MODULE_BUILDER_H_
