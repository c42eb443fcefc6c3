
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

size_t edits(const std::string& a, const std::string& b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t cost = std::min({diagonal + (c == b[j] ? 0 : 1), row[j] + 1, row[j + 1] + 1});
      diagonal = std::exchange(row[j + 1], cost);
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(std::string_view typed, const std::vector<std::string>& known) {
  const auto word = lower_case(typed.substr(0, 100));
  std::vector<std::string> nearest;
  size_t least = std::min<size_t>(3, word.size() / 3);
  for (const auto& candidate : known) {
    const auto name = lower_case(candidate.substr(0, 100));
    const size_t distance = word.size() > 2 && name.starts_with(word) ? 1 : edits(word, name);
    if (distance < least) nearest.clear();
    if (distance <= least) nearest.push_back(candidate);
    least = std::min(least, distance);
  }
  if (!nearest.empty()) return fmt::format(": did you mean {}?", fmt::join(nearest, " or "));
  return known.empty() ? "" : fmt::format(": choose from {}", fmt::join(known, ", "));
}

}  // namespace rafter
