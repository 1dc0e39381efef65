// Checks a property on as many random models as the command line asks for.

#ifndef GRAPHLIFT_TESTS_PROPERTY_FOR_ALL_H_
#define GRAPHLIFT_TESTS_PROPERTY_FOR_ALL_H_

#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "google/protobuf/message.h"
#include "graphlift/compare.h"
#include "graphlift/model.h"
#include "tests/property/random.h"

namespace graphlift::property {

// Fails with the reason if the property does not hold for `model`.
using Property = absl::FunctionRef<absl::Status(
    const google::protobuf::Message& model, Random& random)>;

// Each failure shows its seed, and the least of its model that still fails.
void ForAllModels(Property property);

// The same for graphs of sound_graph.h, which shrinking would leave unsound.
void ForAllSoundGraphs(absl::FunctionRef<absl::Status(const Model&)> property);

// Imports, runs the passes and exports.
absl::StatusOr<Model> Edit(const Model& model, std::string_view pipeline);

// Whether a pipeline can hold the node's name without quotes.
bool IsPlainName(std::string_view name);

// Fails with the report.
absl::Status CheckEqual(const Model& expected, const Model& actual,
                        const CompareOptions& options = {});

}  // namespace graphlift::property

#endif  // GRAPHLIFT_TESTS_PROPERTY_FOR_ALL_H_
