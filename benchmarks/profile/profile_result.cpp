#include "rafter/benchmarks/profile/profile_result.hpp"

#include <algorithm>
#include <cmath>

#include "rafter/benchmarks/profile/profile_view.hpp"
#include "rafter/benchmarks/support/sheet.hpp"

namespace rafter {
namespace {

/// Each rank has a GPU like the measured one, or else its threads' share of such a host.
platform platform_of_ranks(const platform& measured, const profiled_run& run) {
  if (run.ranks.size() == 1) return measured;
  std::vector<platform> each;
  for (const auto& rank : run.ranks) {
    platform& p = each.emplace_back(measured);
    p.host = rank.host;
    if (p.facts.gpu) continue;
    const double share = 1.0 * rank.threads / threads_on_first_host(run);
    p.facts.units = rank.threads;
    p.facts.memory_bytes *= share;
    for (auto& cache : p.facts.caches) cache.bytes *= share;
    for (auto& roof : p.measured.bandwidth) roof.bytes_per_second *= share;
    p.measured.f32_flops_per_second *= share;
    p.measured.f64_flops_per_second *= share;
  }
  return combine_ranks(std::move(each));
}

/// Returns false if that profile has none for this label. How the loops run here may differ.
bool borrow_counts(case_result& c, const run_result& from) {
  const auto same = std::ranges::find(from.cases, c.name, &case_result::name);
  if (same == from.cases.end() || !same->has(metric::useful_bytes)) return false;
  for (const auto* name : {metric::read_bytes, metric::written_bytes, metric::useful_bytes,
                           metric::flops, metric::f32_share}) {
    if (const auto value = metric_of(*same, name)) c.repetitions.front().values[name] = *value;
  }
  for (const auto& view : same->views)
    c.views.push_back({view.label, view.read_bytes, view.written_bytes});
  c.footprint_bytes = same->footprint_bytes;
  std::ranges::copy_if(same->labels, std::back_inserter(c.labels), [](const auto& label) {
    return is_one_of(label, "may_overstate|sizes_vary|uncertain_bytes|pages_only");
  });
  return true;
}

/// A call of all the ranks together takes as long as on the slowest.
case_result timed_case(const std::string& label, const profiled_run& run, double run_seconds) {
  double calls = 0;
  double slowest = 0;
  double sum = 0;
  repetition r;
  for (const auto& rank : run.ranks) {
    const auto found = rank.kernels.find(label);
    const auto k = found == rank.kernels.end() ? kernel_totals() : found->second;
    calls = std::max(calls, k.calls);
    slowest = std::max(slowest, r.rank_seconds.emplace_back(std::max(1e-9, k.seconds)));
    sum += r.rank_seconds.back();
  }
  for (auto& seconds : r.rank_seconds) seconds = std::max(1e-15, seconds / calls);
  r.seconds = slowest / calls;
  r.values = {{metric::calls, calls},
              {metric::total_seconds, slowest},
              {metric::share, slowest / run_seconds}};
  if (run.ranks.size() > 1) {
    r.values[metric::imbalance] = slowest / (sum / static_cast<double>(run.ranks.size()));
  } else {
    r.rank_seconds.clear();
  }
  return {.name = label,
          .family = "profile",
          .kernel = label,
          .batch = std::llround(calls),
          .repetitions = {r}};
}

/// The bytes and the flops of the mean call.
void add_counts(case_result& c, const kernel_totals& all) {
  if (all.calls_without_bytes > 0)
    c.labels.emplace_back(all.on_device       ? "on_device"
                          : all.outside_views ? "outside_views"
                                              : "not_sampled");
  const auto per_call = [&](double total) {
    return std::round(total / static_cast<double>(c.batch));
  };
  const double bytes =
      per_call(all.read_bytes) + per_call(all.written_bytes) + per_call(all.page_bytes);
  if (all.calls_without_bytes > 0 || bytes == 0) return;
  auto& values = c.repetitions.front().values;
  values[metric::useful_bytes] = bytes;
  if (all.page_bytes == 0) {
    values[metric::read_bytes] = per_call(all.read_bytes);
    values[metric::written_bytes] = per_call(all.written_bytes);
  }
  c.footprint_bytes = std::llround(all.views.empty() ? bytes : 0);
  for (const auto& [label, view] : all.views) {
    c.views.push_back({label, per_call(view.read_bytes), per_call(view.written_bytes), view.pattern,
                       view.stride});
    c.footprint_bytes +=
        std::llround(per_call(view.stride > 512 ? view.used_bytes : view.passed_bytes));
  }
  if (all.calls_without_flops == 0) values[metric::flops] = per_call(all.work.flops);
  if (metric_of(c, metric::flops) > 0) {
    values[metric::vector_share] = all.work.vector_flops / all.work.flops;
    values[metric::f32_share] = all.work.f32_flops / all.work.flops;
  }
  for (const auto& [holds, label] :
       {std::pair(all.page_bytes > 0, "pages_only"),
        std::pair(all.may_overstate && all.page_bytes == 0, "may_overstate"),
        std::pair(all.varies, "sizes_vary"), std::pair(all.uncertain, "uncertain_bytes"),
        std::pair(all.transfer, "transfer")}) {
    if (holds) c.labels.emplace_back(label);
  }
}

/// A call's least time by its bytes, and by its flops.
std::pair<double, double> roofline_seconds(const case_result& c, const roofs& limits) {
  const double flops = metric_of(c, metric::flops).value_or(0);
  const double f32 = flops * metric_of(c, metric::f32_share).value_or(0);
  const auto seconds = [](double count, double rate) { return rate > 0 ? count / rate : 0; };
  return {seconds(metric_of(c, metric::useful_bytes).value_or(0),
                  limits.bandwidth.back().bytes_per_second),
          seconds(f32, limits.f32_flops_per_second) +
              seconds(flops - f32, limits.f64_flops_per_second)};
}

void add_roof(case_result& c, const platform& on) {
  auto& [seconds, values, rank_seconds] = c.repetitions.front();
  const auto [memory, compute] = roofline_seconds(c, on.measured);
  if (c.has(metric::flops) && on.measured.f64_flops_per_second > 0)
    c.bound = compute > memory ? "compute" : "memory";
  values[metric::roof_bytes_per_second] = on.measured.bandwidth.back().bytes_per_second;
  const double efficiency = values[metric::roofline_efficiency] =
      std::max(memory, compute) / seconds;
  values[metric::saving_seconds] = values.at(metric::total_seconds) * std::max(0.0, 1 - efficiency);
  if (c.footprint_bytes < 2 * on.facts.last_level_bytes() && compute <= memory) {
    c.labels.emplace_back("in_cache");
  } else if (efficiency > 1.05) {
    c.labels.emplace_back("above_roof");
  }
}

case_result profiled_case(case_result c, const kernel_totals& all, const platform& on,
                          const profile_additions& additions) {
  if (all.transfer || !additions.bytes_from || !borrow_counts(c, *additions.bytes_from))
    add_counts(c, all);
  auto& [seconds, values, rank_seconds] = c.repetitions.front();
  if (!c.has(metric::useful_bytes)) return c;
  values[metric::bytes_per_second] = values.at(metric::useful_bytes) / seconds;
  if (all.transfer) return c;
  if (!on.measured.bandwidth.empty() && all.on_device == on.facts.gpu) add_roof(c, on);
  if (additions.machine) {
    const auto [memory, compute] = roofline_seconds(c, additions.machine->limits());
    values[metric::least_seconds] = values.at(metric::calls) * std::max(memory, compute);
  }
  return c;
}

/// Each as on the rank where it took longest, and the longest first.
std::vector<region_total> regions_of(const profiled_run& run) {
  std::map<std::string, region_total> slowest;
  for (const auto& rank : run.ranks) {
    for (const auto& [name, region] : rank.regions) {
      if (region.seconds >= slowest[name].seconds) slowest[name] = region;
    }
  }
  std::vector<region_total> all;
  all.reserve(slowest.size());
  for (const auto& entry : slowest) all.push_back(entry.second);
  std::ranges::stable_sort(all, std::greater(), &region_total::seconds);
  return all;
}

}  // namespace

int threads_on_first_host(const profiled_run& run) {
  int threads = 0;
  for (const auto& rank : run.ranks)
    threads += rank.host == run.ranks.front().host ? rank.threads : 0;
  return threads;
}

bool ran_on_device(const profiled_run& run) {
  return std::ranges::any_of(run.ranks.front().kernels,
                             [](const auto& k) { return k.second.on_device; });
}

run_result profile_result(run_result measured, const profiled_run& run, const std::string& command,
                          const profile_additions& additions) {
  const platform& on = measured.platforms.front() =
      platform_of_ranks(measured.platforms.front(), run);
  profile_facts facts{command,  run.failure, 1e-9,
                      INFINITY, 0,           additions.machine ? additions.machine->name : ""};
  std::map<std::string, kernel_totals> kernels;
  for (const auto& rank : run.ranks) {
    double inside = 0;
    for (const auto& [label, totals] : rank.kernels) {
      kernels[label].add(totals);
      inside += totals.seconds;
    }
    facts.seconds = std::max({facts.seconds, rank.seconds, inside});
    facts.added_seconds = std::max(facts.added_seconds, rank.added_seconds);
    // On the other ranks it includes waiting for the busiest.
    facts.outside_seconds = std::clamp(rank.seconds - inside, 0.0, facts.outside_seconds);
  }
  for (const auto& [label, all] : kernels) {
    auto& c = measured.cases.emplace_back(
        profiled_case(timed_case(label, run, facts.seconds), all, on, additions));
    c.findings = find_causes(c, all, run.ranks.front().threads);
  }
  const auto gain = [](const case_result& c) {
    // One without bytes is taken to be halfway to the roof, so that a large one is not buried.
    const double seconds = c.repetitions.front().values.at(metric::total_seconds);
    return std::pair(metric_of(c, metric::saving_seconds).value_or(seconds / 2), seconds);
  };
  std::ranges::stable_sort(measured.cases, std::greater(), gain);
  facts.missing = ran_on_device(run)
                      ? "Access patterns are absent, because a GPU's instructions cannot be read."
                      : run.ranks.front().missing;
  facts.regions = regions_of(run);
  measured.profile = facts;
  measured.partial = !run.failure.empty();
  return measured;
}

}  // namespace rafter
