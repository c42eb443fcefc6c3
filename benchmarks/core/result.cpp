#include "rafter/benchmarks/core/result.hpp"

#include <algorithm>

#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

/// A mean of rates is not the work over the mean time, which is what a reader will check.
repetition summarise(const case_result& c, double (*statistic)(const std::vector<double>&),
                     bool rates_follow_time) {
  repetition summary{statistic(c.times()), {}};
  for (const auto& [name, first] : c.repetitions.front().values) {
    const bool is_rate = rates_follow_time && metric_named(name).samples == over_samples::rate;
    std::vector<double> values;
    values.reserve(c.repetitions.size());
    for (const auto& r : c.repetitions)
      values.push_back(r.values.at(name) * (is_rate ? r.seconds : 1));
    summary.values[name] = statistic(values) / (is_rate ? summary.seconds : 1);
  }
  return summary;
}

}  // namespace

std::vector<double> case_result::times() const {
  std::vector<double> seconds;
  seconds.reserve(repetitions.size());
  for (const auto& r : repetitions) seconds.push_back(r.seconds);
  return seconds;
}

bool case_result::has_site() const { return std::ranges::any_of(axes, is_site, &axis::name); }

bool case_result::has(std::string_view name_of_metric) const {
  return !repetitions.empty() && repetitions.front().values.contains(name_of_metric);
}

double case_result::best_rate(const std::string& rate) const {
  double best = 0;
  for (const auto& r : repetitions) best = std::max(best, r.values.at(rate));
  return best;
}

double case_result::time_error() const { return median_error(times()) + group_drift / 2; }

repetition case_result::median() const { return summarise(*this, rafter::median, true); }
repetition case_result::mean() const { return summarise(*this, rafter::mean, true); }
repetition case_result::standard_deviation() const {
  return summarise(*this, rafter::standard_deviation, false);
}

}  // namespace rafter
