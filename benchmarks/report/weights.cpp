#include <fmt/format.h>

#include <algorithm>

#include "rafter/benchmarks/core/result_file.hpp"
#include "rafter/benchmarks/report/offers.hpp"
#include "rafter/benchmarks/support/sheet.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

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

/// Without a run of the suite, the largest set of platforms that share a problem. One more input
/// then takes no score away.
std::set<size_t> sharers(const report_data& all, const std::vector<rated_problem>& problems,
                         origin kind) {
  std::map<std::set<size_t>, std::set<std::string>> groups;
  for (const auto& p : problems) {
    auto tried = p.tried;
    std::erase_if(tried, [&](size_t platform) { return all.platforms[platform].kind != kind; });
    groups[tried].insert(p.name);
  }
  const auto largest = std::ranges::max_element(groups, {}, [](const auto& group) {
    return std::tuple(group.first.size(), group.second.size(), *group.second.begin());
  });
  return largest == groups.end() ? std::set<size_t>() : largest->first;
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

std::vector<weight> weights_of_table(const input_file& file, const report_data& all,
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
                           (problems[i].family() == w.name && !named.contains(problems[i].kernel) &&
                            problems[i].kernel != "latency/launch");
      if (belongs && !is_part_of_curve(problems[i], problems)) places.push_back(i);
    }
    // As without weights, no input may add to what the others must have.
    std::vector<rated_problem> own;
    own.reserve(places.size());
    for (const size_t i : places) own.push_back(problems[i]);
    const bool by_list = std::ranges::any_of(own, &rated_problem::listed);
    const auto shared = sharers(all, own, origin::measured);
    std::erase_if(places, [&](size_t i) {
      return by_list ? !problems[i].listed : !std::ranges::includes(problems[i].tried, shared);
    });
    w = weight_over(w.name, w.value, places, problems);
  }
  std::erase_if(found, [](const weight& w) { return w.value == 0 || w.shares.empty(); });
  return found;
}

}  // namespace

std::vector<weight> default_weights(const report_data& all,
                                    const std::vector<rated_problem>& problems) {
  origin first = origin::table;
  for (const auto& p : all.platforms) first = std::min(first, p.kind);
  const auto peers = static_cast<size_t>(std::ranges::count_if(
      all.platforms, [&](const auto& p) { return p.kind == first && !p.is_host_of_gpu; }));
  const auto shared = sharers(all, problems, first);
  const bool by_list = std::ranges::any_of(problems, &rated_problem::listed);
  const bool all_gpus = std::ranges::all_of(all.runs, [](const auto& entry) {
    return !entry.first.suite || entry.first.platforms[offered_platform(entry.first)].facts.gpu;
  });
  const auto is_scored = [&](const rated_problem& p) {
    // An empty launch times the runtime, and says nothing of memory.
    if (p.kernel == "latency/launch" && problems.size() > 1) return false;
    if (by_list) return p.listed && (p.family() != "transfer" || all_gpus);
    // The tools behind logs differ in their kernels, but all have this one.
    return (first == origin::imported && p.name == "stream/triad, f64") ||
           (!shared.empty() && std::ranges::includes(p.tried, shared) &&
            !is_part_of_curve(p, problems));
  };
  double profiled_seconds = 0;
  for (const auto& p : problems) profiled_seconds += p.seconds;
  std::map<std::string, std::vector<size_t>> families;
  for (size_t i = 0; i < problems.size(); ++i) {
    const auto& p = problems[i];
    const bool counts = p.seconds > 0 ? (all.profiles.size() >= peers || shared.empty()) &&
                                            counts_in_profile(p, p.seconds / profiled_seconds, all)
                                      : is_scored(p);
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
                                     : weights_of_table(read_file(path), all, problems);
  if (found.empty()) file.fail("no kernel has a weight above 0");
  return found;
}

}  // namespace rafter
