#pragma once

#include <array>
#include <bitset>
#include <cmath>

#include "rafter/benchmarks/tool/record.hpp"

namespace rafter::tool {

/// Foresees the time of a label's next launch, and knows which times have been sampled.
class launch_history {
 public:
  void add(double seconds) {
    const int time_class = launch_counts::class_of(seconds);
    classes_[calls_++ % classes_.size()] = static_cast<std::uint8_t>(time_class);
    since_sample += seconds;
    unseen_calls_ += covered_[time_class] ? 0 : 1;
    if (calls_ == next_review_) find_period();
  }

  /// Sizes come in cycles, such as the levels of multigrid or the regions of a mesh.
  double next_seconds() const {
    return calls_ == 0 ? 0 : launch_counts::seconds_of(class_before(period_));
  }

  /// The sample stands for launches within a factor of about 1.5.
  void sampled(double seconds, double bytes) {
    const int time_class = launch_counts::class_of(seconds);
    for (int c = std::max(0, time_class - 2); c < std::min(time_class + 3, launch_counts::classes); ++c)
      covered_[c] = true;
    least_bytes_ = samples++ == 0 ? bytes : std::min(least_bytes_, bytes);
    most_bytes_ = std::max(most_bytes_, bytes);
    since_sample = 0;
    if (!varies()) unseen_calls_ = 0;
  }

  bool varies() const { return most_bytes_ > 1.05 * least_bytes_; }

  /// Whether the next launch is of a kind that is common and has not been sampled.
  bool next_is_unseen() const {
    return calls_ > 0 && !covered_[class_before(period_)] &&
           (samples == 0 || (unseen_calls_ > 1 && 30 * unseen_calls_ > calls_));
  }

  int samples = 0;
  double since_sample = 0;  ///< The seconds of the launches since the last.

 private:
  static constexpr size_t longest_period = 128;

  int class_before(size_t calls) const { return classes_[(calls_ - calls) % classes_.size()]; }

  void find_period() {
    next_review_ = calls_ + 1 + calls_ / 4;
    const size_t known = std::min(calls_, classes_.size());
    double least = INFINITY;
    for (size_t period = 1; period <= longest_period && 2 * period <= known; ++period) {
      double misses = 0;
      for (size_t back = 1; back + period <= known; ++back)
        misses += std::min(8, std::abs(class_before(back) - class_before(back + period)));
      misses = 0.5 + misses / static_cast<double>(known - period);
      if (misses > 0.75 * least) continue;
      least = misses;
      period_ = period;
    }
  }

  std::array<std::uint8_t, 3 * longest_period> classes_{};
  std::bitset<launch_counts::classes> covered_;
  size_t calls_ = 0, next_review_ = 2, period_ = 1, unseen_calls_ = 0;
  double least_bytes_ = 0, most_bytes_ = 0;
};

}  // namespace rafter::tool
