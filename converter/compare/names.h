// The names in a graph that mean nothing but which things are the same.

#ifndef GRAPHLIFT_CONVERTER_COMPARE_NAMES_H_
#define GRAPHLIFT_CONVERTER_COMPARE_NAMES_H_

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "converter/compare/rules.h"
#include "graphlift/proto/graph.pb.h"
#include "graphlift/proto/model.pb.h"

namespace graphlift::compare {

// Gives the names of one namespace of the right model their partners' in the
// left. No two names ever become one, so the model computes what it did,
// however bad the pairs are.
class Renaming {
 public:
  // Call these for every name before the others. False for a repeated one.
  bool DefineLeft(std::string_view name) { return left_.emplace(name).second; }
  bool DefineRight(std::string_view name) {
    return right_.emplace(name).second;
  }

  // False unless both are defined and have no partner yet.
  bool Pair(std::string_view left, std::string_view right);
  bool IsLeftPaired(std::string_view name) const {
    return taken_.contains(name);
  }
  bool IsRightPaired(std::string_view name) const {
    return partners_.contains(name);
  }
  const absl::flat_hash_map<std::string, std::string>& partners() const {
    return partners_;
  }

  // A name with no partner stays, unless the left model has it.
  std::string Apply(std::string_view name);

 private:
  absl::flat_hash_set<std::string> left_;
  absl::flat_hash_set<std::string> right_;
  absl::flat_hash_set<std::string> taken_;
  absl::flat_hash_map<std::string, std::string> partners_;  // By right name.
  absl::flat_hash_map<std::string, std::string> moved_aside_;
};

// The namespaces that span a graph and its functions.
enum Namespace {
  kFunctions,
  kResources,
  kFrames,
  kGradientTypes,
  kInterfaces,
  kNamespaces,
};

// That of a string attribute, if the rules forgive it. `op` is empty for an
// attribute of a function.
std::optional<Namespace> NamespaceOf(std::string_view op, std::string_view key,
                                     const proto::AttrValue& value,
                                     const RuleSet& rules);

struct BodyNames {
  Renaming nodes;  // With the arguments.
  Renaming results;
};

struct GraphNames {
  std::array<Renaming, kNamespaces> shared;
  BodyNames main;
  absl::flat_hash_map<std::string, BodyNames> functions;  // By right name.
};

// Takes out of either side the traces of names that no renaming could follow.
void Normalize(const RuleSet& rules, proto::GraphDef& graph);

// Renames all that the right model has. `meta` is empty for a bare graph.
void Rename(GraphNames& names, const RuleSet& rules, proto::GraphDef& graph,
            proto::MetaGraphDef& meta);

}  // namespace graphlift::compare

#endif  // GRAPHLIFT_CONVERTER_COMPARE_NAMES_H_
