// A model's variables and assets, as the symbols that functions are bound to.

#ifndef GRAPHLIFT_CONVERTER_SAVED_MODEL_FROM_TFG_SYMBOLS_H_
#define GRAPHLIFT_CONVERTER_SAVED_MODEL_FROM_TFG_SYMBOLS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "converter/executor/from_tfg/module_builder.h"
#include "converter/saved_model/from_tfg/cut.h"
#include "mlir_bridge/graph/body_edit.h"
#include "mlir_bridge/passes/freeze/stored_values.h"

namespace graphlift::saved_model {

// Only a symbol that some function uses gets an op, or has its value read.
class Symbols {
 public:
  Symbols(const GraphVariables& traced, passes::StoredValues& stored,
          executor::ModuleBuilder& module)
      : traced_(traced), stored_(stored), module_(module) {}

  void BindVariables(const BodyEdit& nodes);
  // `file` starts at the model's folder.
  void BindAsset(mlir::Value tensor, std::string file);
  const Bindings& bindings() const { return bindings_; }

  // Says that the last arguments of `function` are bound to these.
  void Use(mlir::func::FuncOp function, std::vector<int> symbols);

  // Gives the global tensor of `handle` an exported name, and so keeps it.
  absl::Status ExportVariable(mlir::Value handle, llvm::StringRef name);

  // Adds the ops to the module, with names from `names`, and binds the
  // arguments.
  absl::Status Finish(NameSet& names, mlir::OpBuilder& builder);

 private:
  struct Symbol {
    const VariableNode* variable = nullptr;  // Null for an asset.
    mlir::Operation* node = nullptr;
    std::string file = {};
    bool is_used = false;
    mlir::StringAttr name = {};
    std::vector<mlir::Attribute> exported_names = {};
  };

  absl::Status AddGlobal(Symbol& symbol, mlir::OpBuilder& builder);
  absl::Status CheckNoneIsMadeInFunction() const;

  const GraphVariables& traced_;
  passes::StoredValues& stored_;
  executor::ModuleBuilder& module_;
  std::vector<Symbol> symbols_;
  Bindings bindings_;
  std::vector<std::pair<mlir::func::FuncOp, std::vector<int>>> uses_;
};

}  // namespace graphlift::saved_model

#endif  // GRAPHLIFT_CONVERTER_SAVED_MODEL_FROM_TFG_SYMBOLS_H_
