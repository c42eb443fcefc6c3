#include <map>

#include "rafter/benchmarks/core/ranking.hpp"
#include "rafter/benchmarks/report/findings.hpp"

namespace rafter {
namespace {

layout_rate rate_in_trial(const report_entry& e) {
  return {e.problem() + '@' + std::to_string(e.platform), e.layout, e.storage, e.rate,
          e.factor_error};
}

/// From each platform's rates. Empty unless there are two choices.
std::optional<best_choice> choose(const std::map<size_t, layout_rates>& platforms,
                                  layout_mean mean) {
  layout_rates all;
  for (const auto& [platform, rates] : platforms) all.insert(all.end(), rates.begin(), rates.end());
  const auto ranked = rank_layouts(all, mean);
  if (ranked.size() < 2) return std::nullopt;
  best_choice best{ranked[0].name, title_of(ranked[0].name, all)};
  for (const auto& [platform, rates] : platforms) {
    const auto local = rank_layouts(rates);
    const auto cost = cost_of(best.key, local);
    // Predictions can be equal, and then it loses to no other.
    if (cost && cost->value == 1) {
      best.costs.push_back({platform, factor(), best.name});
    } else {
      best.costs.push_back({platform, cost, local.empty() ? "" : title_of(local[0].name, all)});
    }
  }
  for (const auto& [name, trials, cost] : ranked) {
    if (name == ranked[0].name || trials < ranked[0].trials || !cost) continue;
    if (cost->judge() == factor::within_noise) {
      best.ties.push_back(title_of(name, all));
    } else {
      best.rivals.emplace_back(title_of(name, all), *cost);
    }
  }
  return best;
}

}  // namespace

std::optional<best_choice> choose_for_problem(const problem_findings& problem) {
  for (const bool by_layout : {true, false}) {
    std::map<size_t, layout_rates> rates;
    for (const size_t platform : problem.platforms) rates[platform];
    std::map<std::pair<size_t, std::string>, const report_entry*> fastest;
    std::set<std::string> doubts;
    for (const auto& v : problem.variants) {
      if (v.doubts.contains("failed")) doubts.insert("failed");
      for (const auto& [e, application, architectural] : v.cells) {
        if (e == nullptr || e->rate == 0) continue;
        auto& r = rates[e->platform].emplace_back(rate_in_trial(*e));
        if (!by_layout) r = {r.trial, v.name, "", r.rate, r.error};
        auto& held = fastest[{e->platform, r.layout}];
        if (held == nullptr || e->rate > held->rate) held = e;
      }
    }
    auto best = choose(rates, layout_mean::harmonic);
    if (!best) continue;
    // A doubtful figure of any choice could have changed the ranking. The ranges allow for noise.
    for (const auto& [choice, e] : fastest) {
      for (const auto& doubt : e->doubts) {
        if (doubt != "noisy" || choice.second == best->key) doubts.insert(doubt);
      }
    }
    best->is_layout = by_layout;
    best->doubts = doubts;
    return best;
  }
  return std::nullopt;
}

std::optional<best_choice> choose_common_layout(const report_data& all) {
  std::map<size_t, layout_rates> rates;
  for (const auto& e : all.entries) {
    if (e.kind == origin::measured && !e.layout.empty() && e.rate > 0)
      rates[e.platform].push_back(rate_in_trial(e));
  }
  std::set<std::string> problems;
  for (auto& [platform, own] : rates) {
    own = where_layouts_compete(own);
    for (const auto& r : own) problems.insert(r.trial.substr(0, r.trial.rfind('@')));
  }
  auto best = choose(rates, layout_mean::geometric);
  if (!best) return best;
  std::erase_if(best->costs, [](const auto& cost) { return !cost.times; });
  best->problems = problems.size();
  return best;
}

}  // namespace rafter
