// Prints TFG for people: one op on each line, values named after their nodes,
// and long module attributes broken into lines. It is several times quicker
// than MLIR's printer, as it prints each distinct attribute and type only once.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_LINE_PRINTER_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_LINE_PRINTER_H_

#include <string_view>

#include "absl/functional/function_ref.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphlift {

// Whether `module` holds nothing but graphs, functions and such modules.
bool IsTfgModule(mlir::ModuleOp module);

// Takes such a module, if it is valid, and the attributes to show for it. Of
// locations it prints what `WrittenLocation` keeps, and of a resource just its
// key. No piece that `write` gets ends within an op.
//
// The generic form has no properties: stock tools would store those of ops that
// they do not know in bytecode that we could not read.
void PrintLines(mlir::ModuleOp module, mlir::DictionaryAttr attrs,
                const mlir::OpPrintingFlags& flags,
                absl::FunctionRef<void(std::string_view)> write);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_LINE_PRINTER_H_
