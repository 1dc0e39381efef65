// What `diff` reports of two models.

#ifndef GRAPHLIFT_CONVERTER_FRONTEND_DIFF_H_
#define GRAPHLIFT_CONVERTER_FRONTEND_DIFF_H_

#include "absl/status/statusor.h"
#include "graphlift/compare.h"
#include "graphlift/signature.h"

namespace graphlift::frontend {

// Without a signature, it compares the whole models.
absl::StatusOr<Comparison> Diff(const Model& left, const Model& right,
                                const CompareSignaturesOptions& options);

// Other bytes in a checkpoint may hold the same values, so they are no
// difference. But silence would pass a retrained model off as the old one.
void WarnOfSideFiles(const ModelSource& left, const ModelSource& right,
                     const CompareOptions& options, const WarningHandler& warn);

}  // namespace graphlift::frontend

#endif  // GRAPHLIFT_CONVERTER_FRONTEND_DIFF_H_
