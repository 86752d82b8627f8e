// The one source of randomness and of stable hashes. Abseil's distributions and
// hashes may differ between builds and runs; seeds and finding ids may not.

#ifndef MISFOLD_SUPPORT_RANDOM_H_
#define MISFOLD_SUPPORT_RANDOM_H_

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <utility>

#include "absl/strings/string_view.h"

namespace misfold {

constexpr uint64_t Scramble(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

inline constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;

constexpr uint64_t Mix(uint64_t hash, uint64_t value) {
  return Scramble(hash * 31 + Scramble(value + kGoldenRatio));
}

inline uint64_t StableHash(absl::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (char c : text) hash = (hash ^ static_cast<uint8_t>(c)) * 0x100000001b3;
  return Scramble(hash);
}

// SplitMix64.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(Scramble(seed)) {}

  uint64_t Bits() { return Scramble(state_ += kGoldenRatio); }
  // Uniform in [0, bound).
  int64_t Below(int64_t bound) {
    return static_cast<int64_t>((static_cast<__uint128_t>(Bits()) * bound) >>
                                64);
  }
  // Uniform in [low, high].
  int64_t Between(int64_t low, int64_t high) {
    return low + Below(high - low + 1);
  }
  bool Percent(int percent) { return Below(100) < percent; }

  template <typename Container>
  const auto& Pick(const Container& items) {
    return std::data(items)[Below(std::size(items))];
  }
  template <typename T>
  T Pick(std::initializer_list<T> items) {
    return items.begin()[Below(items.size())];
  }
  template <typename Container>
  void Shuffle(Container& items) {
    for (int64_t i = std::ssize(items); i > 1; --i)
      std::swap(items[i - 1], items[Below(i)]);
  }

 private:
  uint64_t state_;
};

}  // namespace misfold

#endif  // MISFOLD_SUPPORT_RANDOM_H_
