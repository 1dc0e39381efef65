// An op's location holds up to three things: its hints, the names that
// TensorFlow keeps there, and its place in the file that it was read from. The
// place is for messages, and is never written.

#ifndef GRAPHLIFT_MLIR_BRIDGE_VALUES_LOCATIONS_H_
#define GRAPHLIFT_MLIR_BRIDGE_VALUES_LOCATIONS_H_

#include <string>

#include "absl/status/status.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Location.h"
#include "mlir/IR/Operation.h"
#include "mlir_bridge/values/hints.h"

namespace graphlift {

struct LocationParts {
  mlir::DictionaryAttr hints;
  llvm::SmallVector<mlir::StringAttr, 2> names;
  mlir::FileLineColRange place;
};

// Takes any location. Of a call site, the callee counts.
LocationParts SplitLocation(mlir::Location location);
mlir::Location JoinLocation(const LocationParts& parts,
                            mlir::MLIRContext* context);

// A location with nothing but `hints`, which may be null.
mlir::Location HintLocation(mlir::DictionaryAttr hints,
                            mlir::MLIRContext* context);

Hint HintsOf(mlir::Operation* op);
// Keeps the other parts of the location. Null or empty `hints` remove them.
void SetHints(mlir::Operation* op, mlir::DictionaryAttr hints);

// The location without its place.
mlir::Location WrittenLocation(mlir::Location location);

// "file:line:column", "file", or nothing.
std::string PlaceOf(mlir::Location location);
// That of the op, or else of the nearest op around it that has one.
std::string PlaceOf(mlir::Operation* op);
// Just the file of the op's own place, or nothing.
std::string FileOf(mlir::Operation* op);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_VALUES_LOCATIONS_H_
