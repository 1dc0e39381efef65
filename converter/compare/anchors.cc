#include "converter/compare/anchors.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "proto/ops/tensor_name.h"
#include "proto/saved_model/meta_graph.h"

namespace graphlift::compare {
namespace {

// Vertices by what holds them.
using Held = std::map<std::string, int>;

void PairHeld(const Held& left, const Held& right, std::vector<Pair>& pairs) {
  for (const auto& [holder, vertex] : left) {
    if (const auto other = right.find(holder); other != right.end())
      pairs.push_back({vertex, other->second});
  }
}

void PairIfHeldAlike(const Held& left, const Held& right,
                     std::vector<Pair>& pairs) {
  if (std::ranges::equal(left, right, {}, &Held::value_type::first,
                         &Held::value_type::first)) {
    PairHeld(left, right, pairs);
  }
}

Held HeldByMetaGraph(Structure& structure, proto::MetaGraphDef& meta) {
  Held held;
  const auto find = [&](std::string_view tensor) {
    return structure.graph.Find(SplitGraphInput(tensor).node);
  };
  for (const auto& [name, signature] : meta.signature_def()) {
    for (const auto* side : {&signature.inputs(), &signature.outputs()}) {
      for (const auto& [key, info] : *side) {
        const std::string holder =
            absl::StrCat("signature ", name,
                         side == &signature.inputs() ? " < " : " > ", key);
        size_t index = 0;
        for (const TensorPart& part : PartsOf(info)) {
          if (const std::optional<int> vertex = find(part.name))
            held[absl::StrCat(holder, " ", index++)] = *vertex;
        }
      }
    }
  }
  absl::flat_hash_map<std::string, Digest> counts;
  std::vector<CollectionItem> items = UnpackCollections(meta);
  VisitReferences(meta, items, [&](std::string& name, const Holder& holder) {
    const std::optional<int> vertex = find(name);
    if (!vertex) return;
    structure.traits[*vertex].mentions +=
        Combine({DigestOf(holder.description), counts[holder.description]++});
    // No renaming reaches into such data, so it comes before all else.
    if (holder.grip == Grip::kOpaque) held["opaque " + name] = *vertex;
  });
  return held;
}

Held Inputs(const GraphView& graph) {
  Held inputs;
  for (int i = 0; i < graph.size(); ++i) {
    if (graph[i].op().starts_with("Placeholder"))
      inputs.emplace(graph[i].name, i);
  }
  return inputs;
}

Held Outputs(const GraphView& graph) {
  const std::vector<std::vector<int>> consumers = graph.Consumers();
  Held outputs;
  for (int i = 0; i < graph.size(); ++i) {
    if (consumers[i].empty()) outputs.emplace(graph[i].name, i);
  }
  return outputs;
}

Held HeldByPosition(Structure& structure, Vertex::Role role) {
  Held held;
  for (int i = 0; i < structure.graph.size(); ++i) {
    const Vertex& vertex = structure.graph[i];
    if (vertex.role != role || vertex.argument == nullptr) continue;
    structure.traits[i].mentions += Combine({held.size()});
    held.emplace(absl::StrCat(held.size()), i);
  }
  return held;
}

}  // namespace

std::vector<Pair> AnchorGraphs(Structure& left, proto::MetaGraphDef& left_meta,
                               Structure& right,
                               proto::MetaGraphDef& right_meta) {
  std::vector<Pair> pairs;
  PairHeld(HeldByMetaGraph(left, left_meta), HeldByMetaGraph(right, right_meta),
           pairs);
  if (left_meta.signature_def().empty() || right_meta.signature_def().empty()) {
    PairIfHeldAlike(Inputs(left.graph), Inputs(right.graph), pairs);
    PairIfHeldAlike(Outputs(left.graph), Outputs(right.graph), pairs);
  }
  // The search tells apart what these lead to only if it knows them apart.
  for (size_t i = 0; i < pairs.size(); ++i) {
    left.traits[pairs[i].left].mentions += Combine({i});
    right.traits[pairs[i].right].mentions += Combine({i});
  }
  return pairs;
}

std::vector<Pair> AnchorFunctions(Structure& left, Structure& right) {
  std::vector<Pair> pairs;
  for (const auto role : {Vertex::Role::kArgument, Vertex::Role::kResult}) {
    PairIfHeldAlike(HeldByPosition(left, role), HeldByPosition(right, role),
                    pairs);
  }
  return pairs;
}

}  // namespace graphlift::compare
