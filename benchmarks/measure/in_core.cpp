#include "rafter/benchmarks/measure/in_core.hpp"

#include <stdexcept>

#include "rafter/benchmarks/measure/devices.hpp"
#include "rafter/benchmarks/measure/sampling.hpp"
#include "rafter/model/tuning.hpp"
#include "rafter/model/work.hpp"

namespace rafter {
namespace {

/// A row's ends are computed along with its other points, but kept rows and planes are not.
double computed_points(const problem& p) {
  const auto [nx, ny, nz] = p.grid();
  const reach kept = p.kept_margin();
  return 1.0 * nx * std::max<int64_t>(0, ny - kept.span(1)) *
         std::max<int64_t>(0, nz - kept.span(2));
}

/// The task on a grid that is given in memory order, with the unrolling that it has.
problem on_grid(problem p, const std::array<int64_t, 3>& grid, const variant& source,
                const machine& m) {
  p.shape =
      p.kernel.rank == 3 ? std::vector{grid[0], grid[1], grid[2]} : std::vector{grid[0], grid[2]};
  if (!p.left) std::ranges::reverse(p.shape);
  p.run = source.run_length(p);
  std::erase_if(p.tuning, [](const auto& value) { return !value.first.starts_with("unroll"); });
  p.tuning = tune(p, m, p.tuning);
  return p;
}

}  // namespace

std::optional<in_core_plan> plan_in_core(const variant& source, const problem& task,
                                         const machine& m) {
  const bool columns = task.traversal == &traversals::columns && task.kernel.rank == 3;
  if (m.gpu || source.holds_views || (task.traversal != &traversals::blocked && !columns) ||
      in_cache(task, m) || computed_points(task) == 0)
    return {};
  // Columns keep their height, and the threads share the slowest of the other dimensions.
  const int shared = columns && task.left ? 1 : 2;
  const int narrowed = columns && !task.left ? 1 : 0;
  auto grid = task.grid();
  if (!columns) grid[1] = std::min<int64_t>(grid[1], task.kernel.fields() > 16 ? 8 : 32);
  const double point_bytes = 1.0 * task.allocated_bytes() / static_cast<double>(task.points());
  double halo_bytes = 0;
  for (const reach& r : task.reaches)
    halo_bytes += (task.in_rows ? r : task.widest_reach()).span(shared) * task.element_bytes;
  // Staged rows are a second copy.
  const double room = (stages_rows(task) && !columns ? 0.5 : 0.75) *
                      static_cast<double>(m.private_cache().bytes) / m.units;
  const auto planes = [&] {
    return static_cast<int64_t>((room / (grid[0] * grid[3 - shared]) - halo_bytes) / point_bytes);
  };
  // A shorter row ends at the same place in a line, and so takes the same loop.
  while (planes() < (task.kernel.rank == 3 ? 4 : 16) && grid[narrowed] >= 64)
    grid[narrowed] -= grid[narrowed] / 32 * 16;
  if (planes() < 3) return {};

  const auto with_planes = [&](int64_t each) {
    grid[shared] = task.kept_margin().span(shared) + each * m.units;
    return on_grid(task, grid, source, m);
  };
  const int64_t most = planes();
  in_core_plan plan{with_planes(1), with_planes(most), 0};
  const double more = computed_points(plan.thick) - computed_points(plan.thin);
  if (more <= 0) return {};
  plan.scale = computed_points(task) / more;
  return plan;
}

in_core_probe::in_core_probe(const backend& device, const variant& source, const in_core_plan& plan)
    : device_(device),
      thin_(make_at_site(device, source, plan.thin)),
      thick_(make_at_site(device, source, plan.thick)),
      scale_(plan.scale) {
  for (auto* data : {thin_.get(), thick_.get()}) {
    if (const auto wrong = data->verify()) throw std::runtime_error(*wrong);
  }
}

double in_core_probe::seconds() {
  if (launches_ == 0) launches_ = choose_batch(device_, *thick_, 0.001);
  const auto warm_seconds = [&](instance& data) {
    data.run();
    return time_batch(device_, data, launches_).seconds;
  };
  const double thin = warm_seconds(*thin_);
  return scale_ * std::max(0.0, warm_seconds(*thick_) - thin);
}

}  // namespace rafter
