#pragma once

#include "rafter/benchmarks/core/backend.hpp"
#include "rafter/benchmarks/core/result.hpp"
#include "rafter/benchmarks/host/energy.hpp"
#include "rafter/benchmarks/ranks/ranks.hpp"

namespace rafter {

/// Measures a kernel's power in a window of its own, since a sample is too short for any counter.
/// Every rank must make the same calls.
class power_meter {
 public:
  power_meter(const ranks& world, const backend& device);

  /// This rank's watts, while it repeats launches of so many seconds. Where ranks share a counter,
  /// the first has them all.
  std::optional<double> watts(runnable& kernel, double launch_seconds);
  /// Says what was counted, or else why nothing was.
  void describe(platform& own) const;

 private:
  const ranks& world_;
  const backend& device_;
  energy_meter meter_;
  bool counts_ = true;
  bool failed_elsewhere_ = false;
};

}  // namespace rafter
