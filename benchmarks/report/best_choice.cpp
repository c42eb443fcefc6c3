#include <algorithm>
#include <map>
#include <tuple>

#include "rafter/benchmarks/core/grouping.hpp"
#include "rafter/benchmarks/report/findings.hpp"
#include "rafter/model/portability.hpp"

namespace rafter {
namespace {

/// A layout, at its fastest variant on each platform.
struct choice {
  std::string name;
  std::vector<const study_entry*> best;
  std::vector<double> efficiencies;  ///< Where it ran.
};

bool no_slower(const study_entry* e, const study_entry* than) {
  if (than == nullptr || e == nullptr) return than == nullptr;
  const auto verdict = e->cost_over(*than).judge();
  return verdict == factor::within_noise || verdict == factor::faster;
}

/// The ratio of the portabilities, with the mean range of the platforms that ran both.
factor mean_cost(const choice& c, const choice& winner) {
  std::vector<factor> costs;
  for (size_t p = 0; p < c.best.size(); ++p) {
    if (c.best[p] != nullptr && winner.best[p] != nullptr)
      costs.push_back(c.best[p]->cost_over(*winner.best[p]));
  }
  return {portability(winner.efficiencies) / portability(c.efficiencies),
          (costs.empty() ? factor_of(1, 0, 0) : geometric_mean(costs)).uncertainty};
}

std::vector<choice> choices_of(const problem_findings& problem, bool by_layout) {
  std::vector<choice> all;
  std::map<std::string, size_t> place;
  std::map<std::string, std::set<std::string>> kinds;
  for (const auto& v : problem.variants) {
    for (size_t p = 0; p < v.cells.size(); ++p) {
      const study_entry* e = v.cells[p].entry;
      if (e == nullptr || e->rate == 0) continue;
      const auto [entry, is_new] = place.emplace(by_layout ? e->layout : v.name, all.size());
      if (is_new)
        all.push_back({entry->first, std::vector<const study_entry*>(v.cells.size()), {}});
      if (by_layout && !e->layout.empty()) kinds[e->layout].insert(e->storage);
      auto& held = all[entry->second].best[p];
      if (held == nullptr || e->rate > held->rate) held = e;
    }
  }
  for (const auto& [name, stored] : kinds) all[place.at(name)].name = layout_title(name, stored);
  return all;
}

}  // namespace

std::optional<best_choice> choose_for_all(const problem_findings& problem) {
  auto all = choices_of(problem, true);
  const bool by_layout = all.size() > 1;
  if (!by_layout) all = choices_of(problem, false);
  if (all.size() < 2) return std::nullopt;

  std::vector<std::pair<std::string, const study_entry*>> leaders;
  for (size_t p = 0; p < problem.platforms.size(); ++p) {
    const auto rate = [&](const choice& c) { return c.best[p] != nullptr ? c.best[p]->rate : 0; };
    const auto& leader = *std::max_element(
        all.begin(), all.end(), [&](const auto& a, const auto& b) { return rate(a) < rate(b); });
    leaders.emplace_back(rate(leader) > 0 ? leader.name : "", leader.best[p]);
    for (auto& c : all) {
      if (rate(c) > 0) c.efficiencies.push_back(rate(c) / rate(leader));
    }
  }
  const auto key = [](const choice& c) {
    return std::tuple(c.efficiencies.size(), portability(c.efficiencies));
  };
  std::stable_sort(all.begin(), all.end(),
                   [&](const auto& a, const auto& b) { return key(a) > key(b); });

  const choice& winner = all.front();
  best_choice answer{winner.name, by_layout};
  for (size_t p = 0; p < leaders.size(); ++p) {
    const auto& [name, leader] = leaders[p];
    const study_entry* own = winner.best[p];
    answer.costs.push_back(
        {own != nullptr ? std::optional(own->cost_over(*leader)) : std::nullopt, name});
  }
  for (const auto& c : all) {
    // A doubtful figure of any choice could have changed the ranking. Noise is allowed for in ties.
    for (const auto* e : c.best) {
      for (const auto& doubt : e != nullptr ? e->doubts : std::vector<std::string>{}) {
        if (&c == &winner || doubt != "noisy") answer.doubts.insert(doubt);
      }
    }
    if (&c == &winner) continue;
    if (std::equal(c.best.begin(), c.best.end(), winner.best.begin(), no_slower)) {
      answer.ties.push_back(c.name);
    } else if (c.efficiencies.size() == winner.efficiencies.size()) {
      answer.rivals.emplace_back(c.name, mean_cost(c, winner));
    }
  }
  for (const auto& v : problem.variants) {
    if (v.doubts.contains("failed")) answer.doubts.insert("failed");
  }
  return answer;
}

}  // namespace rafter
