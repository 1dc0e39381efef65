#include "mlir_bridge/graph/module_kind.h"

#include "mlir_bridge/dialect/tfg.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/status.h"

namespace graphlift {

absl::Status RefuseOneWay() {
  return Invalid(
      "the linalg dialect is one way: no TensorFlow model can be made of it. "
      "To edit the model, import it without the option `dialect`");
}

absl::StatusOr<ModuleKind> KindOf(mlir::ModuleOp module) {
  if (module->hasAttr(kOneWayAttr))
    return AtPlace(RefuseOneWay(), PlaceOf(module));
  if (module->hasAttr("tf_saved_model.semantics"))
    return ModuleKind::kSavedModel;
  mlir::Block& body = *module.getBody();
  const auto is_function = [](mlir::Operation& op) {
    return op.getName().getStringRef() == "func.func";
  };
  if (llvm::any_of(body, llvm::IsaPred<tfg::GraphOp, tfg::FuncOp>) ||
      llvm::none_of(body, is_function)) {
    return ModuleKind::kTfg;
  }
  mlir::Operation* foreign = nullptr;
  const mlir::WalkResult search =
      module.walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation* op) {
        const llvm::StringRef dialect = op->getName().getDialectNamespace();
        if (dialect == "tf" || dialect == "tf_executor")
          return mlir::WalkResult::interrupt();
        // A function may only pass on its arguments, or give constants.
        if (foreign == nullptr && dialect != "builtin" && dialect != "func" &&
            op->getName().getStringRef() != "arith.constant") {
          foreign = op;
        }
        return mlir::WalkResult::advance();
      });
  if (search.wasInterrupted() || foreign == nullptr)
    return ModuleKind::kExecutor;
  return AtPlace(Invalid("the op ", Quoted(foreign->getName().getStringRef()),
                         " has no GraphDef form, and the module has no op of "
                         "TensorFlow's dialects"),
                 PlaceOf(foreign));
}

}  // namespace graphlift
