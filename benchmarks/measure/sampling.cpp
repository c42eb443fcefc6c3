#include "rafter/benchmarks/measure/sampling.hpp"

#include <cmath>

#include "rafter/benchmarks/host/interrupt.hpp"

namespace rafter {

timing time_batch(const backend& device, runnable& kernel, int64_t launches,
                  const std::vector<meter>& meters) {
  kernel.prepare();
  device.fence();
  device.line_up();
  counters metered;
  for (const auto& m : meters) metered[m.metric] = m.read();
  const stopwatch clock;
  int64_t calls = 0;
  for (int64_t i = 0; i < launches && (i == 0 || interruption() == 0 || kernel.waits_for_ranks());
       ++i)
    calls += kernel.run();
  device.fence();
  const double seconds = clock.seconds() / calls;
  for (const auto& m : meters) metered[m.metric] = (m.read() - metered[m.metric]) / calls;
  if (device.slowest(kernel.spoiled(false) ? 1 : 0) > 0)
    return time_batch(device, kernel, launches, meters);
  return {device.slowest(seconds), seconds, calls, metered};
}

int64_t choose_batch(const backend& device, runnable& kernel, double batch_seconds) {
  for (int64_t launches = 1;; launches *= 8) {
    const timing taken = time_batch(device, kernel, launches);
    if (device.slowest(interruption()) > 0) return launches;
    // Ranks must agree on this to the last bit, even if their launches make unequal calls.
    const double elapsed = device.slowest(taken.own_seconds * taken.calls);
    if (elapsed >= batch_seconds / 8)
      return static_cast<int64_t>(std::ceil(batch_seconds / elapsed * launches));
  }
}

}  // namespace rafter
