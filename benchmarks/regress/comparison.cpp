#include "rafter/benchmarks/regress/comparison.hpp"

#include <array>

namespace rafter {

std::string name_of(verdict v) {
  return std::array{"failed",       "missing", "slower", "incomparable",
                    "inconclusive", "faster",  "new",    "same"}[static_cast<size_t>(v)];
}

verdict judge(const interval& ratio, double threshold) {
  const double limit = 1 + threshold;
  if (ratio.low > limit) return verdict::slower;
  if (ratio.high < 1 / limit) return verdict::faster;
  return ratio.low >= 1 / limit && ratio.high <= limit ? verdict::same : verdict::inconclusive;
}

}  // namespace rafter
