#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rafter/model/history.hpp"

namespace rafter {

/// Worst first.
enum class verdict { failed, missing, slower, incomparable, inconclusive, faster, added, same };

/// As users see it: `added` is "new".
inline std::string name_of(verdict v) {
  return std::array{"failed",       "missing", "slower", "incomparable",
                    "inconclusive", "faster",  "new",    "same"}[static_cast<size_t>(v)];
}

/// `threshold` is a fraction, and `ratio` is new time over base time.
inline verdict judge(const interval& ratio, double threshold) {
  const double limit = 1 + threshold;
  if (ratio.low > limit) return verdict::slower;
  if (ratio.high < 1 / limit) return verdict::faster;
  return ratio.low >= 1 / limit && ratio.high <= limit ? verdict::same : verdict::inconclusive;
}

/// What a case comes to in one run of a Kokkos program.
struct side_totals {
  int64_t calls;  ///< 0 for a case that is no kernel.
  double seconds;
  double share;  ///< Of the run.
};

struct compared_case {
  std::string name;
  verdict outcome = verdict::inconclusive;
  std::optional<interval> ratio;
  std::string reason;
  std::vector<double> history;  ///< Seconds in each run, oldest first, with the new ones last.
  bool allowed = false;
  std::vector<size_t> runs;   ///< For each of `history`, its place in the comparison's.
  std::vector<level> levels;  ///< Of that history, in seconds.
  std::optional<std::array<side_totals, 2>> totals;  ///< Of the base and the new build.
  bool crept = false;  ///< Then no single change of level is to blame.

  bool blocks() const { return outcome <= verdict::slower && !allowed; }
  bool undecided() const {
    return (outcome == verdict::incomparable || outcome == verdict::inconclusive) && !allowed;
  }
};

struct run_origin {
  std::string file, date, commit;
};

struct comparison {
  std::string base;
  std::string next;
  double threshold = 0.05;
  std::vector<compared_case> cases;
  std::string advice;   ///< What would decide the inconclusive cases.
  std::string error;    ///< Why there is no verdict on the change as a whole.
  bool strict = false;  ///< Whether an undecided case counts against the change.
  std::vector<run_origin> runs;
  size_t base_runs = 0;  ///< They come first.
  std::string note;      ///< Why nothing is compared, where that is no error.

  bool fails(const compared_case& c) const { return c.blocks() || (strict && c.undecided()); }
};

}  // namespace rafter
