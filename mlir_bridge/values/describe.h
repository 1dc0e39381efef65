// Short texts for the IR that an error is about. None holds a tensor's data.

#ifndef GRAPHLIFT_MLIR_BRIDGE_VALUES_DESCRIBE_H_
#define GRAPHLIFT_MLIR_BRIDGE_VALUES_DESCRIBE_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "mlir/IR/Attributes.h"
#include "mlir/IR/Types.h"

namespace graphlift {

std::string Describe(mlir::Type type);
std::string Describe(mlir::Attribute attr);

// The error "expected `kind`, but found ...".
absl::Status Expected(std::string_view kind, mlir::Attribute found);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_VALUES_DESCRIBE_H_
