#include <fmt/format.h>

#include <algorithm>

#include "rafter/benchmarks/core/result_file.hpp"
#include "rafter/benchmarks/report/offers.hpp"
#include "rafter/benchmarks/support/sheet.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

/// A profile is one run, whose kernels differ by about 5% from the next one's.
constexpr double profile_noise = 0.05 / 3;

/// Small kernels, and Kokkos's own, differ between back ends and would deny some a score.
bool counts_in_profile(const rated_problem& problem, double share, const report_data& all) {
  std::set<size_t> profiled;
  for (const auto& entry : all.profiles) profiled.insert(entry.first);
  const bool is_own = !problem.name.starts_with("Kokkos::") &&
                      !problem.name.starts_with("deep_copy to ") &&
                      !problem.name.ends_with(" (initialization)");
  return problem.best.size() == profiled.size() || (is_own && share >= 0.01);
}

/// Profiled kernels share a weight by their times, and other problems equally.
weight weight_over(std::string name, double value, const std::vector<size_t>& places,
                   const std::vector<rated_problem>& problems) {
  weight w{std::move(name), value, {}};
  double sum = 0;
  for (const size_t i : places)
    sum += w.shares[i] = problems[i].seconds > 0 ? problems[i].seconds : 1;
  for (auto& entry : w.shares) entry.second /= sum;
  return w;
}

/// A curve of latencies is no list of problems, where its last point ran by itself too.
bool is_part_of_curve(const rated_problem& problem, const std::vector<rated_problem>& problems) {
  return problem.kernel == "latency/chase" && problem.name != problem.kernel &&
         std::ranges::count(problems, problem.kernel, &rated_problem::name) > 0;
}

std::vector<weight> weights_of_profile(const input_file& file, const report_data& all,
                                       const std::vector<rated_problem>& problems) {
  const auto run = parse_result(file);
  if (!run.profile) file.fail("it is neither a table of weights nor a file of 'rafter profile'");
  std::vector<weight> found;
  for (const auto& c : run.cases) {
    const double share = c.repetitions.front().values.at("share");
    const auto same = std::ranges::find(problems, "profile/" + c.name, &rated_problem::kernel);
    if (same == problems.end() && share >= 0.01)
      file.fail(fmt::format(
          "no input has its kernel '{}'; add a profile of this program from each machine", c.name));
    if (same != problems.end() && share > 0 && counts_in_profile(*same, share, all))
      found.push_back({c.name,
                       c.repetitions.front().values.at(metric::total_seconds),
                       {{same - problems.begin(), 1}}});
  }
  return found;
}

/// FAMILY, FAMILY/KERNEL, or a kernel's name if only one family has it.
std::string kernel_meant(const sheet& table, const sheet::row& row, size_t column,
                         const std::vector<rated_problem>& problems) {
  const auto typed = lower_case(row.cells[column]);
  std::set<std::string> known;
  std::set<std::string> namesakes;
  for (const auto& p : problems) {
    for (const auto& name : {p.family(), p.kernel}) {
      if (lower_case(name) == typed) return name;
      known.insert(name);
    }
    if (lower_case(p.kernel) == lower_case(p.family()) + '/' + typed) namesakes.insert(p.kernel);
  }
  if (namesakes.empty())
    table.fail(
        row, column,
        "is no kernel or family of any input" + suggestion(typed, {known.begin(), known.end()}));
  if (namesakes.size() > 1)
    table.fail(row, column, "could be " + joined({namesakes.begin(), namesakes.end()}, " or "));
  return *namesakes.begin();
}

std::vector<weight> weights_of_table(const input_file& file,
                                     const std::vector<rated_problem>& problems) {
  sheet table(file);
  const auto names = table.column({"kernel"});
  const auto values = table.column({"weight"});
  if (!names || !values) file.fail("its header needs the columns kernel and weight");
  table.drop_summaries(*names);
  std::vector<weight> found;
  std::set<std::string> named;
  std::set<std::string> units;
  for (const auto& row : table.rows) {
    const auto name = kernel_meant(table, row, *names, problems);
    if (!named.insert(name).second) table.fail(row, *names, "is given twice; keep one row");
    const auto q = table.figure(row, *values);
    if (!q) table.fail(row, fmt::format("{} has no weight; write 0 to leave it out", name));
    if (q->value < 0) table.fail(row, fmt::format("the weight of {} is negative", name));
    if (!(q->value < 1e15)) table.fail(row, *values, "is too large");
    if (q->value > 0 && units.insert(q->in.base).second && units.size() > 1)
      table.fail(row, *values, "has another unit than a weight above it");
    found.push_back({name, q->value * q->in.scale, {}});
  }
  for (auto& w : found) {
    std::vector<size_t> places;
    for (size_t i = 0; i < problems.size(); ++i) {
      // A kernel's own row takes it out of its family's.
      const bool belongs = problems[i].kernel == w.name ||
                           (problems[i].family() == w.name && !named.contains(problems[i].kernel));
      if (belongs && !is_part_of_curve(problems[i], problems)) places.push_back(i);
    }
    w = weight_over(w.name, w.value, places, problems);
  }
  std::erase_if(found, [](const weight& w) { return w.value == 0 || w.shares.empty(); });
  return found;
}

}  // namespace

std::vector<rated_problem> rate_problems(const report_data& all) {
  std::vector<rated_problem> problems;
  std::map<std::string, size_t> places;
  const auto problem = [&](const std::string& name, const std::string& kernel) -> rated_problem& {
    const auto [entry, is_new] = places.emplace(kernel + '\n' + name, problems.size());
    return is_new ? problems.emplace_back(rated_problem{name, kernel}) : problems[entry->second];
  };
  // Of several runs of a log, the one on the largest arrays counts, and a failure among those.
  std::map<std::pair<size_t, std::string>, const report_entry*> runs;
  for (const auto& e : all.entries) {
    if (e.kind == origin::table || e.kind != all.platforms[e.platform].kind) continue;
    problem(e.problem(), e.kernel);
    auto& held = runs[{e.platform, e.problem() + '\n' + e.variant}];
    if (held == nullptr || outranks(e, *held)) held = &e;
  }
  for (const auto& entry : runs) {
    const report_entry& e = *entry.second;
    if (e.rate == 0) continue;
    auto& best = problem(e.problem(), e.kernel).best[e.platform];
    if (e.rate > best.rate)
      best = {e.rate, e.noise, std::ranges::count(e.doubts, "upper_bound") > 0};
  }
  for (const auto& [platform, run] : all.profiles) {
    for (const auto& c : run.cases) {
      const double seconds = std::max(1e-9, c.repetitions.front().values.at(metric::total_seconds));
      auto& p = problem(c.name, "profile/" + c.name);
      if (p.seconds == 0) p.seconds = seconds;
      // A program that stopped early has too little time in every kernel.
      if (!run.partial) p.best.try_emplace(platform, best_rate{1 / seconds, profile_noise});
    }
  }
  return problems;
}

std::vector<weight> default_weights(const report_data& all,
                                    const std::vector<rated_problem>& problems) {
  origin first = origin::table;
  for (const auto& p : all.platforms) first = std::min(first, p.kind);
  const auto peers =
      static_cast<size_t>(std::ranges::count(all.platforms, first, &report_platform::kind));
  std::set<std::string> ran;
  for (const auto& e : all.entries) {
    if (e.kind == first) ran.insert(e.problem());
  }
  double profiled_seconds = 0;
  for (const auto& p : problems) profiled_seconds += p.seconds;
  std::map<std::string, std::vector<size_t>> families;
  for (size_t i = 0; i < problems.size(); ++i) {
    const auto& p = problems[i];
    // A CPU has no transfers, and the tools behind logs differ in their kernels.
    const bool needs_all = p.family() == "transfer" || first == origin::imported;
    const bool counts =
        p.seconds > 0 ? (all.profiles.size() >= peers || ran.empty()) &&
                            counts_in_profile(p, p.seconds / profiled_seconds, all)
                      : ran.contains(p.name) && !is_part_of_curve(p, problems) &&
                            (!needs_all || p.best.size() >= peers || p.name == "stream/triad, f64");
    if (counts) families[p.family()].push_back(i);
  }
  std::vector<weight> found;
  found.reserve(families.size());
  for (const auto& [name, places] : families)
    found.push_back(weight_over(name, 1, places, problems));
  return found;
}

std::vector<weight> read_weights(const std::string& path, const report_data& all,
                                 const std::vector<rated_problem>& problems) {
  const auto file = read_file(path, max_result_bytes);
  auto found = looks_like_json(file) ? weights_of_profile(file, all, problems)
                                     : weights_of_table(read_file(path), problems);
  if (found.empty()) file.fail("no kernel has a weight above 0");
  return found;
}

}  // namespace rafter
