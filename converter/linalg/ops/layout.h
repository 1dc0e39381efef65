// The layout ops that others are built on.

#ifndef GRAPHLIFT_CONVERTER_LINALG_OPS_LAYOUT_H_
#define GRAPHLIFT_CONVERTER_LINALG_OPS_LAYOUT_H_

#include "converter/linalg/lowering.h"

namespace graphlift::linalg {

// Sets output 0 to input 0 in the shape that input 1 gives.
void Reshape(Node& node);

}  // namespace graphlift::linalg

#endif  // GRAPHLIFT_CONVERTER_LINALG_OPS_LAYOUT_H_
