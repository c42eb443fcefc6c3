#include "rafter/benchmarks/tune/tuner.hpp"

#include <algorithm>

#include "rafter/benchmarks/host/interrupt.hpp"
#include "rafter/benchmarks/measure/sampling.hpp"
#include "rafter/benchmarks/select/plan.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "rafter/benchmarks/tune/search.hpp"
#include "rafter/model/tuning_space.hpp"
#include "rafter/model/work.hpp"

namespace rafter {
namespace {

std::string checksum(const std::vector<tuning_values>& all) {
  uint64_t sum = 0;
  for (const auto& values : all) {
    for (const auto& entry : values) sum = sum * 1'000'003 + entry.second;
  }
  return std::to_string(sum);
}

}  // namespace

void tune_cases(const devices& on, const std::vector<benchmark_case>& cases,
                const tune_options& options, const std::vector<tuned_case>& earlier,
                std::vector<tuned_case>& searched) {
  const running_clock clock;
  std::vector<problem> tasks;
  std::vector<std::vector<tuning_values>> spaces;
  for (const auto& c : cases) {
    const machine& m = on.platforms[on.index_of(c.source->backend)].facts;
    tasks.push_back(plan(c, m));
    spaces.push_back(with_context("the space of " + c.name, [&] {
      return candidates(search_space(tuning_space(tasks.back(), m, c.settings, options.narrower)));
    }));
  }

  for (size_t i = 0; i < cases.size() && interruption() == 0; ++i) {
    const size_t p = on.index_of(cases[i].source->backend);
    const backend& device = *on.backends[p];
    const platform& here = on.platforms[p];
    tuned_case fresh{cases[i].name, here.backend, here.facts.name, here.facts.units};
    fresh.shape = tasks[i].shape;
    fresh.defaults = tasks[i].tuning;
    fresh.space = checksum(spaces[i]);
    const auto saved = std::find_if(earlier.begin(), earlier.end(),
                                    [&](const auto& r) { return r.same_search_as(fresh); });
    tuned_case& record = searched.emplace_back(saved == earlier.end() ? fresh : *saved);

    const double deadline = clock.seconds() + (options.budget_seconds - clock.seconds()) /
                                                  static_cast<double>(cases.size() - i);
    const auto data = cases[i].source->make(tasks[i], device.facts());
    int64_t launches = 0;
    const auto time = [&](const tuning_values& values) {
      if (launches == 0) {
        data->retune(record.defaults);
        launches = choose_batch(device, *data);
      }
      data->retune(values);
      // Streaming stores leave the caches otherwise than ordinary ones do.
      if (in_cache(tasks[i], device.facts())) data->run();
      for (;;) {
        const int pauses = resumptions();
        const double seconds = time_batch(device, *data, launches).seconds;
        if (resumptions() == pauses) return seconds;
      }
    };
    const auto verify = [&](const tuning_values& values) {
      data->retune(values);
      return data->verify();
    };
    search(record, spaces[i], options.kind, options.seed,
           {time, verify, [&] { return deadline - clock.seconds(); },
            [&] {
              options.progress(clock.seconds(), record);
              return interruption() == 0;
            }});
  }
}

}  // namespace rafter
