#include "rafter/benchmarks/report/rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "rafter/benchmarks/host/build.hpp"
#include "rafter/benchmarks/report/suite_list.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

constexpr auto small_arrays = "Sizes: stream's arrays are under four times the last-level caches";
constexpr auto failed_case = "Result: a case failed";
constexpr auto part_of_suite = "Suite: the whole procurement suite was not run";

bool has_label(const std::vector<std::string>& labels, const char* label) {
  return std::ranges::count(labels, label) > 0;
}

std::string release_of(const build_info& build) { return replaced(build.commit, "-dirty", ""); }

/// What the shape says that all ranks do in one call, or 0 if it does not say.
double items_of(const case_result& c, const platform& on) {
  if (c.family == "latency") return 1;
  if (!is_listed(c) || listed_item_bytes(c) == 0) return 0;
  auto items = static_cast<double>(std::max<size_t>(1, on.ranks.size()));
  for (const int64_t extent : c.shape) items *= static_cast<double>(extent);
  return items;
}

bool rates_follow_times(const case_result& c, const platform& on) {
  const double items = items_of(c, on), bytes = items * listed_item_bytes(c);
  // Loose enough for a file whose numbers were rounded.
  const auto near = [](double a, double b) { return std::abs(a - b) <= 1e-3 * b; };
  return std::ranges::all_of(c.repetitions, [&](const repetition& r) {
    const auto figure = [&](const char* name) {
      return r.values.contains(name) ? r.values.at(name) : 0;
    };
    return (items == 0 || near(figure(metric::items_per_second) * r.seconds, items)) &&
           (bytes == 0 || near(figure(metric::useful_bytes), bytes)) &&
           near(figure(metric::bytes_per_second) * r.seconds, figure(metric::useful_bytes));
  });
}

void check_size(const case_result& c, const platform& on, broken_rules& broken) {
  const double least = 4.0 * static_cast<double>(on.facts.last_level_bytes());
  const double items = items_of(c, on);
  if (c.family == "stream" && 8 * items < least) broken.emplace(small_arrays, c.name);
  // By the shape, which the rates are checked against.
  double bytes = items * listed_item_bytes(c);
  if (c.family == "sparse") bytes *= std::min(to_number(c.axis_text("stride")).value_or(1), 64.0);
  if (c.kernel == "chase" && c.shape.size() == 2)
    bytes = 1.0 * c.shape[0] * c.shape[1] * std::max<size_t>(1, on.ranks.size());
  const bool is_small = c.family != "stream" && bytes > 0 &&
                        std::min(bytes, static_cast<double>(c.footprint_bytes)) < least;
  if (is_small || has_label(c.labels, "scaled_down") || has_label(c.labels, "in_cache"))
    broken.emplace("Sizes: some are not the suite's own", c.name);
}

void check_case(const case_result& c, const platform& on, std::optional<double> peak,
                broken_rules& broken) {
  if (c.error) broken.emplace(failed_case, c.name);
  if (c.repetitions.empty()) return;
  if (!rates_follow_times(c, on))
    broken.emplace("Rates: some do not follow from their times and their work", c.name);
  if (c.repetitions.size() < 9 || median(c.times()) * static_cast<double>(c.batch) < 1e-3)
    broken.emplace("Samples: there are fewer than nine, or they are too short", c.name);
  if (!is_listed(c)) return;
  check_size(c, on, broken);
  if (!c.has(metric::useful_bytes) || c.family == "transfer") return;
  const double rate = c.repetitions.front().values.at(metric::useful_bytes) / median(c.times());
  const auto example = fmt::format("{} at {} GB/s", c.name, gigabytes(rate));
  if (peak && rate > *peak) broken.emplace("Rates: some are above the datasheet's peak", example);
  if (!on.measured.bandwidth.empty() && rate > 1.3 * on.measured.bandwidth.back().bytes_per_second)
    broken.emplace("Rates: some are far above the run's own memory roof", example);
}

void check_cores(const run_result& run, const platform& on, broken_rules& broken) {
  const auto each = on.ranks.empty() ? std::vector{on} : on.ranks;
  struct use {
    int64_t cores = 0;
    std::map<int64_t, double> sockets;
  };
  std::map<std::string, use> hosts;
  for (const auto& rank : each) {
    if (rank.binding != "rafter" && rank.binding != "unsupported")
      broken.emplace("Binding: it was not rafter's own", "unset OMP_PROC_BIND and OMP_PLACES");
    if (rank.capacity == 0 || rank.socket_numbers.empty()) {
      // Earlier releases did not record them.
      if (release_of(run.build) == release_of(describe_build()) || on.facts.units == 1)
        broken.emplace("Cores: the file does not show that all of them were used", rank.host);
      continue;
    }
    auto& host = hosts[rank.host];
    host.cores += std::min(rank.cores, rank.facts.units);
    for (const int64_t socket : rank.socket_numbers)
      host.sockets[socket] = 1.0 * rank.capacity / std::ssize(rank.socket_numbers);
  }
  for (const auto& [name, host] : hosts) {
    double all = 0;
    for (const auto& socket : host.sockets) all += socket.second;
    if (static_cast<double>(host.cores) + 0.5 < all)
      broken.emplace("Cores: a socket was only partly used",
                     fmt::format("{} of {:.0f} on {}", host.cores, all, name));
  }
}

/// This program's if any run of the suite has it, and otherwise those that most offers have.
std::set<std::string> tender_releases(const report_data& all) {
  std::map<std::string, std::set<size_t>> offers;
  size_t most = 0;
  for (const auto& [run, places] : all.runs) {
    if (!run.suite) continue;
    auto& users = offers[release_of(run.build)];
    users.insert(places.front());
    most = std::max(most, users.size());
  }
  if (const auto own = release_of(describe_build()); offers.contains(own)) return {own};
  std::set<std::string> common;
  for (const auto& [release, users] : offers) {
    if (users.size() == most) common.insert(release);
  }
  return common;
}

}  // namespace

broken_rules check_run(const run_result& run, size_t platform, std::optional<double> peak) {
  const auto& on = run.platforms[platform];
  const auto cases = cases_of(run, platform);
  broken_rules broken;
  const auto labelled = [&](const char* label) {
    return has_label(on.labels, label) ||
           std::ranges::any_of(cases, [&](const auto* c) { return has_label(c->labels, label); });
  };
  for (const auto& [is_broken, rule] :
       {std::pair{run.build.commit.ends_with("dirty"), "Build: the source was changed"},
        {run.build.debug || labelled("debug_build"),
         "Build: it has debugging checks or no optimisation"},
        {labelled("unbound_threads") || labelled("oversubscribed") || labelled("shared_cores"),
         "Binding: threads were unbound or shared cores"},
        {labelled("busy"), "Idle machine: other work competed"},
        {run.partial, "Result: the run was interrupted"}}) {
    if (is_broken) broken.emplace(rule, "");
  }
  if (!on.facts.gpu) check_cores(run, on, broken);
  for (const auto* c : cases) {
    // A wrong result casts doubt on the machine, whichever case has it.
    if (c->error || is_listed(*c) || !c->axis_text("pattern").empty() ||
        is_unweighted(c->family + '/'))
      check_case(*c, on, peak, broken);
  }
  if (const auto missing = missing_from_suite(cases, on); run.suite && !missing.empty())
    broken.emplace(part_of_suite, fmt::format("it lacks {}, such as {}",
                                              counted(missing.size(), "case"), missing.front()));
  return broken;
}

broken_rules check_offer(const report_data& all, size_t platform) {
  const auto& on = all.platforms[platform];
  if (on.kind == origin::predicted) return {{"Suite: there is only a prediction", ""}};
  broken_rules broken;
  const auto releases = tender_releases(all);
  std::set<std::pair<std::string, int>> devices;
  for (const auto& [run, places] : all.runs) {
    const auto p = static_cast<size_t>(std::ranges::find(places, platform) - places.begin());
    if (p == places.size() || run.predicted) continue;
    broken.merge(check_run(run, p, on.peak));
    devices.emplace(run.platforms[p].facts.name, run.platforms[p].facts.units);
    if (run.suite && (run.build.version != describe_build().version ||
                      !releases.contains(release_of(run.build))))
      broken.emplace("Build: it is not the tender's release",
                     fmt::format("it is {} {}", run.build.version, run.build.commit));
  }
  if (devices.size() > 1) broken.emplace("Unit: its files are of different devices or cores", "");
  if (on.multiple() > 1)
    broken.emplace("Unit: the run used only a part of what is offered",
                   fmt::format("the offer holds {:g} times as much", on.multiple()));
  for (const auto& e : all.entries) {
    if (e.platform != platform || on.kind != origin::imported) continue;
    if (e.field_bytes > 0 && static_cast<double>(e.field_bytes) < 4 * on.cache_bytes)
      broken.emplace(small_arrays, "");
    if (e.rate == 0) broken.emplace(failed_case, "");
  }
  if (!on.ran_suite)
    broken.emplace(on.kind == origin::imported ? "Suite: there is only another benchmark's log"
                                               : part_of_suite,
                   "run it with --suite procurement");
  return broken;
}

}  // namespace rafter
