// GoogleTest matchers whose failure message is the report of `graphlift diff`.
//
//   EXPECT_THAT(Optimize(graph), EqualsModel(golden));
//   EXPECT_THAT(model, EqualsModel(golden, {.ignore = {"devices"}}));
//   EXPECT_THAT(graph, EqualsGraph(R"(node { name: "n" op: "NoOp" })",
//                                  {.semantic = true}));

#ifndef GRAPHLIFT_MATCHERS_H_
#define GRAPHLIFT_MATCHERS_H_

#include <ostream>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "graphlift/compare.h"
#include "graphlift/model.h"
#include "graphlift/proto/graph.pb.h"
#include "graphlift/proto/model.pb.h"

namespace graphlift {

// Matches a Model, a StatusOr<Model>, a GraphDef, a MetaGraphDef or a
// SavedModel. The report shows the expected model on the left. If the two
// cannot be compared, the test fails even under Not().
class ModelMatcher {
 public:
  using is_gtest_matcher = void;

  ModelMatcher(absl::StatusOr<Model> expected, CompareOptions options)
      : expected_(std::move(expected)), options_(std::move(options)) {}

  template <typename Actual>
  bool MatchAndExplain(const Actual& actual, std::ostream* explanation) const {
    return Matches(ToModel(actual), explanation);
  }
  void DescribeTo(std::ostream* out) const;
  void DescribeNegationTo(std::ostream* out) const;

  template <typename Source>
  static absl::StatusOr<Model> ToModel(const Source& source) {
    if constexpr (requires { Model::FromMessage(source); }) {
      return Model::FromMessage(source);
    } else {
      return source;
    }
  }

 private:
  bool Matches(const absl::StatusOr<Model>& actual,
               std::ostream* explanation) const;

  absl::StatusOr<Model> expected_;
  CompareOptions options_;
};

// `expected` is of any type that the matcher takes, and is not referred to
// afterwards.
template <typename Expected>
ModelMatcher EqualsModel(const Expected& expected,
                         CompareOptions options = {}) {
  return {ModelMatcher::ToModel(expected), std::move(options)};
}

// Expects the GraphDef that `text` spells in protobuf's text format.
ModelMatcher EqualsGraph(std::string_view text, CompareOptions options = {});

// These keep GoogleTest from printing a whole model, weights and all.
void PrintTo(const Model& model, std::ostream* out);
void PrintTo(const absl::StatusOr<Model>& model, std::ostream* out);
namespace proto {
void PrintTo(const GraphDef& graph, std::ostream* out);
void PrintTo(const MetaGraphDef& meta_graph, std::ostream* out);
void PrintTo(const SavedModel& saved_model, std::ostream* out);
}  // namespace proto

}  // namespace graphlift

#endif  // GRAPHLIFT_MATCHERS_H_
