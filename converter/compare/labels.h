// Sums up a node by itself, less all that the rules forgive.

#ifndef GRAPHLIFT_CONVERTER_COMPARE_LABELS_H_
#define GRAPHLIFT_CONVERTER_COMPARE_LABELS_H_

#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "converter/compare/digest.h"
#include "converter/compare/rules.h"
#include "converter/compare/scope.h"
#include "converter/compare/structure.h"
#include "graphlift/proto/graph.pb.h"
#include "graphlift/proto/model.pb.h"

namespace graphlift::compare {

class Labeller {
 public:
  // Refers to all its arguments.
  Labeller(const proto::GraphDef& graph, const proto::MetaGraphDef& meta,
           const RuleSet& rules, ExtraOps extra_ops);

  // Their `mentions` are only those by colocations.
  std::vector<Traits> TraitsOf(const GraphView& body);

  // What stands for a function where it is named: under `function-names` its
  // nodes, and else its name.
  Digest OfFunction(std::string_view name) const;

 private:
  Traits TraitsOf(const proto::NodeDef& node);
  Digest OfValue(const proto::AttrValue& value) const;

  const RuleSet& rules_;
  Scope scope_;
  absl::flat_hash_map<std::string_view, Digest> functions_;
};

}  // namespace graphlift::compare

#endif  // GRAPHLIFT_CONVERTER_COMPARE_LABELS_H_
