// Convolution and pooling, for the ops that are built on them.

#ifndef GRAPHLIFT_CONVERTER_LINALG_OPS_CONVOLUTIONS_H_
#define GRAPHLIFT_CONVERTER_LINALG_OPS_CONVOLUTIONS_H_

#include <optional>

#include "converter/linalg/lowering.h"

namespace graphlift::linalg {

// These take the window from the node's attributes. Nothing if it gives up.
std::optional<Tensor> Convolve(Node& node, const Tensor& image,
                               const Tensor& filter);
std::optional<Tensor> MaxPool(Node& node, const Tensor& image);

}  // namespace graphlift::linalg

#endif  // GRAPHLIFT_CONVERTER_LINALG_OPS_CONVOLUTIONS_H_
