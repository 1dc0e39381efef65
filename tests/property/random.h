// Random choices that depend on the seed alone. The standard distributions
// would differ from one C++ library to the next.

#ifndef GRAPHLIFT_TESTS_PROPERTY_RANDOM_H_
#define GRAPHLIFT_TESTS_PROPERTY_RANDOM_H_

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>
#include <utility>

namespace graphlift::property {

class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {
    oddity_ = Pick({0, 2, 6, 20});
  }

  uint64_t Bits() { return engine_(); }
  int Below(uint64_t limit) { return static_cast<int>(Bits() % limit); }
  int Between(int low, int high) { return low + Below(high - low + 1); }
  bool OneIn(int count) { return Below(count) == 0; }

  // Whether to do something unusual. Its odds are fixed for a seed, so that
  // some graphs are ordinary throughout and others are odd in many ways at
  // once.
  bool Odd() { return Below(100) < oddity_; }

  template <typename Item>
  Item Pick(std::initializer_list<Item> items) {
    return items.begin()[Below(items.size())];
  }
  template <typename Items>
  const auto& Pick(const Items& items) {
    return items[Below(std::size(items))];
  }

  template <typename Items>
  void Shuffle(Items& items) {
    for (int i = static_cast<int>(items.size()) - 1; i > 0; --i) {
      std::swap(items[i], items[Below(i + 1)]);
    }
  }

 private:
  std::mt19937_64 engine_;
  int oddity_;  // In percent.
};

}  // namespace graphlift::property

#endif  // GRAPHLIFT_TESTS_PROPERTY_RANDOM_H_
