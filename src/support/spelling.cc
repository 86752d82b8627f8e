#include "support/spelling.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace misfold {
namespace {

// Levenshtein's distance, whatever the case of the letters.
size_t EditDistance(absl::string_view a, absl::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const bool same =
          absl::ascii_tolower(letter) == absl::ascii_tolower(b[j]);
      diagonal = std::exchange(
          row[j + 1],
          std::min({row[j] + 1, row[j + 1] + 1, diagonal + (same ? 0 : 1)}));
    }
  }
  return row.back();
}

}  // namespace

std::string NearestWordHint(absl::string_view word,
                            absl::Span<const std::string> valid) {
  constexpr size_t kLongestWord = 256;
  const std::string* nearest = nullptr;
  size_t least = 0;
  for (const std::string& candidate : valid) {
    const size_t distance =
        EditDistance(word.substr(0, kLongestWord), candidate);
    if (nearest != nullptr && distance >= least) continue;
    nearest = &candidate;
    least = distance;
  }
  return nearest == nullptr ? ""
                            : absl::StrCat("; the nearest is '", *nearest, "'");
}

}  // namespace misfold
