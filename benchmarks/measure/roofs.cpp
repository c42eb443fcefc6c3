#include "rafter/benchmarks/measure/roofs.hpp"

#include <algorithm>

#include "rafter/benchmarks/host/system.hpp"
#include "rafter/benchmarks/select/plan.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/model/statistics.hpp"
#include "rafter/model/tuning.hpp"
#include "rafter/model/work.hpp"

namespace rafter {
namespace {

constexpr int first_samples = 10;

/// Each challenger takes turns with the best so far, so that drift cannot pick the winner.
roof_probe fastest_probe(const backend& device, int64_t footprint, bool cached,
                         const std::function<bool()>& stopped) {
  const auto patterns = device.bandwidth_probes();
  roof_probe best(device, patterns.front(), footprint, cached);
  for (size_t i = 1; i < patterns.size() && !stopped(); ++i) {
    roof_probe challenger(device, patterns[i], footprint, cached);
    std::vector<double> ratios(cached ? 3 : 5);
    for (auto& ratio : ratios) {
      ratio = challenger.sample();
      ratio /= best.sample();
    }
    // All ranks must keep the same probe.
    if (device.slowest(median(ratios)) > 1) best = std::move(challenger);
  }
  return best;
}

}  // namespace

roof_probe::roof_probe(const backend& device, const variant& pattern, int64_t footprint,
                       bool cached)
    : device_(&device), name_(pattern.outline.kernel.name), cached_(cached) {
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

  auto data = pattern.make(task, m);
  if (const auto wrong = data->verify())
    throw wrong_result("the " + name_ +
                       " kernel that measures the roof gave a wrong result: " + *wrong);
  kernel_ = std::move(data);
  work_ = count_work(task, m).useful_bytes;
  launches_ = choose_batch(device, *kernel_);
}

roof_probe::roof_probe(const backend& device, int element_bytes) : device_(&device) {
  auto probe = device.compute_probe(element_bytes);
  kernel_ = std::move(probe.kernel);
  work_ = probe.flops;
  // Shorter than a time slice, so that on a shared core some samples still have it to themselves.
  launches_ = choose_batch(device, *kernel_, 0.002);
}

double roof_probe::sample() {
  // Other data has passed through the cache since the last sample.
  if (cached_) kernel_->run();
  const timing taken = time_batch(*device_, *kernel_, launches_);
  const double rate = samples_.emplace_back(work_ / taken.seconds);
  if (rate > best_) {
    best_ = rate;
    own_best_ = work_ / taken.own_seconds;
  }
  return rate;
}

roof_sampler::roof_sampler(const backend& device, int64_t footprint,
                           const std::function<bool()>& stopped)
    : device_(device), waited_before_(seconds_kept_waiting()), f32_(device, 4), f64_(device, 8) {
  for (const int64_t bytes : cache_footprints(device.facts())) {
    if (stopped()) return;
    levels_.push_back(fastest_probe(device, bytes, true, stopped));
    sample_all();
  }
  if (stopped()) return;
  levels_.push_back(fastest_probe(device, footprint, false, stopped));
  for (int i = 0; i < first_samples && !stopped(); ++i) sample_all();
}

void roof_sampler::sample_all() {
  device_.move_to({});
  for (auto* arithmetic : {&f32_, &f64_}) {
    for (int i = 0; i < 4; ++i) arithmetic->sample();
  }
  for (auto& level : levels_) level.sample();
  since_sample_ = {};
}

void roof_sampler::refresh() {
  if (device_.slowest(since_sample_.seconds()) > 1) sample_all();
}

roofs roof_sampler::figures() const {
  roofs all{{}, f32_.best(), f64_.best()};
  const auto& caches = device_.facts().caches;
  for (size_t i = 0; i < levels_.size(); ++i)
    all.bandwidth.push_back(
        {i < caches.size() ? caches[i].name() : "memory", levels_[i].name(), levels_[i].best()});
  return all;
}

bool roof_sampler::was_busy() const {
  const machine& m = device_.facts();
  // The share of the time for which the system gave our threads' cores to others.
  const double waiting =
      (seconds_kept_waiting() - waited_before_) / since_start_.seconds() / m.units;
  // A virtual machine's neighbours show only in the samples.
  const auto& memory = levels_.back().samples();
  const auto& flops = f64_.samples();
  const bool busy = (!m.gpu && waiting > 0.1) ||
                    quantile(memory, 0.9) > 1.5 * quantile(memory, 0.1) ||
                    quantile(flops, 1) > 1.5 * median(flops);
  return device_.slowest(busy ? 1 : 0) > 0;
}

}  // namespace rafter
