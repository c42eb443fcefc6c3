#include "rafter/benchmarks/select/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "rafter/benchmarks/select/probe_plan.hpp"
#include "rafter/benchmarks/select/procurement.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/tuning.hpp"

namespace rafter {
namespace {

std::vector<int64_t> stencil_shape(int rank, int64_t points) {
  int64_t side = std::max<int64_t>(1, std::llround(std::pow(points, 1.0 / rank)));
  // Rows of whole vectors, in either order, are what an application would choose.
  const int64_t multiple = side < 64 ? 1 : 8;
  side = (side + multiple / 2) / multiple * multiple;
  std::vector<int64_t> shape(rank - 1, side);
  shape.push_back(round_up(ceil_div(points, checked_product(shape)), rank == 1 ? 1 : multiple));
  return shape;
}

std::vector<int64_t> grid_shape(const kernel_info& kernel, int64_t points) {
  if (kernel.rank == 0) return {points};
  // An atmosphere has many more columns than levels.
  const int64_t levels = std::min<int64_t>(64, stencil_shape(kernel.rank, points).back());
  auto fixed = kernel.extents;
  if (kernel.column) fixed[kernel.rank - 1] = static_cast<int>(levels);
  for (int d = 0; d < 3 && kernel.rank == 4 && fixed[3] == 0; ++d) {
    if (fixed[d] == 0) fixed[d] = static_cast<int>(classic_element[d]);
  }
  std::vector<int64_t> shape(fixed.begin(), fixed.begin() + kernel.rank);
  for (const int64_t extent : shape) points = ceil_div(points, std::max<int64_t>(1, extent));
  const auto open = static_cast<int>(std::count(shape.begin(), shape.end(), 0));
  if (open == 0) return shape;
  const auto rest = stencil_shape(open, points);
  auto next = rest.begin();
  for (auto& extent : shape) extent = extent == 0 ? *next++ : extent;
  return shape;
}

std::vector<int64_t> blocked_shape(int rank, int64_t points, const overlap& blocks) {
  if (rank == 1) return {points};
  int64_t side = 1;
  while (std::pow(side, rank) < points) side *= 2;
  std::vector<int64_t> shape(rank - 1, round_up(side, blocks.stride()));
  shape.push_back(ceil_div(points, rank == 2 ? side : side * side));
  return shape;
}

problem plan_points(const benchmark_case& c, const machine& m, int64_t budget) {
  problem task = c.outline;
  if (c.size) {
    if (*c.size < task.element_bytes) {
      throw input_error(fmt::format("size {} holds no element of {} bytes", format_size(*c.size),
                                    task.element_bytes));
    }
    task.shape = shape_for(c, *c.size / task.element_bytes);
  } else if (task.shape.empty()) {
    int64_t points = ceil_div(default_footprint(m, c.by_rules),
                              int64_t{task.element_bytes} * task.kernel.fields());
    if (c.by_rules && c.source->kind == family_kind::stream)
      points = std::max(points, ceil_div(least_array_bytes(m), task.element_bytes));
    do {
      task.shape = shape_for(c, points);
      points = points * 7 / 8;
    } while (task.allocated_bytes() > budget && points > 0);
  }
  if (c.source->kind == family_kind::stream) task.shape = {task.points()};
  if (c.source->audit_column) c.source->audit_column(task);
  return task;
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

std::vector<int64_t> shape_for(const benchmark_case& c, int64_t points) {
  const auto [v, i, j] = classic_element;
  switch (c.source->kind) {
    case family_kind::fields:
      return {v, i, j, ceil_div(points, v * i * j)};
    case family_kind::blocked:
      return blocked_shape(c.rank, points, c.outline.blocks);
    case family_kind::stencil:
      return stencil_shape(c.rank, points);
    case family_kind::any_grid:
      return grid_shape(c.outline.kernel, points);
    default:
      return {points};
  }
}

problem plan(const benchmark_case& c, const machine& m) { return plan(c, m, m); }

problem plan(const benchmark_case& c, const machine& whole, const machine& at_site) {
  const int64_t budget = std::min(memory_budget(whole), at_site.memory_bytes);
  problem task =
      has_points(c.source->kind)
          ? plan_points(c, whole, budget)
          : plan_probe(c, whole, std::min(budget, default_footprint(whole, c.by_rules)), budget);
  if (task.allocated_bytes() > budget) {
    throw input_error(fmt::format("{} needs {} of memory, but {} is available", c.name,
                                  format_bytes(task.allocated_bytes()), format_bytes(budget)));
  }
  if (task.traversal == traversal_kind::overlapped) touched_points(task.shape, task.blocks);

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
