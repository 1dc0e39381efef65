// Whether two models are equal, and a report of where they are not. Nothing
// here needs MLIR.

#ifndef GRAPHLIFT_COMPARE_H_
#define GRAPHLIFT_COMPARE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "graphlift/model.h"
#include "graphlift/proto/graph.pb.h"
#include "graphlift/proto/model.pb.h"

namespace graphlift {

// A named way to forgive differences.
struct CompareRule {
  std::string_view name;
  // Whether it forgives spelling only, so that `semantic` turns it on.
  bool is_semantic = false;
  std::string_view summary;
};

// Every rule. In the name "attr:NAME", NAME stands for any attribute's name.
absl::Span<const CompareRule> CompareRules();

// The defaults compare exactly: floats by their bits, absent apart from empty,
// repeated fields in order, and unknown fields too.
struct CompareOptions {
  // Turns on every rule that forgives spelling only.
  bool semantic = false;
  // Turns on rules by name, such as "devices" or "attr:_class".
  std::vector<std::string> ignore;
  // Definitions of custom ops, for their attributes' defaults. Those that a
  // model carries come first, and hold for that model only.
  proto::OpList ops;
  // Compares the values in the models' checkpoints too, however they are
  // sharded or sliced: those that they carry, or else those beside their files.
  bool variables = false;
};

// How two tensors with one element type and one size differ.
struct TensorDifference {
  int64_t elements = 0;
  int64_t differing = 0;
  // One coordinate for each dimension.
  std::vector<int64_t> first_index;
  // The largest absolute difference. NaN if a NaN differs; empty for strings.
  std::optional<double> largest_error;
};

struct Difference {
  enum class Kind { kAdded, kRemoved, kChanged, kReordered };

  // One line, such as "node 'sum': attr['N'].i: 2 -> 3".
  std::string ToString() const;

  Kind kind = Kind::kChanged;
  // What it lies in. A SavedModel's MetaGraph is named by its tags.
  std::optional<std::string> meta_graph;
  std::optional<std::string> function;
  std::optional<std::string> node;
  // The fields below the innermost of those; empty for the whole of it.
  std::string path;
  // Short descriptions for a person, empty where there is nothing to show.
  std::string left;
  std::string right;
  std::string note;
  std::optional<TensorDifference> tensor;
  // For a difference in a checkpoint: its key, and the name of the variable
  // that is restored from it, where there is one.
  std::optional<std::string> key;
  std::optional<std::string> variable;
};

struct ReportOptions {
  // Colours text with a terminal's escape sequences.
  bool color = false;
  // Differences beyond this many are only counted. Zero lists them all.
  size_t limit = 50;
};

struct Comparison {
  bool equal() const { return differences.empty(); }

  // The report for a person, which is empty if the models are equal.
  std::string ToText(const ReportOptions& options = {}) const;
  std::string ToJson(const ReportOptions& options = {}) const;

  // The models' files, where they have any.
  std::string left_name;
  std::string right_name;
  // "Added" means that only the right model has it.
  std::vector<Difference> differences;
  // Whether checkpoints were compared.
  bool variables = false;
};

// Takes time linear in the models' encoded size. Fails for a rule that does not
// exist and for a malformed model; identical bytes are equal without being
// parsed.
absl::StatusOr<Comparison> Compare(const Model& left, const Model& right,
                                   const CompareOptions& options = {});
absl::StatusOr<Comparison> Compare(const proto::GraphDef& left,
                                   const proto::GraphDef& right,
                                   const CompareOptions& options = {});
absl::StatusOr<Comparison> Compare(const proto::MetaGraphDef& left,
                                   const proto::MetaGraphDef& right,
                                   const CompareOptions& options = {});
absl::StatusOr<Comparison> Compare(const proto::SavedModel& left,
                                   const proto::SavedModel& right,
                                   const CompareOptions& options = {});

}  // namespace graphlift

#endif  // GRAPHLIFT_COMPARE_H_
