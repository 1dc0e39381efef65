// Arithmetic on the elements of small tensors.
//
// A result is known only if every machine computes the same. So there is no
// function such as `exp` here, and an overflow, a NaN or a subnormal number
// gives an unknown.

#ifndef GRAPHLIFT_MLIR_BRIDGE_SHAPES_ARITHMETIC_H_
#define GRAPHLIFT_MLIR_BRIDGE_SHAPES_ARITHMETIC_H_

#include "llvm/ADT/StringRef.h"
#include "mlir_bridge/shapes/facts.h"

namespace graphlift::shapes {

// What an elementwise op does to elements of type `dtype`. One with a single
// input ignores `right`.
using Operator = Size (*)(Size left, Size right, proto::DataType dtype);

// Null if the op is not worked out.
Operator FindOperator(llvm::StringRef op);

Size Convert(Size element, proto::DataType from, proto::DataType to);

}  // namespace graphlift::shapes

#endif  // GRAPHLIFT_MLIR_BRIDGE_SHAPES_ARITHMETIC_H_
