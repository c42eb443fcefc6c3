#include "rafter/benchmarks/measure/roofs.hpp"

#include <algorithm>

#include "rafter/benchmarks/measure/plan.hpp"
#include "rafter/benchmarks/measure/sampling.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/model/statistics.hpp"
#include "rafter/model/tuning.hpp"
#include "rafter/model/work.hpp"

namespace rafter {
namespace {

constexpr int rounds = 5;

template <class Sample>
double median_of(int count, const Sample& sample) {
  std::vector<double> values(count);
  std::generate(values.begin(), values.end(), sample);
  return median(values);
}

/// Each challenger takes turns with the best so far, so that drift cannot pick the winner.
bandwidth_probe fastest_probe(const backend& device, int64_t footprint, bool cached) {
  const auto patterns = device.bandwidth_probes();
  bandwidth_probe best(device, patterns.front(), footprint, cached);
  for (size_t i = 1; i < patterns.size(); ++i) {
    bandwidth_probe challenger(device, patterns[i], footprint, cached);
    const auto ratio = [&] {
      return challenger.sample_bytes_per_second() / best.sample_bytes_per_second();
    };
    // All ranks must keep the same probe.
    if (device.slowest(median_of(cached ? 3 : rounds, ratio)) > 1) best = std::move(challenger);
  }
  return best;
}

/// For a roof that is not sampled again beside each case. A disturbed sample would flatter every
/// case that it bounds, so the fastest counts.
template <class Sample>
double best_of(const Sample& sample) {
  double best = 0;
  for (int i = 0; i < 2 * rounds; ++i) best = std::max(best, sample());
  return best;
}

double compute_roof(const backend& device, int element_bytes) {
  const auto probe = device.compute_probe(element_bytes);
  const int64_t launches = choose_batch(device, *probe.kernel);
  return best_of(
      [&] { return probe.flops / time_batch(device, *probe.kernel, launches).own_seconds; });
}

}  // namespace

bandwidth_probe::bandwidth_probe(const backend& device, const variant& pattern, int64_t footprint,
                                 bool cached)
    : device_(&device), name_(pattern.outline.kernel.name) {
  const machine& m = device.facts();
  problem task = pattern.outline;
  task.stored_fields = task.kernel.reads();
  // Whole unrolled loops for every thread.
  const int64_t grain = m.gpu ? 4096 : 32 * m.units;
  task.shape = {
      std::max<int64_t>(1, footprint / task.kernel.fields() / task.element_bytes / grain) * grain};
  task.run = task.points();
  task.tuning = tune(task, m);
  if (cached) task.tuning["sweeps"] = std::max<int64_t>(32, task.tuning["sweeps"]);

  data_ = pattern.make(task, m);
  if (const auto wrong = data_->verify())
    throw wrong_result("the " + name_ +
                       " kernel that measures the roof gave a wrong result: " + *wrong);
  bytes_ = count_work(task, m).useful_bytes;
  launches_ = choose_batch(device, *data_);
}

double bandwidth_probe::sample_bytes_per_second() {
  return bytes_ / time_batch(*device_, *data_, launches_).seconds;
}

double bandwidth_probe::sample_own_bytes_per_second() {
  return bytes_ / time_batch(*device_, *data_, launches_).own_seconds;
}

measured_roofs measure_roofs(const backend& device) {
  roofs figures;
  int64_t nearer = 0;
  for (const auto& cache : device.facts().caches) {
    // Well inside this level, and where possible well outside the one before.
    const int64_t footprint =
        std::max(cache.bytes * 3 / 8, std::min(2 * nearer, nearer + cache.bytes / 2));
    auto probe =
        fastest_probe(device, std::min(footprint, default_footprint(device.facts())), true);
    figures.bandwidth.push_back(
        {cache.name(), probe.name(), best_of([&] { return probe.sample_own_bytes_per_second(); })});
    nearer = cache.bytes;
  }
  figures.f32_flops_per_second = compute_roof(device, 4);
  figures.f64_flops_per_second = compute_roof(device, 8);
  auto memory = fastest_probe(device, default_footprint(device.facts()), false);
  figures.bandwidth.push_back({"memory", memory.name(), median_of(rounds, [&] {
                                 return memory.sample_own_bytes_per_second();
                               })});
  return {figures, std::move(memory)};
}

}  // namespace rafter
