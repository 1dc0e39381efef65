// Runs the pattern of a rule; `Rule` describes them.

#ifndef GRAPHLIFT_MLIR_BRIDGE_SHAPES_PATTERN_H_
#define GRAPHLIFT_MLIR_BRIDGE_SHAPES_PATTERN_H_

#include <string_view>

#include "mlir_bridge/shapes/rule.h"

namespace graphlift::shapes {

void ApplyPattern(std::string_view pattern, Site& site);

}  // namespace graphlift::shapes

#endif  // GRAPHLIFT_MLIR_BRIDGE_SHAPES_PATTERN_H_
