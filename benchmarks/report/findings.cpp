#include "rafter/benchmarks/report/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

using entry_list = std::vector<const report_entry*>;

std::optional<double> architectural_efficiency(const report_data& all, const report_entry& e,
                                               const std::string& against) {
  if (against == "roof") return e.of_roof;
  const auto& peak = all.platforms[e.platform].peak;
  return e.bytes_per_second && peak ? *e.bytes_per_second / *peak : e.of_peak;
}

void score(variant_scores& v, const std::vector<double>& best, bool all_have_basis) {
  std::vector<double> application;
  std::vector<double> architectural;
  for (size_t p = 0; p < v.cells.size(); ++p) {
    auto& cell = v.cells[p];
    if (cell.entry != nullptr)
      v.doubts.insert(cell.entry->doubts.begin(), cell.entry->doubts.end());
    if (cell.entry == nullptr || cell.entry->rate == 0) continue;
    application.push_back(cell.application =
                              cell.entry->of_best.value_or(cell.entry->rate / best[p]));
    if (cell.architectural) architectural.push_back(*cell.architectural);
  }
  v.supported = application.size();
  v.application_supported = portability(application);
  const bool everywhere = v.supported == v.cells.size();
  v.application = everywhere ? v.application_supported : 0;
  if (architectural.size() < v.supported) return;
  if (v.supported > 0) v.architectural_supported = portability(architectural);
  if (all_have_basis) v.architectural = everywhere ? v.architectural_supported : 0;
}

problem_findings analyse_problem(const report_data& all, const entry_list& entries,
                                 const std::string& against, std::set<size_t>& repeated) {
  // A table speaks of its own platforms. A measured problem is missing from any machine that lacks
  // it.
  std::map<size_t, size_t> column;
  for (const auto* e : entries) column[e->platform];
  const auto& first = *entries.front();
  for (size_t p = 0; p < all.platforms.size() && first.kind != origin::table; ++p) {
    const auto& on = all.platforms[p];
    const bool expected = on.kind == first.kind && (on.measured || on.kind == origin::imported);
    if (expected && !first.kernel.starts_with("transfer/")) column[p];
  }
  const bool is_secondary =
      first.kind != origin::table &&
      std::ranges::any_of(all.platforms, [&](const auto& p) { return p.kind < first.kind; });
  problem_findings problem{first.problem() + (is_secondary ? " (" + name_of(first.kind) + ")" : ""),
                           is_secondary};
  bool all_have_basis = true;
  for (auto& [platform, place] : column) {
    place = problem.platforms.size();
    problem.platforms.push_back(platform);
    const auto& on = all.platforms[platform];
    if (against == "roof" ? !on.measured : !on.peak && !on.tabulated) all_have_basis = false;
  }

  std::map<std::string, size_t> row;
  for (const auto* e : entries) {
    const auto [entry, is_new] = row.emplace(lower_case(e->variant), problem.variants.size());
    if (is_new)
      problem.variants.push_back({e->variant, std::vector<variant_scores::cell>(column.size())});
    auto& cell = problem.variants[entry->second].cells[column[e->platform]];
    if (cell.entry != nullptr) repeated.insert(e->platform);
    if (cell.entry == nullptr || outranks(*e, *cell.entry))
      cell = {e, 0, architectural_efficiency(all, *e, against)};
  }
  std::vector<double> best(column.size());
  for (const auto& v : problem.variants) {
    for (size_t p = 0; p < best.size(); ++p)
      best[p] = std::max(best[p], v.cells[p].entry != nullptr ? v.cells[p].entry->rate : 0);
  }
  for (auto& v : problem.variants) score(v, best, all_have_basis);
  std::ranges::stable_sort(problem.variants, std::greater(), [](const auto& v) {
    return std::pair(v.supported, v.application_supported);
  });
  return problem;
}

std::vector<const report_entry*> headlines(const report_data& all,
                                           const std::vector<problem_findings>& problems) {
  const auto key = [&](const report_entry* e) {
    const bool cached = std::ranges::count(e->doubts, "in_cache") > 0;
    return std::tuple(e->kind == all.platforms[e->platform].kind, !cached,
                      e->kernel == "stream/triad", e->bytes_per_second);
  };
  std::vector<const report_entry*> best(all.platforms.size());
  for (const auto& problem : problems) {
    for (const auto& v : problem.variants) {
      for (const auto& cell : v.cells) {
        if (cell.entry == nullptr || !cell.entry->bytes_per_second) continue;
        // Its faces may stay in the caches, however large the grid is.
        if (cell.entry->kernel == "halo/exchange") continue;
        auto& held = best[cell.entry->platform];
        if (held == nullptr || key(cell.entry) > key(held)) held = cell.entry;
      }
    }
  }
  return best;
}

}  // namespace

findings analyse(const report_data& all, std::string against) {
  if (against.empty()) {
    const auto having = [&](const char* basis) {
      std::set<size_t> platforms;
      for (const auto& e : all.entries) {
        if (architectural_efficiency(all, e, basis)) platforms.insert(e.platform);
      }
      return platforms.size();
    };
    const bool has_logs =
        std::ranges::count(all.platforms, origin::imported, &report_platform::kind) > 0;
    against =
        having("peak") > having("roof") && (having("roof") == 0 || !has_logs) ? "peak" : "roof";
  }
  // Measured, predicted and imported figures are each compared among themselves.
  std::vector<entry_list> groups;
  std::map<std::string, size_t> place;
  for (const auto& e : all.entries) {
    const auto [entry, is_new] = place.emplace(e.problem() + '\n' + name_of(e.kind), groups.size());
    (is_new ? groups.emplace_back() : groups[entry->second]).push_back(&e);
  }

  findings found{against, {}, {}, all.warnings};
  std::set<size_t> repeated;
  for (const auto& entries : groups) {
    const auto& problem =
        found.problems.emplace_back(analyse_problem(all, entries, against, repeated));
    for (const auto& v : problem.variants) found.has_gaps |= v.supported < v.cells.size();
    if (const auto best = choose_for_problem(problem); best && !problem.is_secondary)
      found.answers.emplace_back(problem.name, *best);
  }
  found.headline = headlines(all, found.problems);
  for (const auto* e : found.headline) {
    const auto* on = e != nullptr ? &all.platforms[e->platform] : nullptr;
    if (on != nullptr && on->peak && e->bytes_per_second > *on->peak)
      found.warnings.push_back(on->label +
                               " is faster than its peak. Check the peak and its unit.");
  }
  for (const size_t p : repeated)
    found.warnings.push_back(all.platforms[p].label +
                             " has several runs of a case. Outside the score, the one on the "
                             "largest arrays counts, and the fastest of equal ones.");
  std::map<std::pair<size_t, std::string>, size_t> doubts;
  for (const auto& e : all.entries) {
    for (const auto& doubt : e.doubts) ++doubts[{e.platform, *found.doubts.insert(doubt).first}];
  }
  for (const auto& [what, count] : doubts)
    found.warnings.push_back(fmt::format("{}: {} of its results {} marked {}.",
                                         all.platforms[what.first].label, count,
                                         count == 1 ? "is" : "are", what.second));
  return found;
}

}  // namespace rafter
