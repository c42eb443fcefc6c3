#include "rafter/benchmarks/measure/power.hpp"

#include <cmath>

#include "rafter/benchmarks/host/interrupt.hpp"
#include "rafter/benchmarks/support/stopwatch.hpp"

namespace rafter {
namespace {

energy_source source_for(const backend& device) {
  if (!device.facts().gpu) return node_energy(sysfs_root());
  const auto bus = device.threads().bus;
  auto source = driver_energy(sysfs_root(), bus);
  if (!source.domains.empty()) return source;
  auto nvidias = nvml_energy(bus);
  if (nvidias.domains.empty()) nvidias.missing = source.missing + ", and " + nvidias.missing;
  return nvidias;
}

}  // namespace

power_meter::power_meter(const ranks& world, const backend& device)
    : world_(world), device_(device), meter_(source_for(device)) {
  const auto buses = world.gather(device.threads().bus);
  for (int r = 0; r < world.rank(); ++r)
    counts_ = counts_ && !(world.shares_node(r) && buses[r] == buses[world.rank()]);
}

std::optional<double> power_meter::watts(runnable& kernel, double launch_seconds) {
  failed_elsewhere_ = world_.largest(meter_.window_seconds() == 0 ? 1 : 0) > 0;
  if (failed_elsewhere_) return {};
  const double launches = std::ceil(world_.largest(meter_.window_seconds() / launch_seconds));
  kernel.prepare();
  device_.fence();
  device_.line_up();
  meter_.begin();
  const stopwatch clock;
  for (int64_t i = 0;
       i < static_cast<int64_t>(launches) && (interruption() == 0 || kernel.waits_for_ranks()); ++i)
    kernel.run();
  device_.fence();
  device_.line_up();
  // A window that was cut short says nothing of the counter.
  if (interruption() != 0) return {};
  const auto joules = meter_.end();
  return joules ? std::optional(counts_ ? *joules / clock.seconds() : 0) : std::nullopt;
}

void power_meter::describe(platform& own) const {
  own.energy_missing = meter_.missing();
  if (own.energy_missing.empty() && failed_elsewhere_)
    own.energy_missing = "another rank has no counter that works";
  if (own.energy_missing.empty()) own.energy_domains = meter_.domains();
}

}  // namespace rafter
