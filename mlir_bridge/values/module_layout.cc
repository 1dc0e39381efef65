#include "mlir_bridge/values/module_layout.h"

#include "mlir_bridge/values/message_attr.h"
#include "proto/base/status.h"

namespace graphlift {

llvm::SmallVector<mlir::ModuleOp> GraphModules(mlir::ModuleOp module) {
  if (!module->hasAttr(kSavedModelAttr) || module->hasAttr(kMetaGraphAttr))
    return {module};
  return llvm::to_vector(module.getOps<mlir::ModuleOp>());
}

absl::Status CheckFormatVersion(mlir::ModuleOp module) {
  const mlir::Attribute attr = module->getAttr(kFormatAttr);
  if (!attr) return absl::OkStatus();
  const absl::StatusOr<int64_t> version = LowerInteger<int64_t>(attr);
  RETURN_IF_ERROR(Within(version.status(), "attribute", kFormatAttr));
  return CheckFormatVersion(*version);
}

absl::Status CheckFormatVersion(int64_t version) {
  if (version >= 1 && version <= kFormatVersion) return absl::OkStatus();
  return Invalid("the IR has format version ", version,
                 ", but this graphlift reads up to version ", kFormatVersion,
                 version < 1 ? "" : "; use a newer graphlift");
}

}  // namespace graphlift
