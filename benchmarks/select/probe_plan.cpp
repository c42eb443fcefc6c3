#include "rafter/benchmarks/select/probe_plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/sparse_pattern.hpp"

namespace rafter {
namespace {

/// Its shape is the indices of a step, by the steps.
void plan_sparse(problem& task, const benchmark_case& c, const machine& m, int64_t footprint,
                 int64_t budget) {
  if (!task.pattern) {
    const int64_t arrays = task.kernel.name == "gs" ? 2 : 1;
    // Lines that the stride skips do not fill the caches.
    const int64_t touched = 8 * std::min<int64_t>(8 * c.stride, m.line_bytes) * arrays;
    const int64_t count =
        !task.shape.empty() ? task.shape.back()
        : c.size            ? *c.size / (64 * c.stride)
                 : std::min(ceil_div(footprint, touched), budget / 2 / (64 * c.stride * arrays));
    task.pattern = std::make_shared<sparse_pattern>(
        strided_pattern(task.kernel.name, c.stride, std::max<int64_t>(1, count)));
  }
  task.shape = {task.pattern->length(), task.pattern->count};
  const int64_t needed = sparse_allocation(*task.pattern, m);
  // Counting takes long for some that will be refused anyway.
  task.stated =
      needed > budget ? stated_work{.allocated_bytes = needed} : sparse_work(*task.pattern, m);
}

/// Its shape is the nodes, by the bytes of each.
void plan_chase(problem& task, const machine& m, int64_t bytes) {
  // A GPU's caches hold lines of several sectors.
  const int64_t line = m.gpu ? 128 : m.line_bytes;
  if (task.shape.empty()) task.shape = {bytes / line, line};
  if (task.shape.front() < 2)
    throw input_error(
        fmt::format("latency/chase needs a size of at least {}", format_size(2 * line)));
  task.stated = {.footprint_bytes = task.points(), .allocated_bytes = task.points() + 4 * MiB};
}

void plan_transfer(problem& task, int64_t bytes) {
  if (task.shape.empty()) task.shape = {bytes / 8};
  if (task.points() == 0) throw input_error("transfer needs a size of at least 8B");
  const int64_t all = checked_product({task.points(), task.kernel.name == "both" ? 16 : 8});
  task.stated = {.items = static_cast<double>(all) / 8,
                 .useful_bytes = static_cast<double>(all),
                 .footprint_bytes = all,
                 .allocated_bytes = all};
}

}  // namespace

problem plan_probe(const benchmark_case& c, const machine& m, int64_t footprint, int64_t budget) {
  problem task = c.outline;
  if (c.source->kind == family_kind::sparse) {
    plan_sparse(task, c, m, footprint, budget);
  } else if (c.source->kind == family_kind::transfer) {
    plan_transfer(task, c.size.value_or(std::min(256 * MiB, footprint / 2)));
  } else if (task.kernel.name == "chase") {
    plan_chase(task, m, c.size.value_or(footprint));
  } else {
    task.shape = {1};
    task.stated.emplace();
  }
  return task;
}

}  // namespace rafter
