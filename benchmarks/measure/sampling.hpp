#pragma once

#include "rafter/benchmarks/core/backend.hpp"
#include "rafter/benchmarks/core/metrics.hpp"
#include "rafter/benchmarks/support/stopwatch.hpp"

namespace rafter {

struct sampling_plan {
  int repetitions = 9;
  double batch_seconds = 0.01;
  std::optional<int64_t> launches;  ///< In a batch, in place of a time.
  double duration_seconds = 0;      ///< For which rounds go on, in place of a count.
};

struct timing {
  double seconds;  ///< Of one call, on the slowest rank.
  double own_seconds;
  int64_t calls;
  counters metered;  ///< What each meter counted in one call, on this rank.
};

/// The one way in which rafter times anything: wall time for a batch of launches between fences.
/// A signal cuts the batch short.
timing time_batch(const backend& device, runnable& kernel, int64_t launches,
                  const std::vector<meter>& meters = {});

/// Launches in a batch that lasts long enough to hide the clock and the fence. Warms the kernel.
int64_t choose_batch(const backend& device, runnable& kernel, double batch_seconds = 0.01);

}  // namespace rafter
