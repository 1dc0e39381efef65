#include "converter/compare/structure.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <optional>
#include <utility>

#include "proto/ops/dataflow.h"
#include "proto/ops/tensor_name.h"

namespace graphlift::compare {
namespace {

// What two vertices may have in common.
enum Likeness {
  kPlace,    // All before them and all after them.
  kValue,    // All before them.
  kFate,     // All after them.
  kOutline,  // The ops of all before them.
  kLabel,
  kOp,
  kNameAndOp,
  kName,
  kNothing,
  kLikenesses,
};

struct Stage {
  Likeness likeness;
  bool is_beside_pair;  // Or else anywhere in the graphs.
  bool takes_ties;      // In their order, or else only a unique match.
};

// The surest first. After each new pair the first stage has its turn again, so
// that a guess among twins is followed through before the next is made.
constexpr Stage kStages[] = {
    {kPlace, true, false}, {kPlace, false, false},     {kPlace, true, true},
    {kPlace, false, true}, {kValue, true, false},      {kValue, false, false},
    {kLabel, true, false}, {kFate, false, false},      {kOutline, false, false},
    {kOp, true, false},    {kNameAndOp, false, false}, {kLabel, false, false},
    {kLabel, true, true},  {kNothing, true, false},    {kOp, true, true},
    {kValue, false, true}, {kName, false, false},
};

constexpr Digest kControlSlot = ~Digest{0};

// The other end of an edge.
struct Link {
  int vertex;
  Digest slot;  // The position among the consumer's inputs.
  Digest port;
};

class Side {
 public:
  explicit Side(const Structure& structure)
      : graph_(structure.graph),
        inputs_(graph_.size()),
        uses_(graph_.size()),
        is_paired_(graph_.size()) {
    for (int vertex = 0; vertex < graph_.size(); ++vertex) {
      Connect(vertex, structure.traits);
      const Traits& traits = structure.traits[vertex];
      const Digest name = DigestOf(graph_[vertex].name);
      const auto role = static_cast<Digest>(graph_[vertex].role);
      keys_[kLabel].push_back(traits.label);
      keys_[kOp].push_back(traits.op);
      keys_[kNameAndOp].push_back(Combine({name, traits.op}));
      keys_[kName].push_back(Combine({name, role}));
      keys_[kNothing].push_back(Combine({role, inputs_[vertex].empty()}));
    }
    std::vector<int> order = InputsFirst();
    const std::vector<int> reverse(order.rbegin(), order.rend());
    keys_[kValue] = Spread(keys_[kLabel], order, inputs_);
    keys_[kFate] = Spread(keys_[kLabel], reverse, uses_);
    keys_[kOutline] = Spread(keys_[kOp], order, inputs_);
    std::vector<Digest> mentioned = keys_[kValue];
    for (int vertex = 0; vertex < graph_.size(); ++vertex)
      mentioned[vertex] += structure.traits[vertex].mentions;
    keys_[kPlace] =
        Spread(Spread(std::move(mentioned), reverse, uses_), order, inputs_);
  }

  int size() const { return graph_.size(); }
  bool IsPaired(int vertex) const { return is_paired_[vertex]; }
  void SetPaired(int vertex) { is_paired_[vertex] = true; }
  Digest Key(Likeness likeness, int vertex) const {
    return keys_[likeness][vertex];
  }

  // The unpaired vertices beside `centre`, or else all, sorted by their keys.
  using Candidates = std::vector<std::pair<Digest, int>>;
  Candidates Around(std::optional<int> centre, Likeness likeness) const {
    Candidates found;
    const auto add = [&](int vertex, Digest side, Digest slot) {
      if (IsPaired(vertex) || (likeness == kNothing && slot == kControlSlot))
        return;
      found.emplace_back(Combine({Key(likeness, vertex), side, slot}), vertex);
    };
    if (!centre) {
      for (int vertex = 0; vertex < size(); ++vertex) add(vertex, 0, 0);
    } else {
      for (const Link& link : inputs_[*centre]) add(link.vertex, 0, link.slot);
      for (const Link& link : uses_[*centre]) add(link.vertex, 1, link.slot);
    }
    std::ranges::sort(found);
    return found;
  }

  // The nearest vertex with this label on the way back along first inputs.
  std::optional<int> LookBack(int vertex, Digest label) const {
    constexpr int kLongestLayer = 16;
    for (int step = 0; step < kLongestLayer; ++step) {
      if (inputs_[vertex].empty()) break;
      vertex = inputs_[vertex].front().vertex;
      if (IsPaired(vertex)) break;
      if (Key(kLabel, vertex) == label) return vertex;
    }
    return std::nullopt;
  }

 private:
  void Connect(int vertex, const std::vector<Traits>& traits) {
    Digest position = 0;
    for (const Edge& edge : graph_[vertex].inputs) {
      const FunctionPort parts =
          edge.port.empty() ? FunctionPort() : SplitFunctionPort(edge.port);
      const Digest port =
          Combine({traits[edge.source].is_call ? 0 : DigestOf(parts.output),
                   static_cast<Digest>(parts.index.value_or(0))});
      const Digest slot = edge.is_control ? kControlSlot : position++;
      inputs_[vertex].push_back({edge.source, slot, port});
      uses_[edge.source].push_back({vertex, slot, port});
    }
  }

  // A loop is cut at its back edge, and any other cycle comes last.
  std::vector<int> InputsFirst() const {
    const auto leads_back = [&](int vertex) {
      return DataflowOf(graph_[vertex].op()) == Dataflow::kNextIteration;
    };
    std::vector<int> awaited(size());
    std::vector<int> order;
    for (int vertex = 0; vertex < size(); ++vertex) {
      for (const Link& link : inputs_[vertex])
        awaited[vertex] += leads_back(link.vertex) ? 0 : 1;
      if (awaited[vertex] == 0) order.push_back(vertex);
    }
    for (size_t next = 0; next < order.size(); ++next) {
      if (leads_back(order[next])) continue;
      for (const Link& link : uses_[order[next]]) {
        if (--awaited[link.vertex] == 0) order.push_back(link.vertex);
      }
    }
    for (int vertex = 0; vertex < size(); ++vertex) {
      if (awaited[vertex] > 0) order.push_back(vertex);
    }
    return order;
  }

  // Makes each digest stand for all that `links` lead to.
  static std::vector<Digest> Spread(
      std::vector<Digest> digests, const std::vector<int>& order,
      const std::vector<std::vector<Link>>& links) {
    for (const int vertex : order) {
      Digest linked = 0;
      for (const Link& link : links[vertex])
        linked += Combine({digests[link.vertex], link.slot, link.port});
      digests[vertex] = Combine({digests[vertex], linked});
    }
    return digests;
  }

  const GraphView& graph_;
  std::vector<std::vector<Link>> inputs_;
  std::vector<std::vector<Link>> uses_;
  std::vector<bool> is_paired_;
  std::array<std::vector<Digest>, kLikenesses> keys_;
};

class Matcher {
 public:
  Matcher(const Structure& left, const Structure& right)
      : left_(left), right_(right) {}

  std::vector<Pair> Run(absl::Span<const Pair> anchors) && {
    for (const Pair anchor : anchors) {
      if (!left_.IsPaired(anchor.left) && !right_.IsPaired(anchor.right))
        Add(anchor);
    }
    for (size_t stage = 0;
         stage < std::size(kStages) &&
         std::ssize(pairs_) < std::min(left_.size(), right_.size());) {
      const std::optional<Pair> pair = Next(kStages[stage], progress_[stage]);
      if (pair) Add(*pair);
      stage = pair ? 0 : stage + 1;
    }
    return std::move(pairs_);
  }

 private:
  // A stage looks at each neighbourhood once, and walks its two lists in step.
  struct Progress {
    size_t visited = 0;
    Side::Candidates left;
    Side::Candidates right;
    size_t left_next = 0;
    size_t right_next = 0;
  };

  void Add(Pair pair) {
    left_.SetPaired(pair.left);
    right_.SetPaired(pair.right);
    pairs_.push_back(pair);
  }

  std::optional<Pair> Next(const Stage& stage, Progress& progress) {
    while (true) {
      if (const std::optional<Pair> pair = NextListed(stage, progress))
        return stage.likeness == kNothing ? SkipInsertion(*pair) : *pair;
      if (progress.visited == (stage.is_beside_pair ? pairs_.size() : 1))
        return std::nullopt;
      std::optional<int> ours;
      std::optional<int> theirs;
      if (stage.is_beside_pair) {
        ours = pairs_[progress.visited].left;
        theirs = pairs_[progress.visited].right;
      }
      progress = {progress.visited + 1, left_.Around(ours, stage.likeness),
                  right_.Around(theirs, stage.likeness)};
    }
  }

  std::optional<Pair> NextListed(const Stage& stage, Progress& progress) const {
    auto& [visited, left, right, i, j] = progress;
    const auto is_usable = [&](const Side& side, const Side::Candidates& list,
                               size_t at) {
      const auto [key, vertex] = list[at];
      const bool is_tied = (at > 0 && list[at - 1].first == key) ||
                           (at + 1 < list.size() && list[at + 1].first == key);
      return !side.IsPaired(vertex) && (stage.takes_ties || !is_tied);
    };
    while (i < left.size() && j < right.size()) {
      if (left[i].first < right[j].first || !is_usable(left_, left, i)) {
        ++i;
      } else if (right[j].first < left[i].first ||
                 !is_usable(right_, right, j)) {
        ++j;
      } else {
        return Pair{left[i++].second, right[j++].second};
      }
    }
    return std::nullopt;
  }

  // Two unlike nodes in one place are a change, unless one side has just gained
  // a few nodes there.
  Pair SkipInsertion(Pair pair) const {
    if (const auto earlier =
            right_.LookBack(pair.right, left_.Key(kLabel, pair.left))) {
      return {pair.left, *earlier};
    }
    return {left_.LookBack(pair.left, right_.Key(kLabel, pair.right))
                .value_or(pair.left),
            pair.right};
  }

  Side left_;
  Side right_;
  std::vector<Pair> pairs_;
  std::array<Progress, std::size(kStages)> progress_;
};

}  // namespace

std::vector<Pair> PairByStructure(const Structure& left, const Structure& right,
                                  absl::Span<const Pair> anchors) {
  return Matcher(left, right).Run(anchors);
}

}  // namespace graphlift::compare
