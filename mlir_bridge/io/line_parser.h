// A quick way to parse TFG text that has one op on each line, as ours has.
//
// Most of a graph's text repeats a few attributes and types, which MLIR's
// parser would parse anew each time. Here it gets each distinct one once, along
// with everything outside the bodies, and the ops are built directly. This is
// only a shortcut: at anything unusual or wrong it gives up and says nothing,
// and MLIR's parser decides.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_LINE_PARSER_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_LINE_PARSER_H_

#include <string>
#include <string_view>

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace graphlift {

// Gives what `ParseWithMlir` would, or null.
mlir::OwningOpRef<mlir::ModuleOp> ParseLines(std::string_view text,
                                             const std::string& name,
                                             mlir::MLIRContext* context);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_LINE_PARSER_H_
