#include "converter/inspect/folding.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "converter/inspect/node_facts.h"

namespace graphlift::inspect {
namespace {

// A page holds about this many boxes, and fewer than the first say little.
constexpr size_t kFewBoxes = 8;
constexpr size_t kPageOfBoxes = 60;
constexpr size_t kTooManyBoxes = 400;
constexpr int kDeepestTried = 8;
constexpr int kMostWordsTried = 3;

// Keras has no scope for a block of layers, but calls them "block1_conv" and
// "block1_add". So the last scope may be cut after some of its `words`.
struct Cut {
  int depth = 0;
  int words = 0;
};

// The position of the `count`th `separator` at or after `start`.
size_t FindNth(std::string_view text, char separator, int count, size_t start) {
  size_t found = text.find(separator, start);
  while (--count > 0 && found != std::string_view::npos) {
    found = text.find(separator, found + 1);
  }
  return found;
}

std::string_view ScopeOf(std::string_view name, int depth) {
  return name.substr(0, FindNth(name, '/', depth, /*start=*/0));
}

std::string_view FirstWords(std::string_view scope, int words) {
  return scope.substr(0, FindNth(scope, '_', words, scope.rfind('/') + 1));
}

class Folder {
 public:
  Folder(const GraphView& graph, const std::vector<int>& shown)
      : graph_(graph), shown_(shown), consumers_(graph.Consumers()) {}

  Folding At(Cut cut) const {
    Folding folding = {.box_of = std::vector(graph_.size(), Folding::kHidden)};
    absl::flat_hash_map<std::string_view, int> by_name;
    const auto cut_scopes = cut.words > 0 ? ScopesAt(cut.depth) : Names();
    for (const int vertex : shown_) {
      const bool folds = cut.depth > 0 && graph_[vertex].node != nullptr;
      std::string_view name = graph_[vertex].name;
      if (folds) name = ScopeOf(name, cut.depth);
      if (folds && cut_scopes.contains(name))
        name = FirstWords(name, cut.words);
      const int next = static_cast<int>(folding.boxes.size());
      const int box = folds ? by_name.emplace(name, next).first->second : next;
      if (box == next) folding.boxes.push_back({name});
      folding.boxes[box].members.push_back(vertex);
      folding.box_of[vertex] = box;
    }
    for (Box& box : folding.boxes) {
      if (cut.words > 0) NameByScopes(cut.depth, box);
    }
    AbsorbOperands(folding);
    return folding;
  }

  Folding ToFitPage() const {
    Folding best = At({});
    if (best.boxes.size() <= kPageOfBoxes) return best;
    for (int depth = 1; depth <= kDeepestTried; ++depth) {
      Folding deeper = At({depth});
      if (deeper.boxes.size() <= kPageOfBoxes) {
        best = std::move(deeper);
        continue;
      }
      if (depth > 1 && best.boxes.size() >= kFewBoxes) break;
      const bool is_hopeless = deeper.boxes.size() > kTooManyBoxes;
      for (int words = kMostWordsTried; words > 0; --words) {
        Folding blocks = At({depth, words});
        if (blocks.boxes.size() <= kPageOfBoxes &&
            (is_hopeless || HasDirection(blocks))) {
          return blocks;
        }
      }
      return is_hopeless && depth > 1 ? best : deeper;
    }
    return best;
  }

  Folding IntoLayers() const {
    // A layer has its variables in a scope of their own.
    std::vector<std::string_view> names;
    for (const int vertex : shown_) {
      if (!graph_[vertex].inputs.empty()) names.push_back(graph_[vertex].name);
    }
    for (int depth = 1; depth <= kDeepestTried; ++depth) {
      Names scopes;
      for (const std::string_view name : names) {
        if (ScopeOf(name, depth) != name) scopes.insert(ScopeOf(name, depth));
      }
      if (scopes.size() == 1) continue;
      Folding layers = At({depth});
      if (layers.boxes.size() <= kPageOfBoxes) return layers;
      break;
    }
    return ToFitPage();
  }

 private:
  using Names = absl::flat_hash_set<std::string_view>;

  Names ScopesAt(int depth) const {
    Names scopes;
    for (const int vertex : shown_) {
      const std::string_view scope = ScopeOf(graph_[vertex].name, depth);
      if (scope != graph_[vertex].name) scopes.insert(scope);
    }
    return scopes;
  }

  // A prefix that only one scope has is better told as that scope.
  void NameByScopes(int depth, Box& box) const {
    const auto scope_of = [&](int vertex) {
      return ScopeOf(graph_[vertex].name, depth);
    };
    const std::string_view first = scope_of(box.members.front());
    box.is_prefix = std::ranges::any_of(
        box.members, [&](int vertex) { return scope_of(vertex) != first; });
    if (!box.is_prefix) box.name = first;
  }

  // A constant, a missing input, or variables.
  bool IsOperand(const Box& box) const {
    const Vertex& first = graph_[box.members.front()];
    if (box.members.size() == 1 &&
        (first.node != nullptr ? ConstantValue(*first.node) != nullptr
                               : first.role == Vertex::Role::kMissing)) {
      return true;
    }
    return std::ranges::all_of(box.members, [&](int vertex) {
      return IsVariable(graph_[vertex].op());
    });
  }

  // The folded box that alone uses `box`, if that is an operand.
  std::optional<int> FindOwner(const Box& box, const Folding& folding) const {
    const std::vector<int>& users = consumers_[box.members.front()];
    if (users.empty() || !IsOperand(box)) return std::nullopt;
    const int owner = folding.box_of[users.front()];
    const bool is_sole_user = std::ranges::all_of(box.members, [&](int vertex) {
      return std::ranges::all_of(consumers_[vertex], [&](int consumer) {
        return folding.box_of[consumer] == owner;
      });
    });
    if (owner == Folding::kHidden || !is_sole_user ||
        folding.boxes[owner].members.size() < 2 ||
        &folding.boxes[owner] == &box) {
      return std::nullopt;
    }
    return owner;
  }

  // Freezing often leaves a layer's weights outside its scope, and OpenCV keeps
  // them in another file.
  void AbsorbOperands(Folding& folding) const {
    for (Box& box : folding.boxes) {
      if (const std::optional<int> owner = FindOwner(box, folding)) {
        std::vector<int>& members = folding.boxes[*owner].members;
        members.insert(members.end(), box.members.begin(), box.members.end());
        box.members.clear();
      }
    }
    std::erase_if(folding.boxes,
                  [](const Box& box) { return box.members.empty(); });
    for (size_t i = 0; i < folding.boxes.size(); ++i) {
      for (const int member : folding.boxes[i].members) {
        folding.box_of[member] = static_cast<int>(i);
      }
    }
  }

  // Boxes such as "conv_*" and "relu_*" feed each other, which shows nothing.
  bool HasDirection(const Folding& folding) const {
    absl::flat_hash_set<std::pair<int, int>> edges;
    for (const int vertex : shown_) {
      for (const Edge& edge : graph_[vertex].inputs) {
        const int from = folding.box_of[edge.source];
        const int to = folding.box_of[vertex];
        if (!edge.is_control && from != to) edges.emplace(from, to);
      }
    }
    const size_t mutual = std::ranges::count_if(edges, [&](const auto& edge) {
      return edges.contains({edge.second, edge.first});
    });
    return folding.boxes.size() >= kFewBoxes && mutual * 4 <= edges.size();
  }

  const GraphView& graph_;
  const std::vector<int>& shown_;
  const std::vector<std::vector<int>> consumers_;
};

}  // namespace

Folding Fold(const GraphView& graph, const std::vector<int>& shown,
             std::optional<int> depth) {
  const Folder folder(graph, shown);
  return depth ? folder.At({*depth}) : folder.ToFitPage();
}

Folding FoldLayers(const GraphView& graph, const std::vector<int>& shown) {
  return Folder(graph, shown).IntoLayers();
}

}  // namespace graphlift::inspect
