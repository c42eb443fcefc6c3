#include "rafter/benchmarks/measure/measure.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "rafter/benchmarks/measure/bench.hpp"
#include "rafter/benchmarks/measure/case_record.hpp"
#include "rafter/benchmarks/measure/lockstep.hpp"
#include "rafter/benchmarks/measure/plan.hpp"
#include "rafter/benchmarks/measure/roofs.hpp"

#include "rafter/benchmarks/support/error.hpp"

#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/tuning.hpp"

namespace rafter {
namespace {

void apply_peak(const measure_options& options, std::vector<platform>& platforms) {
  if (options.peak_bytes_per_second) {
    platforms.front().facts.peak_bytes_per_second = options.peak_bytes_per_second;
  } else if (const auto& sheet = options.sheet) {
    const auto same_kind = std::find_if(platforms.begin(), platforms.end(), [&](const platform& p) {
      return p.facts.gpu ? !sheet->find("cores") : !sheet->gpu();
    });
    if (same_kind == platforms.end()) {
      throw input_error("'" + sheet->name + "' is another kind of device than " +
                        platforms.front().facts.name + "; to predict its times, add --predict");
    }
    same_kind->facts.peak_bytes_per_second = sheet->need("peak_GBps") * 1e9;
  }
}

/// A rank with other cases would wait for ever at a barrier that the others never reach.
void require_same_work(const std::vector<benchmark_case>& cases, const measure_options& options,
                       const ranks& world) {
  auto text = fmt::format("{} {}", options.repetitions, fmt::join(options.backends, " "));
  for (const auto& c : cases) text += c.name;
  world.require_same(text);
}

}  // namespace

run_result measure(const catalogue& from, const std::vector<benchmark_case>& cases,
                   const measure_options& options, const ranks& world) {
  run_result run = begin_run(from);
  require_same_work(cases, options, world);
  const devices all(from, options.start, options.backends, world);
  run.platforms = all.platforms;
  std::vector<problem> tasks;
  std::vector<bool> winners;
  // First against its own memory, so that a rank with too little is the one named.
  world.together([&] {
    for (const auto& c : cases) plan(c, run.platforms[all.index_of(c.source->backend)].facts);
  });
  world.together([&] {
    for (const auto& c : cases) {
      const size_t p = all.index_of(c.source->backend);
      auto& task = tasks.emplace_back(plan(c, all.backends[p]->facts()));
      winners.push_back(options.retune && options.retune(c, run.platforms[p], task));
    }
    if (!options.tuned_from.empty() &&
        std::count(winners.begin(), winners.end(), false) == std::ssize(winners))
      throw input_error("'" + options.tuned_from +
                        "' has no winner for any selected case on this back end");
    apply_peak(options, run.platforms);
  });

  for (size_t p = 0; p < all.backends.size() && !interrupted(world); ++p) {
    platform& on = run.platforms[p];
    options.progress(run.cases.size(), "measuring the roofs of " + on.facts.name);
    auto [figures, memory] = measure_roofs(*all.backends[p]);
    on.measured = figures;
    on = gather_platform(world, on);
    const bench here{world, *all.backends[p], on, memory, options.repetitions};
    for (size_t i = 0; i < cases.size() && !interrupted(world); ++i) {
      if (cases[i].source->backend != on.backend) continue;
      options.progress(run.cases.size(), cases[i].name);
      if (auto result = here.measure(cases[i], tasks[i])) {
        result->platform = p;
        if (winners[i]) result->tuned_from = options.tuned_from;
        run.cases.push_back(std::move(*result));
      }
    }
  }
  run.partial = run.cases.size() < cases.size() || run.platforms.back().measured.bandwidth.empty();
  return run;
}

}  // namespace rafter
