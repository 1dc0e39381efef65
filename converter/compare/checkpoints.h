// Compares the checkpoints of two models, key by key.

#ifndef GRAPHLIFT_CONVERTER_COMPARE_CHECKPOINTS_H_
#define GRAPHLIFT_CONVERTER_COMPARE_CHECKPOINTS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "graphlift/compare.h"
#include "graphlift/model.h"

namespace graphlift::compare {

// In the order of the keys. Fails if a model lacks a checkpoint that it needs,
// or a value that both have cannot be read.
absl::StatusOr<std::vector<Difference>> CompareCheckpoints(const Model& left,
                                                           const Model& right);

}  // namespace graphlift::compare

#endif  // GRAPHLIFT_CONVERTER_COMPARE_CHECKPOINTS_H_
