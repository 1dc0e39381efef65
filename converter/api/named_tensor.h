// The public form of a tensor, and that of the checkpoint's code.

#ifndef GRAPHLIFT_CONVERTER_API_NAMED_TENSOR_H_
#define GRAPHLIFT_CONVERTER_API_NAMED_TENSOR_H_

#include <string>

#include "graphlift/weights.h"
#include "proto/checkpoint/checkpoint.h"

namespace graphlift {

NamedTensor ToNamedTensor(std::string name, const CheckpointTensor& stored);

// Checks nothing.
CheckpointTensor ToCheckpointTensor(const NamedTensor& tensor);

}  // namespace graphlift

#endif  // GRAPHLIFT_CONVERTER_API_NAMED_TENSOR_H_
