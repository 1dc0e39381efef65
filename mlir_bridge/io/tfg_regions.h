// TFG's `IfRegion`, `CaseRegion`, `WhileRegion` and `ForRegion`. The `tfg` IR
// has only nodes, so they are read as the nodes that call functions.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_TFG_REGIONS_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_TFG_REGIONS_H_

#include <string>

#include "absl/status/status.h"
#include "llvm/ADT/StringRef.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphlift {

// "If" for "StatelessIfRegion", and empty for the name of no region op.
llvm::StringRef RegionOpKind(llvm::StringRef op);

// Lets MLIR's parser read the short forms of these ops. No line moves.
void MarkRegionOps(std::string& text, mlir::MLIRContext* context);

// Moves each region into a function. `module` need not be valid yet.
absl::Status OutlineTfgRegions(mlir::ModuleOp module);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_TFG_REGIONS_H_
