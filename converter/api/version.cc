#include "graphlift/version.h"

#include "llvm/Config/llvm-config.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/ops/op_table.h"

namespace graphlift {

Versions GetVersions() {
  return {.program = "1.1.0",
          .format = kFormatVersion,
          .mlir = LLVM_VERSION_STRING,
          .op_table = BuiltinOpsSource()};
}

}  // namespace graphlift
