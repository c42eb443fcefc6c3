#include "rafter/benchmarks/select/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "rafter/benchmarks/core/family.hpp"
#include "rafter/benchmarks/select/procurement.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/tuning.hpp"

namespace rafter {
namespace {

void plan_points(problem& task, const benchmark_case& c, const size_limits& limits) {
  const family_description& family = *c.source->description;
  if (c.size) {
    if (*c.size < task.element_bytes) {
      throw input_error(fmt::format("size {} holds no element of {} bytes", format_size(*c.size),
                                    task.element_bytes));
    }
    task.shape = family.shape(c, *c.size / task.element_bytes);
  } else if (task.shape.empty()) {
    int64_t point_bytes = 0;
    for (int f = 0; f < task.kernel.fields(); ++f)
      point_bytes += task.kind(f).along == every_dimension ? task.kind(f).bytes : 0;
    int64_t points = ceil_div(limits.footprint, point_bytes);
    if (c.by_rules && family.rule == size_rule::each_array)
      points = std::max(points, ceil_div(least_array_bytes(limits.device), task.element_bytes));
    do {
      task.shape = family.shape(c, points);
      points = points * 7 / 8;
    } while (task.allocated_bytes() > limits.budget && points > 0);
  }
  if (c.source->audit_column) c.source->audit_column(task);
}

}  // namespace

int64_t wanted_footprint(const machine& m, bool by_rules) {
  int64_t bytes = 8 * m.last_level_bytes();
  if (!m.gpu && !by_rules) {
    // The eight allows for inner caches that hold other lines than the last level does. A few cores
    // have little of those, and every layout of a problem is in memory at once.
    int64_t all_levels = 0;
    for (const auto& cache : m.caches) all_levels += cache.bytes;
    bytes = std::min(bytes, 5 * all_levels);
  }
  return std::max(bytes, (m.gpu ? GiB : 256 * MiB) / m.sharers);
}

int64_t default_footprint(const machine& m, bool by_rules) {
  return std::min(wanted_footprint(m, by_rules), m.memory_bytes / 3);
}

std::vector<int64_t> cache_footprints(const machine& m) {
  std::vector<int64_t> all;
  int64_t nearer = 0;
  for (const auto& cache : m.caches) {
    // Well inside this level, and where possible well outside the one before.
    const int64_t inside =
        std::max(cache.bytes * 3 / 8, std::min(2 * nearer, nearer + cache.bytes / 2));
    all.push_back(std::min(inside, m.memory_bytes / 8));
    nearer = cache.bytes;
  }
  return all;
}

int64_t memory_budget(const machine& m) {
  int64_t probes = default_footprint(m, true);
  for (const int64_t bytes : cache_footprints(m)) probes += bytes;
  return m.memory_bytes - m.memory_bytes / 20 - std::min(64 * MiB, m.memory_bytes / 8) - probes;
}

problem plan(const benchmark_case& c, const machine& m) { return plan(c, m, m); }

problem plan(const benchmark_case& c, const machine& whole, const machine& at_site) {
  const int64_t budget = std::min(memory_budget(whole), at_site.memory_bytes);
  const int64_t footprint = default_footprint(whole, c.by_rules);
  problem task = c.outline;
  if (c.source->has_points()) {
    plan_points(task, c, {whole, footprint, budget});
  } else {
    c.source->description->plan(task, c, {whole, std::min(footprint, budget), budget});
  }
  if (task.allocated_bytes() > budget) {
    throw input_error(fmt::format("{} needs {} of memory, but {} is available", c.name,
                                  format_bytes(task.allocated_bytes()), format_bytes(budget)));
  }
  if (task.traversal->overlaps) touched_points(task.shape, task.blocks);

  if (!task.stated) task.run = c.source->run_length(task);
  task.tuning = tune(task, at_site, c.settings);
  for (const auto& setting : c.settings) {
    if (task.tuning.contains(setting.first)) continue;
    std::vector<std::string> names;
    for (const auto& known : task.tuning) names.push_back(known.first);
    throw input_error(fmt::format("{} has no parameter '{}' here; it has {}", c.name, setting.first,
                                  fmt::join(names, ", ")));
  }
  return task;
}

}  // namespace rafter
