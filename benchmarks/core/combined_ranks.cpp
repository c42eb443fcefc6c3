#include "rafter/benchmarks/core/result.hpp"

#include <algorithm>

#include "rafter/model/statistics.hpp"

namespace rafter {

platform combine_ranks(std::vector<platform> each) {
  platform all = each.front();
  machine& m = all.facts;
  for (size_t r = 1; r < each.size(); ++r) {
    const platform& p = each[r];
    m.units = std::min(m.units, INT32_MAX - p.facts.units) + p.facts.units;
    if (p.facts.name != each.front().facts.name) m.name = "mixed devices";
    for (size_t i = 0; i < std::min(m.caches.size(), p.facts.caches.size()); ++i)
      m.caches[i].bytes += p.facts.caches[i].bytes;
    m.memory_bytes += p.facts.memory_bytes;
    const auto& peak = p.facts.peak_bytes_per_second;
    m.peak_bytes_per_second = peak && m.peak_bytes_per_second
                                  ? std::optional(*peak + *m.peak_bytes_per_second)
                                  : std::nullopt;
    for (size_t i = 0; i < std::min(all.measured.bandwidth.size(), p.measured.bandwidth.size());
         ++i)
      all.measured.bandwidth[i].bytes_per_second += p.measured.bandwidth[i].bytes_per_second;
    all.measured.f32_flops_per_second += p.measured.f32_flops_per_second;
    all.measured.f64_flops_per_second += p.measured.f64_flops_per_second;
    for (const auto& label : p.labels) {
      if (std::ranges::count(all.labels, label) == 0) all.labels.push_back(label);
    }
  }
  if (each.size() > 1) all.ranks = std::move(each);
  return all;
}

std::vector<double> rank_rates(const case_result& c) {
  if (!c.has(metric::useful_bytes)) return {};
  std::vector<double> rates(c.repetitions.front().rank_seconds.size());
  for (size_t r = 0; r < rates.size(); ++r) {
    std::vector<double> seconds;
    seconds.reserve(c.repetitions.size());
    for (const auto& sample : c.repetitions) seconds.push_back(sample.rank_seconds[r]);
    rates[r] = c.repetitions.front().values.at(metric::useful_bytes) /
               static_cast<double>(rates.size()) / median(seconds);
  }
  return rates;
}

std::vector<size_t> slow_ranks(const case_result& c) {
  if (c.repetitions.empty() || c.repetitions.front().rank_seconds.empty()) return {};
  std::vector<size_t> times_slow(c.repetitions.front().rank_seconds.size());
  for (const auto& sample : c.repetitions) {
    // Of two, the faster is the middle one.
    auto sorted = sample.rank_seconds;
    std::sort(sorted.begin(), sorted.end());
    const double middle = sorted[(sorted.size() - 1) / 2];
    for (size_t r = 0; r < times_slow.size(); ++r)
      times_slow[r] += sample.rank_seconds[r] > 1.1 * middle ? 1 : 0;
  }
  std::vector<size_t> slow;
  for (size_t r = 0; r < times_slow.size(); ++r) {
    if (4 * times_slow[r] >= 3 * c.repetitions.size()) slow.push_back(r);
  }
  return slow;
}

}  // namespace rafter
