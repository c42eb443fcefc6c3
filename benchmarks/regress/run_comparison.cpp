#include "rafter/benchmarks/regress/run_comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

#include "rafter/benchmarks/regress/comparison_view.hpp"

namespace rafter {
namespace {

/// A commit that all runs share tells none of them apart, and may be rafter's own.
void name_commits(std::vector<run_origin>& runs) {
  const bool shared =
      std::ranges::all_of(runs, [&](const auto& run) { return run.commit == runs.front().commit; });
  for (auto& run : runs) {
    if (shared || run.commit.empty()) run.commit = std::filesystem::path(run.file).stem().string();
  }
}

/// A verdict on the latest runs shows a change too, which may be too young to be found otherwise.
void find_levels(compared_case& c, double threshold) {
  std::vector<double> logs;
  logs.reserve(c.history.size());
  for (const double seconds : c.history) logs.push_back(std::log(seconds));
  c.levels = levels_of(logs, std::log1p(threshold));
  if (c.ratio && !c.crept && (c.outcome == verdict::slower || c.outcome == verdict::faster)) {
    const level last = c.levels.back();
    size_t begin = last.end;
    while (begin > last.begin && (logs[begin - 1] - last.value) / std::log(c.ratio->centre) > 0.5)
      --begin;
    if (begin > last.begin && begin < last.end) {
      c.levels.back().end = begin;
      c.levels.push_back({begin, last.end,
                          median({logs.begin() + static_cast<std::ptrdiff_t>(begin), logs.end()})});
    }
  }
  for (auto& l : c.levels) l.value = std::exp(l.value);
}

}  // namespace

comparison compare_runs(const std::vector<benchmark_run>& base,
                        const std::vector<benchmark_run>& next, double threshold,
                        bool any_machine) {
  comparison result{.threshold = threshold, .base_runs = base.size()};
  // Each run's entries lie together, so an entry's address tells its run.
  std::map<const run_entry*, size_t> run_starts;
  for (const auto* side : {&base, &next}) {
    for (const auto& run : *side) {
      run_starts[run.entries.data()] = result.runs.size();
      result.runs.push_back({run.file, run.date, run.commit});
    }
  }
  name_commits(result.runs);
  const auto run_of = [&](const run_entry* e) {
    return std::prev(run_starts.upper_bound(e))->second;
  };

  auto matched = match_runs(base, next);
  result.cases.reserve(matched.size());
  std::vector<const case_runs*> timed;
  for (auto& r : matched) {
    auto& c =
        result.cases.emplace_back(compared_case{(r.next.empty() ? r.base : r.next).front()->name});
    if (!settle_without_ratio(c, r, any_machine)) timed.push_back(&r);
  }
  const auto changes = changes_between_runs(timed, threshold);
  for (size_t i = 0; i < timed.size(); ++i) {
    const auto& r = *timed[i];
    const auto& [ratio, roof_ratio, creep_start] = changes[i];
    auto& c = result.cases[&r - matched.data()];
    c.ratio = ratio;
    c.outcome = judge(ratio, threshold);
    c.crept = creep_start != nullptr;
    if (c.crept) {
      c.reason = "the time has crept up since " + run_name(result.runs[run_of(creep_start)]);
    } else if (c.outcome == verdict::inconclusive &&
               std::abs(std::log(roof_ratio)) > std::max(0.1, threshold)) {
      c.reason = fmt::format("the memory roof changed by {:+.0f}%", 100 * (roof_ratio - 1));
    }
    if (r.base.size() + r.next.size() <= 2) continue;
    for (const auto* side : {&r.base, &r.next}) {
      for (const auto* e : *side) {
        c.history.push_back(e->seconds);
        c.runs.push_back(run_of(e));
      }
    }
    find_levels(c, threshold);
  }
  if (base.empty())
    result.note = "The history has no earlier run, so there is nothing to compare yet.";
  result.advice =
      base.size() + next.size() > 2
          ? "more runs on each side, or 'rafter gate' on the two programs"
          : "folders with several runs of each side, or 'rafter gate' on the two programs";
  return result;
}

}  // namespace rafter
