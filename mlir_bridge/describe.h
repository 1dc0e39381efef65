// Short texts for the IR that an error is about. None holds a tensor's data.

#ifndef GRAPHLIFT_MLIR_BRIDGE_DESCRIBE_H_
#define GRAPHLIFT_MLIR_BRIDGE_DESCRIBE_H_

#include <string>

#include "mlir/IR/Attributes.h"
#include "mlir/IR/Types.h"

namespace graphlift {

std::string Describe(mlir::Type type);
std::string Describe(mlir::Attribute attr);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_DESCRIBE_H_
