// Each platform's rate in each problem.
#include <algorithm>

#include "rafter/benchmarks/report/offers.hpp"
#include "rafter/benchmarks/report/suite_list.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

/// A profile is one run, whose kernels differ by about 5% from the next one's.
constexpr double profile_noise = 0.05 / 3;

/// Of several files, so that running more often buys nothing.
best_rate median_of(const std::map<size_t, const report_entry*>& files) {
  std::vector<double> rates, noises, bytes, watts;
  best_rate best;
  for (const auto& [file, e] : files) {
    rates.push_back(e->rate);
    noises.push_back(e->noise);
    if (e->bytes_per_second) bytes.push_back(*e->bytes_per_second);
    if (e->watts) watts.push_back(*e->watts);
    best.is_bound = best.is_bound || std::ranges::count(e->doubts, "upper_bound") > 0;
  }
  best.rate = median(rates);
  best.noise = median(noises);
  if (!bytes.empty()) best.bytes_per_second = median(bytes);
  if (!watts.empty()) best.watts = median(watts);
  return best;
}

}  // namespace

std::vector<rated_problem> rate_problems(const report_data& all) {
  std::vector<rated_problem> problems;
  std::map<std::string, size_t> places;
  const auto place_of = [&](const std::string& name, const std::string& kernel) {
    const auto [entry, is_new] = places.emplace(kernel + '\n' + name, problems.size());
    if (is_new) problems.push_back({name, kernel});
    return entry->second;
  };
  // Of several runs in logs, the one on the largest arrays counts, and a failure among those.
  std::map<std::tuple<size_t, size_t, size_t, std::string>, const report_entry*> variants;
  for (const auto& e : all.entries) {
    const auto& on = all.platforms[e.platform];
    if (e.kind == origin::table || e.kind != on.kind || on.is_host_of_gpu) continue;
    // A case on fewer ranks shows the scaling, and not what the machine can do.
    if (!text_on(e.setting, "on_ranks").empty()) continue;
    const bool is_pattern = !text_on(e.setting, "pattern").empty();
    if (on.ran_suite && !e.listed && !is_pattern && !is_unweighted(e.kernel)) continue;
    const size_t place = place_of(e.problem(), is_pattern ? "patterns/" + e.kernel : e.kernel);
    problems[place].listed = problems[place].listed || (e.listed && on.ran_suite);
    problems[place].tried.insert(e.platform);
    auto& held = variants[{place, e.platform, e.file, e.variant}];
    if (held == nullptr || outranks(e, *held)) held = &e;
  }
  std::map<std::pair<size_t, size_t>, std::map<size_t, const report_entry*>> fastest;
  for (const auto& [key, e] : variants) {
    if (e->rate == 0) continue;
    auto& held = fastest[{std::get<0>(key), e->platform}][e->file];
    if (held == nullptr || e->rate > held->rate) held = e;
  }
  for (const auto& [key, files] : fastest) {
    auto& problem = problems[key.first];
    auto& best = problem.best[key.second] = median_of(files);
    // More devices make no single access faster.
    if (problem.family() == "latency") continue;
    const double multiple = all.platforms[key.second].multiple();
    best.rate *= multiple;
    if (best.bytes_per_second) *best.bytes_per_second *= multiple;
  }
  for (const auto& [platform, run] : all.profiles) {
    for (const auto& c : run.cases) {
      const double seconds = std::max(1e-9, c.repetitions.front().values.at(metric::total_seconds));
      auto& p = problems[place_of(c.name, "profile/" + c.name)];
      if (p.seconds == 0) p.seconds = seconds;
      // A program that stopped early has too little time in every kernel.
      if (!run.partial)
        p.best.try_emplace(platform,
                           best_rate{all.platforms[platform].multiple() / seconds, profile_noise});
    }
  }
  return problems;
}

}  // namespace rafter
