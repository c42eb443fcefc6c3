#include "rafter/benchmarks/measure/measure.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "rafter/benchmarks/host/interrupt.hpp"
#include "rafter/benchmarks/measure/case_record.hpp"
#include "rafter/benchmarks/measure/devices.hpp"
#include "rafter/benchmarks/measure/rounds.hpp"
#include "rafter/benchmarks/ranks/synchronised.hpp"
#include "rafter/benchmarks/select/plan.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/model/tuning.hpp"

namespace rafter {
namespace {

void apply_peak(const measure_options& options, std::vector<platform>& platforms) {
  if (options.peak_bytes_per_second) {
    platforms.front().facts.peak_bytes_per_second = options.peak_bytes_per_second;
  } else if (const auto& sheet = options.sheet) {
    const auto same_kind = std::ranges::find_if(platforms, [&](const platform& p) {
      return p.facts.gpu ? !sheet->find("cores") : !sheet->gpu();
    });
    if (same_kind == platforms.end()) {
      throw input_error("'" + sheet->name + "' is a different kind of device from " +
                        platforms.front().facts.name + "; to predict its times, add --predict");
    }
    same_kind->facts.peak_bytes_per_second = sheet->need("peak_GBps") * 1e9;
  }
}

/// A rank with other cases would wait for ever at a barrier that the others never reach.
void require_same_work(const std::vector<benchmark_case>& cases, const measure_options& options,
                       const ranks& world) {
  auto text = fmt::format("{} {} {} {} {}", options.sampling.duration_seconds,
                          options.sampling.repetitions, options.sampling.batch_seconds,
                          options.sampling.launches.value_or(0), fmt::join(options.backends, " "));
  for (const auto& c : cases) text += c.name;
  world.require_same(text);
}

}  // namespace

run_result measure(const catalogue& from, const std::vector<benchmark_case>& cases,
                   const measure_options& options, const ranks& world) {
  run_result run = begin_run(from);
  run.duration_seconds = options.sampling.duration_seconds;
  require_same_work(cases, options, world);
  const devices all(from, options.start, options.backends, world);
  run.platforms = all.platforms;
  std::vector<problem> tasks;
  std::vector<bool> winners;
  std::vector<int64_t> budgets;
  budgets.reserve(all.backends.size());
  for (const auto& device : all.backends) budgets.push_back(memory_budget(device->facts()));
  // First against its own memory, so that a rank with too little is the one named.
  world.together([&] {
    for (const auto& c : cases) {
      // Counting the lines of large sparse patterns takes long.
      if (interruption() != 0) return;
      plan(c, run.platforms[all.index_of(c.source->backend)].facts);
    }
  });
  world.together([&] {
    for (const auto& c : cases) {
      if (interruption() != 0) return;
      const size_t p = all.index_of(c.source->backend);
      const machine at_site = all.backends[p]->facts_at(c.outline.where);
      budgets[p] = std::min(budgets[p], at_site.memory_bytes);
      auto& task = tasks.emplace_back(plan(c, all.backends[p]->facts(), at_site));
      winners.push_back(options.retune && options.retune(c, run.platforms[p], task));
    }
    if (!options.tuned_from.empty() && std::ranges::count(winners, true) == 0)
      throw input_error("'" + options.tuned_from +
                        "' has no tuned parameters for any selected case on this back end");
    apply_peak(options, run.platforms);
  });

  const bool by_rules = std::ranges::any_of(cases, &benchmark_case::by_rules);
  for (size_t p = 0; p < all.backends.size() && !interrupted(world); ++p) {
    platform& on = run.platforms[p];
    options.progress(run.cases.size(), "measuring the roofs of " + on.facts.name);
    const backend& device = *all.backends[p];
    roof_sampler roofs(device, default_footprint(device.facts(), by_rules),
                       [&] { return interrupted(world); });
    if (interrupted(world)) break;
    platform this_rank = on;
    this_rank.measured = roofs.figures();
    on = gather_platform(world, this_rank);
    std::vector<planned_case> own;
    for (size_t i = 0; i < cases.size(); ++i) {
      if (cases[i].source->backend == on.backend) own.push_back({&cases[i], tasks[i], i});
    }
    // All ranks do the same work, so each is held against an equal share of the peak.
    platform share = this_rank;
    share.facts.peak_bytes_per_second = on.facts.peak_bytes_per_second;
    if (auto& peak = share.facts.peak_bytes_per_second) *peak /= world.size();
    const auto budget = static_cast<int64_t>(-world.largest(-static_cast<double>(budgets[p])));
    power_meter power(world, device);
    auto results =
        time_in_rounds(world, device, share, roofs, power, options.sampling,
                       group_for_turns(own, budget), [&](size_t done, const std::string& next) {
                         options.progress(run.cases.size() + done, next);
                       });
    device.move_to({});
    if (!interrupted(world)) roofs.sample_all();
    // Threads that outnumber the cores keep each other waiting.
    if (roofs.was_busy() && std::ranges::count(on.labels, "oversubscribed") == 0)
      this_rank.labels.emplace_back("busy");
    power.describe(this_rank);
    this_rank.measured = roofs.figures();
    on = gather_platform(world, this_rank);
    for (auto& [place, result] : results) {
      result.platform = p;
      // The counters that gave earlier cases their figures have since proved wrong.
      for (auto& sample : result.repetitions) {
        for (const auto* name : {metric::joules, metric::watts, metric::bytes_per_joule}) {
          if (!on.energy_missing.empty()) sample.values.erase(name);
        }
      }
      if (!result.error)
        result.labels.insert(result.labels.end(), on.labels.begin(), on.labels.end());
      settle_efficiency(result, on.measured.flops_per_second(tasks[place].element_bytes));
      if (winners[place]) result.tuned_from = options.tuned_from;
      run.cases.push_back(std::move(result));
    }
  }
  run.partial = interrupted(world);
  return run;
}

}  // namespace rafter
