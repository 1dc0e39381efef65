// The passes; see passes.td.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_PASSES_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_PASSES_H_

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "llvm/ADT/SmallVector.h"
#include "mlir/Pass/Pass.h"

namespace graphlift::passes {

#define GEN_PASS_DECL
#include "mlir_bridge/passes/passes.h.inc"

struct CatalogEntry {
  std::unique_ptr<mlir::Pass> (*create)();
  // An example of every option, since MLIR does not let one ask a pass.
  std::string_view options;
};

inline constexpr auto kCatalog = std::to_array<CatalogEntry>({
    {createPrune, "outputs=A,B inputs=C"},
    {createInlineCalls, "keep=A,B"},
    {createInferShapes, "annotate=true"},
    {createFoldConstants, "keep=A,B"},
    {createStripDevices},
    {createStripAttrs, "names=A,B"},
    {createStripDefaultAttrs},
    {createAddDefaultAttrs},
    {createRemoveIdentity, "keep=A,B"},
    {createRename, "from=A to=B function=F"},
    {createRenameOp, "from=A to=B"},
    {createRenameSignature, "from=A to=B"},
    {createRenameKey, "signature=KEY from=A to=B"},
    {createKeepSignatures, "names=A,B"},
    {createSetInitOp},
    {createStripSaver},
    {createToposort},
    {createSelectEntry,
     "signature=KEY function=F inputs=A,B outputs=C "
     "shapes=?x3,scalar types=?,DT_INT32 checkpoint=PREFIX"},
    {createBindVariables, "outputs=A,B checkpoint=PREFIX"},
    {createDropIdleControl},
    {createStripMetaGraph},
});

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_PASSES_H_
