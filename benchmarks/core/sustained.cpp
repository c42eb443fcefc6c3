#include "rafter/benchmarks/core/sustained.hpp"

#include <algorithm>

#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

double elapsed_in(const repetition& sample) { return sample.values.at(metric::elapsed_seconds); }

}  // namespace

double opening_seconds(double duration) { return std::min(60.0, duration / 4); }

double rate_in(const repetition& sample) {
  const auto bytes = sample.values.find(metric::bytes_per_second);
  return bytes != sample.values.end() ? bytes->second : 1 / sample.seconds;
}

void condense(std::vector<repetition>& samples, double duration) {
  if (samples.size() <= 120) return;
  const double opening = opening_seconds(duration), start = elapsed_in(samples.front());
  const auto stretch = [&](const repetition& sample) {
    const double t = elapsed_in(sample) - start;
    return static_cast<int>(t < opening
                                ? 20 * t / opening
                                : std::min(119.0, 20 + 100 * (t - opening) / (duration - opening)));
  };
  std::vector<repetition> kept;
  for (auto first = samples.begin(); first != samples.end();) {
    const auto last = std::find_if(first, samples.end(),
                                   [&](const auto& s) { return stretch(s) != stretch(*first); });
    const auto middle = first + (last - first) / 2;
    std::ranges::nth_element(first, middle, last, {}, &repetition::seconds);
    kept.push_back(*middle);
    first = last;
  }
  samples = std::move(kept);
}

std::vector<sustained_rate> sustained_rates(const case_group& cases, double duration) {
  std::vector<sustained_rate> all;
  for (const auto* c : cases) {
    if (duration <= 0 || !c->has(metric::elapsed_seconds)) continue;
    const double start = elapsed_in(c->repetitions.front());
    const double opened = start + opening_seconds(duration);
    const double half = std::max(opened, (start + elapsed_in(c->repetitions.back())) / 2);
    std::vector<double> first, late;
    for (const auto& sample : c->repetitions) {
      if (elapsed_in(sample) < opened) first.push_back(rate_in(sample));
      if (elapsed_in(sample) >= half) late.push_back(rate_in(sample));
    }
    if (!first.empty() && !late.empty()) all.push_back({c, median(first), median(late)});
  }
  return all;
}

chart sustained_chart(std::vector<sustained_rate> rates) {
  std::ranges::stable_sort(rates, {}, [](const auto& r) { return r.sustained / r.first; });
  const bool in_bytes =
      std::ranges::all_of(rates, [](const auto& r) { return r.of->has(metric::bytes_per_second); });
  chart c{"The rate over time",
          {"Time (s)"},
          {in_bytes ? "Bandwidth (GB/s)" : "Rate, as a percentage of the first"}};
  if (rates.size() > 7) c.footnote = "These are the seven cases whose rates fell furthest.";
  for (size_t i = 0; i < std::min<size_t>(7, rates.size()); ++i) {
    series line{brief_name(*rates[i].of), {}, static_cast<int>(i)};
    for (const auto& sample : rates[i].of->repetitions) {
      const xy at{elapsed_in(sample), rate_in(sample) * (in_bytes ? 1e-9 : 100 / rates[i].first)};
      line.points.push_back(at);
      c.x.high = std::max(c.x.high, at.x);
      c.y.high = std::max(c.y.high, 1.15 * at.y);
    }
    c.data.push_back(line);
  }
  return c;
}

}  // namespace rafter
