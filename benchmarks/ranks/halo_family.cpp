// It is not beside its kernels, since its cases depend on the number of ranks.
#include "rafter/benchmarks/ranks/halo_family.hpp"

#include <fmt/format.h>

#include <cmath>

#include "rafter/benchmarks/ranks/ranks.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter::halos {
namespace {

/// One layout shows the scaling, and one field, for which all layouts are the same.
axis_defaults halo_axes(const benchmark_case& c) {
  const int all = ranks::joined().size();
  const bool plain_arrays = sweeps(c.outline) && c.source->layout == "separate";
  const bool scales = plain_arrays && c.source->method == "tuned" && all > 1;
  std::string counts;
  for (int n = 1; scales && n < all; n *= 2) counts += std::to_string(n) + ',';
  return with_sites({{"fields", plain_arrays ? "1,5" : "5"},
                     {"halo", "1"},
                     {"scaling", scales ? "weak,strong" : "weak"},
                     {"on_ranks", scales ? counts + std::to_string(all) : ""},
                     {"shape", ""},
                     {"size", ""}});
}

std::string settle_halo(benchmark_case& c) {
  problem& task = c.outline;
  const int all = ranks::joined().size();
  if (task.ranks > all)
    return fmt::format(
        "--on-ranks {0} needs a launcher that starts as many, such as 'mpirun -n {0}'", task.ranks);
  if (task.ranks == all) std::erase_if(c.axes, [](const axis& a) { return a.name == "on_ranks"; });
  if (task.blocks.halo < 1 || task.blocks.halo > 4) return "the family halo takes --halo 1 to 4";
  if (task.separate && task.stored_fields > max_kernel_fields)
    return fmt::format("separate holds at most {} fields", max_kernel_fields);
  if (!task.shape.empty() && task.shape.size() != 3)
    return "halo needs a shape of 3 extents, not " + format_shape(task.shape);
  return "";
}

/// With one layer of ghost cells its rows need no padding.
std::vector<int64_t> part_of(int64_t points) {
  const int64_t side = std::max<int64_t>(1, std::llround(std::cbrt(points)));
  const int64_t row = side < 64 ? side : (side + 18) / 32 * 32 - 2;
  const int64_t rows = std::max<int64_t>(1, std::llround(std::sqrt(points / row)));
  return {row, rows, std::max<int64_t>(1, ceil_div(points, row * rows))};
}

void plan_halo(problem& task, const benchmark_case& c, const size_limits& limits) {
  const int64_t point_bytes = 8L * task.stored_fields * (sweeps(task) ? 2 : 1);
  if (c.size) {
    task.shape = part_of(*c.size / 8);
  } else if (task.shape.empty()) {
    // An exchange alone has one size everywhere, since its rate depends on the size.
    const bool usual = !sweeps(task) && 2 * MiB * point_bytes < limits.budget / 2;
    task.shape = usual ? std::vector<int64_t>(3, 128) : part_of(limits.footprint / point_bytes);
  }
  const int all = ranks::joined().size(), used = task.ranks > 0 ? task.ranks : all;
  checked_product({task.points(), used, point_bytes});
  auto grid =
      scaled_grid(task.shape, used, scales_strongly(c.axes), static_cast<int>(task.blocks.halo));
  if (grid.ranks[0] == 0)
    throw input_error(fmt::format("a grid of {} cannot be divided among {} ranks",
                                  format_shape(task.shape), used));
  grid.corners = !sweeps(task);
  task.details = std::make_shared<halo_grid>(grid);
  task.run = c.source->run_length(task);

  // Of all ranks together.
  const auto points = static_cast<double>(checked_product(grid.points));
  double faces = 0, with_ghosts = 1;
  for (int d = 0; d < 3; ++d) {
    const double layers = 2.0 * grid.width * grid.ranks[d];
    faces += layers * points / static_cast<double>(grid.points[d]);
    with_ghosts *= static_cast<double>(grid.points[d]) + layers;
  }
  const double ghosts = grid.corners ? with_ghosts - points : faces;
  const machine& m = limits.device;
  const auto [nx, ny, nz] = largest_extents(task, m.gpu);
  const int64_t array_bytes = checked_product({nx, ny, nz, point_bytes});
  // Every rank states an equal share, since the ranks' figures are added up.
  const double field_bytes = 8.0 * task.stored_fields / all;
  const double swept =
      1.0 * array_bytes * used / all * (m.write_allocate && !m.streaming_stores ? 1.5 : 1);
  problem array = task;
  array.shape = {nx, ny, nz};
  task.stated = {
      .items = points * task.stored_fields / all,
      .useful_bytes = 2 * field_bytes * (sweeps(task) ? points : ghosts),
      .moved_bytes = sweeps(task) ? swept + 3 * field_bytes * ghosts : 0,
      .footprint_bytes = std::max<int64_t>(1, array_bytes / all * used),
      .allocated_bytes = array_bytes + static_cast<int64_t>(2 * field_bytes * ghosts * all / used),
      .flops = sweeps(task) ? 13 * points * task.stored_fields / all : 0,
      .storage = array.storage()};
}

}  // namespace

point3 array_extents(const problem& p, const point3& with_ghosts, bool gpu) {
  return {round_up(with_ghosts[0], !sweeps(p) ? 1 : gpu ? 32 : 16), with_ghosts[1], with_ghosts[2]};
}

point3 largest_extents(const problem& p, bool gpu) {
  const auto& grid = p.details_as<halo_grid>();
  point3 extents{};
  for (int d = 0; d < 3; ++d)
    extents[d] = ceil_div(grid.points[d], grid.ranks[d]) + 2L * grid.width;
  return array_extents(p, extents, gpu);
}

const family_description family{.name = "halo",
                                .axes = halo_axes,
                                .settle = settle_halo,
                                .plan = plan_halo,
                                .rule = size_rule::none};

}  // namespace rafter::halos
