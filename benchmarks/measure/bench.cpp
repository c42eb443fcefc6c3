#include "rafter/benchmarks/measure/bench.hpp"

#include "rafter/benchmarks/measure/case_record.hpp"
#include "rafter/benchmarks/measure/lockstep.hpp"
#include "rafter/benchmarks/measure/sampling.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

/// A case as fast as the roof's own probe scatters by a few percent around it.
constexpr double above_roof = 1.05;
constexpr double noisy_spread = 0.1;

}  // namespace

void bench::time(instance& data, const problem& task, case_result& result) const {
  work w = count_work(task, device.facts());
  for (double* amount : {&w.items, &w.useful_bytes, &w.touched_bytes, &w.moved_bytes, &w.flops})
    *amount *= world.size();
  const int64_t launches = choose_batch(device, data);
  std::vector<std::vector<double>> rank_seconds;
  result.repetitions = repeat(result.name, repetitions, [&] {
    if (interrupted(world)) return sample{1, {}, {}};
    const double roof_now = roof.sample_bytes_per_second() * world.size();
    // The probe has evicted the case's data.
    data.run();
    const timing taken = time_batch(device, data, launches);
    result.batch = taken.calls;
    if (world.size() > 1) rank_seconds.push_back(world.gather(taken.own_seconds));
    return with_counters(taken.seconds, roof_now, task, w, on);
  });
  for (size_t i = 0; i < rank_seconds.size(); ++i)
    result.repetitions[i].rank_seconds = rank_seconds[i];
}

std::optional<case_result> bench::measure(const benchmark_case& c, const problem& task) const {
  case_result result = describe_case(c, task, device.facts());
  result.footprint_bytes *= world.size();
  std::unique_ptr<instance> data;
  try {
    data = c.source->make(task, device.facts());
    result.error = data->verify();
  } catch (const std::exception& failure) {
    result.error = failure.what();
  }
  result.error = world.first_error(result.error);
  try {
    if (!result.error && !interrupted(world)) time(*data, task, result);
  } catch (const std::exception& failure) {
    // The other ranks are already waiting at the next barrier.
    if (world.size() > 1) throw;
    result.error = failure.what();
  }
  if (interrupted(world)) return std::nullopt;
  if (result.error) return result;

  if (in_cache(task, device.facts())) result.labels.emplace_back("in_cache");
  if (result.median().values.at("roofline_efficiency") > above_roof)
    result.labels.emplace_back("above_roof");
  if (spread(result.times()) > noisy_spread) result.labels.emplace_back("noisy");
  result.labels.insert(result.labels.end(), on.labels.begin(), on.labels.end());
  return result;
}

}  // namespace rafter
