#include <algorithm>
#include <cmath>

#include "rafter/benchmarks/core/grouping.hpp"
#include "rafter/benchmarks/report/offers.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

/// Each layout's fastest entry, by platform and problem.
using contests =
    std::map<std::pair<size_t, std::string>, std::map<std::string, const study_entry*>>;

/// A layout's times over the fastest layout's, as logarithms.
using record = std::vector<double>;

/// Of those that ran the most problems, the fastest.
const std::pair<const std::string, record>& best_of(const std::map<std::string, record>& layouts) {
  return *std::ranges::max_element(layouts, {}, [](const auto& entry) {
    return std::pair(entry.second.size(), -mean(entry.second));
  });
}

}  // namespace

std::optional<common_layout> choose_common_layout(const study& all) {
  contests fastest;
  std::map<std::string, std::set<std::string>> kinds;
  for (const auto& e : all.entries) {
    if (e.kind != origin::measured || e.layout.empty() || e.rate == 0) continue;
    kinds[e.layout].insert(e.storage);
    auto& held = fastest[{e.platform, e.problem()}][e.layout];
    if (held == nullptr || e.rate > held->rate) held = &e;
  }
  std::erase_if(fastest, [](const auto& entry) { return entry.second.size() < 2; });
  if (fastest.empty()) return std::nullopt;
  std::map<std::string, record> overall;
  std::map<size_t, std::map<std::string, record>> local;
  std::set<std::string> problems;
  for (const auto& [place, layouts] : fastest) {
    problems.insert(place.second);
    double best = 0;
    for (const auto& entry : layouts) best = std::max(best, entry.second->rate);
    for (const auto& [name, e] : layouts) {
      for (auto* r : {&overall[name], &local[place.first][name]})
        r->push_back(std::log(best / e->rate));
    }
  }
  const auto title = [&](const std::string& name) { return layout_title(name, kinds.at(name)); };
  const auto& winner = best_of(overall).first;
  common_layout answer{title(winner), problems.size(), {}};
  for (const auto& [platform, layouts] : local) {
    const auto& leader = best_of(layouts).first;
    std::vector<factor> costs;
    for (const auto& [place, entries] : fastest) {
      if (place.first == platform && entries.contains(winner) && entries.contains(leader))
        costs.push_back(entries.at(winner)->cost_over(*entries.at(leader)));
    }
    if (!costs.empty()) answer.costs.push_back({platform, geometric_mean(costs), title(leader)});
  }
  return answer;
}

}  // namespace rafter
