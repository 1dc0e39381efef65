#include "converter/compare/pairing.h"

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"

namespace graphlift::compare {
namespace {

// Grows a matching in rounds, each by a key of its own.
class Matching {
 public:
  Matching(size_t left_size, size_t right_size)
      : partners_(left_size, kAbsent), is_taken_(right_size) {}

  void Match(absl::Span<const std::string> left,
             absl::Span<const std::string> right) {
    // The free elements with one key form a chain from `first` through `next`.
    absl::flat_hash_map<std::string_view, int> first(right.size());
    std::vector<int> next(right.size());
    for (int j = static_cast<int>(right.size()) - 1; j >= 0; --j) {
      if (is_taken_[j]) continue;
      int& head = first.try_emplace(right[j], kAbsent).first->second;
      next[j] = std::exchange(head, j);
    }
    for (size_t i = 0; i < left.size(); ++i) {
      if (partners_[i] != kAbsent) continue;
      const auto found = first.find(left[i]);
      if (found == first.end() || found->second == kAbsent) continue;
      partners_[i] = std::exchange(found->second, next[found->second]);
      is_taken_[partners_[i]] = true;
    }
  }

  std::vector<Pair> Pairs() const {
    std::vector<Pair> pairs;
    for (size_t i = 0; i < partners_.size(); ++i) {
      pairs.push_back({static_cast<int>(i), partners_[i]});
    }
    for (size_t j = 0; j < is_taken_.size(); ++j) {
      if (!is_taken_[j]) pairs.push_back({kAbsent, static_cast<int>(j)});
    }
    return pairs;
  }

 private:
  std::vector<int> partners_;
  std::vector<bool> is_taken_;
};

}  // namespace

std::vector<Pair> PairByKey(absl::Span<const std::string> left,
                            absl::Span<const std::string> right) {
  Matching matching(left.size(), right.size());
  matching.Match(left, right);
  return matching.Pairs();
}

std::vector<Pair> PairByKeyAndContent(
    absl::Span<const std::string> left, absl::Span<const std::string> right,
    absl::FunctionRef<std::string(int)> left_content,
    absl::FunctionRef<std::string(int)> right_content) {
  absl::flat_hash_set<std::string_view> repeated;
  for (const auto keys : {left, right}) {
    absl::flat_hash_set<std::string_view> seen(keys.size());
    for (const std::string& key : keys) {
      if (!seen.insert(key).second) repeated.insert(key);
    }
  }
  const auto with_content = [&](absl::Span<const std::string> keys,
                                absl::FunctionRef<std::string(int)> content) {
    std::vector<std::string> extended;
    for (int i = 0; i < static_cast<int>(keys.size()); ++i) {
      extended.push_back(
          absl::StrCat(keys[i].size(), ":", keys[i],
                       repeated.contains(keys[i]) ? content(i) : ""));
    }
    return extended;
  };
  Matching matching(left.size(), right.size());
  if (!repeated.empty()) {
    matching.Match(with_content(left, left_content),
                   with_content(right, right_content));
  }
  matching.Match(left, right);
  return matching.Pairs();
}

std::vector<Pair> PairDifferences(int left_size, int right_size,
                                  absl::FunctionRef<bool(int, int)> same) {
  int start = 0;
  while (start < std::min(left_size, right_size) && same(start, start)) ++start;
  while (start < std::min(left_size, right_size) &&
         same(left_size - 1, right_size - 1)) {
    --left_size;
    --right_size;
  }
  std::vector<Pair> pairs;
  for (int i = start; i < std::max(left_size, right_size); ++i) {
    if (i < left_size && i < right_size && same(i, i)) continue;
    pairs.push_back(
        {i < left_size ? i : kAbsent, i < right_size ? i : kAbsent});
  }
  return pairs;
}

}  // namespace graphlift::compare
