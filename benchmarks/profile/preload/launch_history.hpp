#pragma once

#include <array>
#include <bitset>
#include <cmath>

#include "rafter/benchmarks/profile/preload/record.hpp"

namespace rafter::tool {

/// Foresees the time of a label's next launch, and knows which times have been sampled.
class launch_history {
 public:
  void add(double seconds) {
    const int time_class = launch_counts::class_of(seconds);
    classes_[calls_++ % classes_.size()] = static_cast<std::uint8_t>(time_class);
    since_sample += seconds;
    ++counts_[time_class];
    if (calls_ == next_review_) find_period();
  }

  /// Sizes come in cycles, such as the levels of multigrid or the regions of a mesh.
  double next_seconds() const { return calls_ == 0 ? 0 : launch_counts::seconds_of(next_class()); }

  /// The sample stands for launches within a factor of about 1.5.
  void sampled(double seconds, double bytes) {
    const int time_class = launch_counts::class_of(seconds);
    for (int c = std::max(0, time_class - 2); c < std::min(time_class + 3, launch_counts::classes);
         ++c)
      covered_[c] = true;
    least_bytes_ = samples++ == 0 ? bytes : std::min(least_bytes_, bytes);
    most_bytes_ = std::max(most_bytes_, bytes);
    since_sample = 0;
  }

  bool varies() const { return most_bytes_ > 1.05 * least_bytes_; }

  /// The share of the launches that no sample stands for, if the next is one of those.
  double unseen_share() const {
    if (calls_ == 0 || covered_[next_class()]) return 0;
    double unseen = 0;
    for (int c = 0; c < launch_counts::classes; ++c) unseen += covered_[c] ? 0 : counts_[c];
    return unseen > 1 || samples == 0 ? unseen / static_cast<double>(calls_) : 0;
  }

  int samples = 0;
  double since_sample = 0;  ///< The seconds of the launches since the last.

 private:
  static constexpr size_t longest_period = 128;

  int class_before(size_t back) const { return classes_[(calls_ - back) % classes_.size()]; }

  /// The median of three cycles, since any one launch may have been held up.
  int next_class() const {
    if (calls_ < 3 * period_) return class_before(period_);
    std::array last{class_before(period_), class_before(2 * period_), class_before(3 * period_)};
    std::ranges::sort(last);
    return last[1];
  }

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
  std::array<std::uint32_t, launch_counts::classes> counts_{};
  std::bitset<launch_counts::classes> covered_;
  size_t calls_ = 0, next_review_ = 2, period_ = 1;
  double least_bytes_ = 0, most_bytes_ = 0;
};

}  // namespace rafter::tool
