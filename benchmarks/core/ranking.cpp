#include "rafter/benchmarks/core/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

double seconds_an_item(const case_result& c) {
  const auto& first = c.repetitions.front();
  return median(c.times()) / (first.values.at(metric::items_per_second) * first.seconds);
}

/// The quartiles of a few samples may lie close together by luck, and one sample has none.
double sampling_error(const case_result& c) {
  if (c.has(metric::prediction_error))
    return std::log1p(c.median().values.at(metric::prediction_error)) / 3;
  const auto times = c.times();
  double least = 0;
  if (times.size() < 5) least = std::log(std::ranges::max(times) / std::ranges::min(times));
  // A neighbour on the same core slows a case by about e^0.5.
  if (times.size() < 3) least = std::max(least, 0.5 / static_cast<double>(times.size()));
  return std::max(c.time_error(), least / 3 + c.group_drift / 2);
}

/// A layout's fastest result in each trial.
using trial_bests = std::map<std::string, const layout_rate*>;

std::optional<factor> mean_cost(const trial_bests& own, const trial_bests& other) {
  if (&own == &other) return factor();
  std::vector<factor> costs;
  for (const auto& [trial, r] : own) {
    if (const auto rival = other.find(trial); rival != other.end())
      costs.push_back(factor_of(rival->second->rate / r->rate, r->error, rival->second->error));
  }
  return costs.empty() ? std::nullopt : std::optional(geometric_mean(costs));
}

}  // namespace

std::vector<double> roofs_beside(const case_group& cases) {
  std::vector<double> roofs;
  for (const auto* c : cases) {
    for (const auto& r : c->repetitions)
      roofs.push_back(r.values.at(metric::roof_bytes_per_second));
  }
  return roofs;
}

double roof_range_of(const case_group& cases) {
  const auto roofs = roofs_beside(cases);
  return roofs.empty() ? 0 : std::log(quantile(roofs, 0.95) / quantile(roofs, 0.05));
}

double factor_error(const case_result& c, double roof_range) {
  if (!c.has(metric::moved_bytes)) return sampling_error(c);
  // When neighbours take more of the memory, a case that is bound by it slows and another does not.
  // So a factor depends on the hour, as far as its cases are not bound by memory.
  const double share = c.repetitions.front().values.at(metric::moved_bytes) / median(c.times()) /
                       median(roofs_beside({&c}));
  return std::hypot(sampling_error(c), 0.25 * roof_range * std::max(0.0, 1 - share));
}

std::string problem_name(const std::string& kernel, const std::vector<axis>& axes) {
  auto text = kernel;
  for (const auto& a : axes) {
    if (definition_of(a.name).role == axis_role::problem) text += ", " + a.phrase();
  }
  return text;
}

std::vector<ranked_layout> rank_layouts(const layout_rates& rates, layout_mean mean) {
  std::map<std::string, trial_bests> bests;
  std::map<std::string, double> fastest;
  for (const auto& r : rates) {
    auto& held = bests[r.layout][r.trial];
    if (held == nullptr || std::tie(r.rate, r.error) > std::tie(held->rate, held->error)) held = &r;
    fastest[r.trial] = std::max(fastest[r.trial], r.rate);
  }
  std::vector<ranked_layout> ranked;
  std::map<std::string, double> losses;
  for (const auto& [name, own] : bests) {
    for (const auto& [trial, r] : own) {
      const double slowdown = fastest[trial] / r->rate;
      losses[name] += mean == layout_mean::geometric ? std::log(slowdown) : slowdown;
    }
    ranked.push_back({name, own.size(), {}});
  }
  std::ranges::stable_sort(ranked, std::greater(),
                           [&](const auto& l) { return std::pair(l.trials, -losses[l.name]); });
  for (auto& l : ranked) {
    l.cost = mean_cost(bests[l.name], bests[ranked[0].name]);
    if (l.cost && mean == layout_mean::harmonic && l.trials == ranked[0].trials)
      l.cost->value = losses[l.name] / losses[ranked[0].name];
  }
  return ranked;
}

std::optional<factor> cost_of(const std::string& layout, const std::vector<ranked_layout>& ranked) {
  const auto found = std::ranges::find(ranked, layout, &ranked_layout::name);
  return found == ranked.end() ? std::nullopt : found->cost;
}

layout_rates where_layouts_compete(layout_rates rates) {
  std::map<std::string, std::set<std::string>> layouts;
  for (const auto& r : rates) layouts[r.trial].insert(r.layout);
  std::erase_if(rates, [&](const auto& r) { return layouts[r.trial].size() < 2; });
  return rates;
}

std::string title_of(const std::string& layout, const layout_rates& among) {
  std::set<std::string> kinds;
  for (const auto& r : among) {
    if (r.layout == layout && !r.storage.empty()) kinds.insert(r.storage);
  }
  // Beside order right, order left no longer goes without saying.
  const bool both = std::ranges::count(among, layout + ", order right", &layout_rate::layout) > 0;
  return kinds.empty() ? layout : layout_title(both ? layout + ", order left" : layout, kinds);
}

std::vector<ranking> rank_variants(const run_result& run) {
  auto measured = cases_of(run);
  std::erase_if(measured, [](const auto* c) { return c->error.has_value(); });
  std::map<size_t, double> ranges;
  for (size_t p = 0; p < run.platforms.size(); ++p) ranges[p] = roof_range_of(cases_of(run, p));
  const auto name = [](const case_result& c) {
    return problem_name(c.family + "/" + c.kernel, c.axes);
  };
  std::vector<ranking> all;
  for (const auto& cases : group_by(
           measured, [&](const auto& c) { return name(c) + '@' + std::to_string(c.platform); })) {
    std::multimap<double, const case_result*> by_time;
    for (const auto* c : cases) by_time.emplace(seconds_an_item(*c), c);
    all.push_back({name(*cases.front()), {}, ranges[cases.front()->platform]});
    for (const auto& entry : by_time) all.back().cases.push_back(entry.second);
  }
  return all;
}

factor ranking::cost_over(const case_result& c, const case_result& other) const {
  if (&c == &other) return {};
  return factor_of(seconds_an_item(c) / seconds_an_item(other), factor_error(c, roof_range),
                   factor_error(other, roof_range));
}

layout_rate ranking::rate_of(const case_result& c) const {
  return {problem + '@' + std::to_string(c.platform), layout_name(c), storage_kind(c),
          1 / seconds_an_item(c), factor_error(c, roof_range)};
}

}  // namespace rafter
