// Compares the checkpoints of two models, key by key.

#ifndef GRAPHLIFT_CONVERTER_COMPARE_CHECKPOINTS_H_
#define GRAPHLIFT_CONVERTER_COMPARE_CHECKPOINTS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "converter/compare/align.h"
#include "graphlift/compare.h"
#include "graphlift/model.h"

namespace graphlift::compare {

// In the order of the keys. Fails if a model lacks a checkpoint that it needs,
// or a value that both have cannot be read. The keys of nodes that are
// `partners` are paired, and any other with the same key.
absl::StatusOr<std::vector<Difference>> CompareCheckpoints(
    const Model& left, const Model& right, const NodePartners& partners);

}  // namespace graphlift::compare

#endif  // GRAPHLIFT_CONVERTER_COMPARE_CHECKPOINTS_H_
