// MLIR's own parser, which takes any text and words every syntax error.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_STOCK_PARSER_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_STOCK_PARSER_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace graphlift {

// Refuses what is beyond the limits on tokens, and does not verify. Each op's
// location has its real place in the file `name`, even where the text gives it
// another.
absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> ParseWithMlir(
    const std::string& text, const std::string& name,
    mlir::MLIRContext* context);

// Attributes are parsed in one go, as one text with a line for each.
std::string JoinPieces(const std::vector<std::string>& pieces);
absl::StatusOr<std::vector<mlir::Attribute>> ParsePieces(
    const std::string& joined, size_t count, const std::string& name,
    mlir::MLIRContext* context);

// Takes the ops of `block`: the one module there is, or else a new one around
// them. The module's place is the file `name`, unless it has a better one.
mlir::OwningOpRef<mlir::ModuleOp> TakeModule(mlir::Block& block,
                                             const std::string& name,
                                             mlir::MLIRContext* context);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_STOCK_PARSER_H_
