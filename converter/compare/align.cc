#include "converter/compare/align.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "converter/compare/anchors.h"
#include "converter/compare/labels.h"
#include "converter/compare/names.h"
#include "converter/compare/pairing.h"
#include "converter/compare/structure.h"
#include "converter/compare/value.h"
#include "graphlift/proto/model.pb.h"
#include "proto/saved_model/signatures.h"

namespace graphlift::compare {
namespace {

using ::google::protobuf::DynamicCastMessage;
using Define = bool (Renaming::*)(std::string_view);

struct Side {
  Side(proto::GraphDef& graph, proto::MetaGraphDef& meta, const RuleSet& rules,
       ExtraOps extra_ops)
      : graph(graph), meta(meta), labeller(graph, meta, rules, extra_ops) {
    const proto::FunctionDefLibrary& library = graph.library();
    for (const proto::FunctionDef& function : library.function())
      functions.emplace(function.signature().name(), &function);
    for (const proto::GradientDef& entry : library.gradient())
      gradients.emplace(entry.function_name(), entry.gradient_func());
    for (const proto::RegisteredGradient& entry :
         library.registered_gradients())
      gradients.emplace(entry.registered_op_type(), entry.gradient_func());
  }

  proto::GraphDef& graph;
  proto::MetaGraphDef& meta;
  Labeller labeller;
  absl::flat_hash_map<std::string_view, const proto::FunctionDef*> functions;
  // By the function or the type of op that they belong to.
  absl::flat_hash_map<std::string_view, std::string_view> gradients;
};

// False if a name is given twice.
bool DefineNodes(const GraphView& body, Define define, Renaming& nodes) {
  return std::ranges::all_of(body.vertices(), [&](const Vertex& vertex) {
    return vertex.role == Vertex::Role::kResult ||
           vertex.role == Vertex::Role::kMissing ||
           (nodes.*define)(vertex.name);
  });
}

std::vector<Pair> PairByName(const GraphView& left, const GraphView& right) {
  std::vector<Pair> pairs;
  for (int i = 0; i < left.size(); ++i) {
    const std::optional<int> other = right.Find(left[i].name);
    if (other && left.Find(left[i].name) == i) pairs.push_back({i, *other});
  }
  return pairs;
}

class Aligner {
 public:
  Aligner(Side& left, Side& right, const RuleSet& rules)
      : left_(left), right_(right), rules_(rules) {}

  NodePartners Run() && {
    // No renaming could tell two functions of one name apart.
    if (!DefineShared(left_, &Renaming::DefineLeft) ||
        !DefineShared(right_, &Renaming::DefineRight)) {
      return {};
    }
    if (!rules_.Has(Rule::kFunctionNames)) PairFunctionsBy(NameOf);
    PairBodies(GraphView(left_.graph), GraphView(right_.graph), names_.main);
    PairObjects();
    PairPendingFunctions();
    if (rules_.Has(Rule::kFunctionNames)) {
      for (const auto key : {ContentOf, NameOf, StemOf}) PairFunctionsBy(key);
    }
    // A name that both sides have, and that no pair has claimed, stays.
    for (const auto& [space, name] : attr_names_)
      names_.shared[space].Pair(name, name);
    Rename(names_, rules_, right_.graph, right_.meta);
    return names_.main.nodes.partners();
  }

 private:
  using FunctionKey = std::string (*)(const Side&, const std::string& name);

  static std::string NameOf(const Side&, const std::string& name) {
    return name;
  }
  static std::string ContentOf(const Side& side, const std::string& name) {
    return absl::StrCat(side.labeller.OfFunction(name));
  }
  static std::string StemOf(const Side&, const std::string& name) {
    return name.substr(0, name.find_last_not_of("0123456789") + 1);
  }

  bool DefineShared(const Side& side, Define define) {
    const auto add = [&](Namespace space, std::string_view name) {
      if ((names_.shared[space].*define)(name))
        attr_names_.emplace_back(space, name);
    };
    const auto add_attrs = [&](std::string_view op, const AttrMap& attrs) {
      for (const auto& [key, value] : attrs) {
        const std::optional<Namespace> space =
            NamespaceOf(op, key, value, rules_);
        if (space && space != kFunctions) add(*space, value.s());
      }
    };
    for (const proto::NodeDef& node : side.graph.node())
      add_attrs(node.op(), node.attr());
    for (const proto::FunctionDef& function : side.graph.library().function()) {
      if (!(names_.shared[kFunctions].*define)(function.signature().name()))
        return false;
      add_attrs("", function.attr());
      for (const proto::NodeDef& node : function.node_def())
        add_attrs(node.op(), node.attr());
    }
    return true;
  }

  void PairNames(Namespace space, std::string_view left,
                 std::string_view right) {
    if (space == kFunctions && !rules_.Has(Rule::kFunctionNames) &&
        left != right) {
      return;
    }
    if (!names_.shared[space].Pair(left, right)) return;
    if (space == kFunctions) pending_.emplace_back(left, right);
    if (space == kGradientTypes) PairGradients(left, right);
  }

  void PairGradients(std::string_view left, std::string_view right) {
    const auto ours = left_.gradients.find(left);
    const auto theirs = right_.gradients.find(right);
    if (ours != left_.gradients.end() && theirs != right_.gradients.end())
      PairNames(kFunctions, ours->second, theirs->second);
  }

  void PairFuncs(const proto::NameAttrList& left,
                 const proto::NameAttrList& right) {
    PairNames(kFunctions, left.name(), right.name());
    PairAttrs("", left.attr(), right.attr());
  }

  void PairAttrs(std::string_view op, const AttrMap& left,
                 const AttrMap& right) {
    for (const std::string& key : SortedKeys(left)) {
      const auto found = right.find(key);
      if (found == right.end()) continue;
      const proto::AttrValue& ours = left.at(key);
      const proto::AttrValue& theirs = found->second;
      if (const auto space = NamespaceOf(op, key, ours, rules_))
        PairNames(*space, ours.s(), theirs.s());
      if (ours.has_func()) PairFuncs(ours.func(), theirs.func());
      for (int i = 0;
           i < std::min(ours.list().func_size(), theirs.list().func_size());
           ++i)
        PairFuncs(ours.list().func(i), theirs.list().func(i));
    }
  }

  std::vector<Pair> PairVertices(const GraphView& left, const GraphView& right,
                                 bool is_main) {
    if (!rules_.Has(Rule::kNodeNames)) return PairByName(left, right);
    Structure ours = {left, left_.labeller.TraitsOf(left)};
    Structure theirs = {right, right_.labeller.TraitsOf(right)};
    const std::vector<Pair> anchors =
        is_main ? AnchorGraphs(ours, left_.meta, theirs, right_.meta)
                : AnchorFunctions(ours, theirs);
    return PairByStructure(ours, theirs, anchors);
  }

  void PairBodies(const GraphView& left, const GraphView& right,
                  BodyNames& names) {
    if (!DefineNodes(left, &Renaming::DefineLeft, names.nodes) ||
        !DefineNodes(right, &Renaming::DefineRight, names.nodes)) {
      names.nodes = {};
    }
    for (const auto [i, j] :
         PairVertices(left, right, &names == &names_.main)) {
      if (left[i].role == Vertex::Role::kResult) continue;
      names.nodes.Pair(left[i].name, right[j].name);
      if (left[i].node == nullptr || right[j].node == nullptr) continue;
      PairNames(kFunctions, left[i].op(), right[j].op());
      PairAttrs(left[i].op(), left[i].node->attr(), right[j].node->attr());
    }
  }

  void PairSignatures(const proto::OpDef& left, const proto::OpDef& right,
                      BodyNames& names) {
    for (int i = 0; i < std::min(left.input_arg_size(), right.input_arg_size());
         ++i) {
      // A loop's condition names what it ignores after the function.
      const std::string& ours = left.input_arg(i).name();
      const std::string& theirs = right.input_arg(i).name();
      if (absl::StrContains(ours, "___redundant_placeholder") &&
          absl::StrContains(theirs, "___redundant_placeholder")) {
        names.nodes.Pair(ours, theirs);
      }
    }
    if (!rules_.Has(Rule::kNodeNames)) return;
    for (const auto& result : left.output_arg())
      names.results.DefineLeft(result.name());
    for (const auto& result : right.output_arg())
      names.results.DefineRight(result.name());
    for (int i = 0;
         i < std::min(left.output_arg_size(), right.output_arg_size()); ++i)
      names.results.Pair(left.output_arg(i).name(), right.output_arg(i).name());
  }

  void PairPendingFunctions() {
    for (size_t next = 0; next < pending_.size(); ++next) {
      const auto [left, right] = pending_[next];
      const proto::FunctionDef& ours = *left_.functions.at(left);
      const proto::FunctionDef& theirs = *right_.functions.at(right);
      BodyNames& names = names_.functions[right];
      PairBodies(GraphView(ours), GraphView(theirs), names);
      PairSignatures(ours.signature(), theirs.signature(), names);
      PairAttrs("", ours.attr(), theirs.attr());
      PairGradients(left, right);
    }
    pending_.clear();
  }

  void PairObjects() {
    const auto& left = left_.meta.object_graph_def().nodes();
    const auto& right = right_.meta.object_graph_def().nodes();
    for (int i = 0; i < std::min(left.size(), right.size()); ++i) {
      PairNames(kFunctions,
                left[i].bare_concrete_function().concrete_function_name(),
                right[i].bare_concrete_function().concrete_function_name());
      const auto& ours = left[i].function().concrete_functions();
      const auto& theirs = right[i].function().concrete_functions();
      for (int j = 0; j < std::min(ours.size(), theirs.size()); ++j)
        PairNames(kFunctions, ours[j], theirs[j]);
    }
  }

  // For those that no use has paired.
  void PairFunctionsBy(FunctionKey key) {
    const auto list = [&](const Side& side, auto is_paired) {
      std::pair<std::vector<std::string_view>, std::vector<std::string>> free;
      for (const auto& function : side.graph.library().function()) {
        const std::string& name = function.signature().name();
        if ((names_.shared[kFunctions].*is_paired)(name)) continue;
        free.first.push_back(name);
        free.second.push_back(key(side, name));
      }
      return free;
    };
    const auto [ours, our_keys] = list(left_, &Renaming::IsLeftPaired);
    const auto [theirs, their_keys] = list(right_, &Renaming::IsRightPaired);
    for (const auto [i, j] : PairByKey(our_keys, their_keys)) {
      if (i == kAbsent || j == kAbsent) continue;
      PairNames(kFunctions, ours[i], theirs[j]);
      PairPendingFunctions();
    }
  }

  Side& left_;
  Side& right_;
  const RuleSet& rules_;
  GraphNames names_;
  std::vector<std::pair<Namespace, std::string_view>> attr_names_;
  // Functions that are paired, and whose bodies are not yet.
  std::vector<std::pair<std::string_view, std::string_view>> pending_;
};

class ModelAligner {
 public:
  ModelAligner(const RuleSet& rules, ExtraOps left_ops, ExtraOps right_ops)
      : rules_(rules), left_ops_(left_ops), right_ops_(right_ops) {}

  NodePartners AlignGraphs(proto::GraphDef& left,
                           proto::MetaGraphDef& left_meta,
                           proto::GraphDef& right,
                           proto::MetaGraphDef& right_meta) const {
    Normalize(rules_, left);
    Normalize(rules_, right);
    Side ours(left, left_meta, rules_, left_ops_);
    Side theirs(right, right_meta, rules_, right_ops_);
    return Aligner(ours, theirs, rules_).Run();
  }

  NodePartners AlignMetaGraphs(proto::MetaGraphDef& left,
                               proto::MetaGraphDef& right) const {
    if (!left.has_graph_def() || !right.has_graph_def()) return {};
    return AlignGraphs(*left.mutable_graph_def(), left,
                       *right.mutable_graph_def(), right);
  }

  NodePartners AlignSavedModels(proto::SavedModel& left,
                                proto::SavedModel& right) const {
    // With one MetaGraph on each side, the tags need not agree.
    const bool are_single =
        left.meta_graphs_size() == 1 && right.meta_graphs_size() == 1;
    const auto tags_of = [&](const proto::SavedModel& model) {
      std::vector<std::string> tags;
      for (const proto::MetaGraphDef& meta : model.meta_graphs()) {
        tags.push_back(
            are_single ? "" : absl::StrJoin(meta.meta_info_def().tags(), ","));
      }
      return tags;
    };
    NodePartners all;
    for (const auto [i, j] : PairByKey(tags_of(left), tags_of(right))) {
      if (i == kAbsent || j == kAbsent) continue;
      all.merge(AlignMetaGraphs(*left.mutable_meta_graphs(i),
                                *right.mutable_meta_graphs(j)));
    }
    return all;
  }

 private:
  const RuleSet& rules_;
  ExtraOps left_ops_;
  ExtraOps right_ops_;
};

}  // namespace

NodePartners Align(Message& left, Message& right, const RuleSet& rules,
                   ExtraOps left_ops, ExtraOps right_ops) {
  const ModelAligner aligner(rules, left_ops, right_ops);
  if (auto* graph = DynamicCastMessage<proto::GraphDef>(&left)) {
    proto::MetaGraphDef none;
    return aligner.AlignGraphs(
        *graph, none, DynamicCastMessage<proto::GraphDef>(right), none);
  }
  if (auto* meta = DynamicCastMessage<proto::MetaGraphDef>(&left)) {
    return aligner.AlignMetaGraphs(
        *meta, DynamicCastMessage<proto::MetaGraphDef>(right));
  }
  return aligner.AlignSavedModels(DynamicCastMessage<proto::SavedModel>(left),
                                  DynamicCastMessage<proto::SavedModel>(right));
}

}  // namespace graphlift::compare
