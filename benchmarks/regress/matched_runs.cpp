// Which stored times of a case may be held against each other.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "rafter/benchmarks/regress/run_comparison.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

using case_names = std::unordered_set<std::string_view>;

bool has_none_of(const benchmark_run& run, const case_names& names) {
  return std::ranges::none_of(run.entries, [&](const auto& e) { return names.contains(e.name); });
}

/// The cases of the latest `depth` complete runs, and of any file whose cases no later one has,
/// since a suite may be split over files.
case_names current_cases(const std::vector<benchmark_run>& runs, int depth) {
  case_names names;
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
    const bool apart = has_none_of(*run, names);
    if (depth <= 0 && !apart) continue;
    for (const auto& e : run->entries) names.insert(e.name);
    depth -= run->partial || (apart && run != runs.rbegin()) ? 0 : 1;
  }
  return names;
}

/// The facts of `one` that `other` lacks.
std::string unlike(const run_entry& one, const run_entry& other) {
  auto facts = split(one.machine, ", ");
  for (const auto& fact : split(other.machine, ", ")) std::erase(facts, fact);
  std::erase(facts, "");
  if (one.shape != other.shape && !one.shape.empty()) facts.push_back("shape " + one.shape);
  return facts.empty() ? "not recorded" : joined(facts);
}

}  // namespace

std::vector<case_runs> match_runs(const std::vector<benchmark_run>& base,
                                  const std::vector<benchmark_run>& next) {
  std::vector<case_runs> runs;
  std::unordered_map<std::string_view, size_t> position;
  const auto runs_of = [&](const run_entry& e) -> case_runs& {
    const auto [entry, is_new] = position.emplace(e.name, runs.size());
    return is_new ? runs.emplace_back() : runs[entry->second];
  };
  const auto present = current_cases(next, 1);
  const auto expected = current_cases(base, 3);
  for (const auto& run : next) {
    for (const auto& e : run.entries) {
      if (present.contains(e.name)) runs_of(e).next.push_back(&e);
    }
  }
  for (const auto& run : base) {
    for (const auto& e : run.entries) runs_of(e).base.push_back(&e);
  }
  std::erase_if(runs, [&](const case_runs& r) {
    return r.next.empty() && !expected.contains(r.base.front()->name);
  });
  return runs;
}

bool settle_without_ratio(compared_case& c, case_runs& runs, bool any_machine) {
  const auto settle = [&](verdict outcome, std::string reason) {
    c.outcome = outcome;
    c.reason = std::move(reason);
    return true;
  };
  if (runs.next.empty()) return settle(verdict::missing, "");
  for (const auto* e : runs.next) {
    if (!e->failure.empty()) return settle(verdict::failed, e->failure);
  }
  const bool had_it = !runs.base.empty();
  std::erase_if(runs.base, [](const auto* e) { return !e->failure.empty(); });
  if (runs.base.empty()) return settle(verdict::added, had_it ? "the base failed it" : "");
  const run_entry& now = *runs.next.back();
  const run_entry& former = *runs.base.back();
  for (auto* side : {&runs.base, &runs.next}) {
    std::erase_if(*side, [&](const auto* e) {
      return e->shape != now.shape || (!any_machine && e->machine != now.machine);
    });
  }
  if (runs.base.empty()) {
    return settle(
        verdict::incomparable,
        fmt::format("before: {}; now: {}{}", unlike(former, now), unlike(now, former),
                    former.shape == now.shape ? "; --any-machine compares them all the same" : ""));
  }
  for (auto* side : {&runs.base, &runs.next})
    std::erase_if(*side, [](const auto* e) { return e->seconds < 1e-15; });
  return (runs.base.empty() || runs.next.empty()) && settle(verdict::inconclusive, "a time is 0");
}

std::vector<benchmark_run> take_latest_run(std::vector<benchmark_run>& history) {
  case_names names;
  auto first = history.end();
  while (first != history.begin() && has_none_of(*(first - 1), names)) {
    for (const auto& e : (--first)->entries) names.insert(e.name);
  }
  std::vector latest(first, history.end());
  history.erase(first, history.end());
  return latest;
}

}  // namespace rafter
