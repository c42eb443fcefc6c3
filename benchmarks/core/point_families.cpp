// These are not beside the built-in kernels, since users' programs join them without linking those.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "rafter/benchmarks/core/family.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

axis_defaults point_axes(axis_defaults own) {
  own.insert(own.end(), {{"pad", "0"}, {"shape", ""}, {"size", ""}});
  return with_sites(own);
}

axis_defaults grid_axes(const benchmark_case& c) {
  axis_defaults own;
  if (!c.source->layout.empty()) own.emplace_back("fields", "");
  if (c.outline.stencil()) own.insert(own.end(), {{"row_pad", ""}, {"field_pad", ""}});
  return point_axes(own);
}

std::string rank_objection(std::string_view what, int rank, const std::vector<int64_t>& shape) {
  if (shape.empty() || std::ssize(shape) == rank) return "";
  return fmt::format("{} needs a shape of {} extent{}, not {}", what, rank, rank > 1 ? "s" : "",
                     format_shape(shape));
}

std::string padding_objection(const benchmark_case& c) {
  problem sample = c.outline;
  if (sample.row_pad == 0 && sample.field_pad == 0) return "";
  if (!sample.kinds.empty() || sample.traversal->fuses_steps)
    return "temporal blocking and the loop over a box take no --row-pad or --field-pad";
  if (sample.field_pad > 0 && sample.separate)
    return "--field-pad needs the fields in one allocation, and separate arrays are staggered "
           "already";
  sample.row_pad = sample.field_pad = 0;
  sample.shape.assign(sample.kernel.rank, 7);
  return sample.in_rows && c.source->run_length(sample) == sample.points()
             ? ""
             : "--row-pad and --field-pad apply only to fields that are stored as SoA";
}

std::string settle_grid(benchmark_case& c) {
  if (auto objection = padding_objection(c); !objection.empty()) return objection;
  const auto& shape = c.outline.shape;
  const kernel_info& kernel = c.outline.kernel;
  if (shape.empty()) return "";
  if (const int rank = least_rank(c.outline.kinds); kernel.rank == 0 && rank > 1) {
    return rank_objection(kernel.name, rank, shape);
  } else if (kernel.rank == 0) {
    if (shape.size() > 4) return fmt::format("{} takes a shape of 1 to 4 extents", kernel.name);
  } else if (std::ssize(shape) != kernel.rank) {
    return rank_objection(kernel.name, kernel.rank, shape);
  }
  for (size_t d = 0; d < shape.size(); ++d) {
    if (const int wanted = kernel.extents[d]; wanted != 0 && shape[d] != wanted)
      return fmt::format("{} needs {} as extent {} of its shape, not {}", kernel.name, wanted,
                         d + 1, format_shape(shape));
  }
  if (kernel.colours > 1 && kernel.edge == edge_rule::periodic &&
      std::ranges::any_of(shape, [](int64_t extent) { return extent % 2 == 1 && extent > 1; }))
    return "two colours on a periodic grid need even extents";
  if (kernel.column && shape.back() > 65'536) return "a column has at most 65536 levels";
  if (c.source->method == "cartesian_static" &&
      (shape.size() != 4 ||
       !std::equal(classic_element.begin(), classic_element.end(), shape.begin())))
    return "cartesian_static needs a shape of 63x4x4xH";
  return "";
}

std::vector<int64_t> cube_shape(int rank, int64_t points) {
  if (rank == 1) return {points};
  int64_t side = std::max<int64_t>(1, std::llround(std::pow(points, 1.0 / rank)));
  // Rows of whole vectors, in either order, are what an application would choose.
  const int64_t multiple = side < 64 ? 1 : 8;
  side = (side + multiple / 2) / multiple * multiple;
  std::vector<int64_t> shape(rank - 1, side);
  shape.push_back(round_up(ceil_div(points, checked_product(shape)), multiple));
  return shape;
}

std::vector<int64_t> grid_shape(const benchmark_case& c, int64_t points) {
  const kernel_info& kernel = c.outline.kernel;
  if (kernel.rank == 0) return cube_shape(least_rank(c.outline.kinds), points);
  // An atmosphere has many more columns than levels.
  const int64_t levels = std::min<int64_t>(64, cube_shape(kernel.rank, points).back());
  auto fixed = kernel.extents;
  if (kernel.column) fixed[kernel.rank - 1] = static_cast<int>(levels);
  for (int d = 0; d < 3 && kernel.rank == 4 && fixed[3] == 0; ++d) {
    if (fixed[d] == 0) fixed[d] = static_cast<int>(classic_element[d]);
  }
  std::vector<int64_t> shape(fixed.begin(), fixed.begin() + kernel.rank);
  for (const int64_t extent : shape) points = ceil_div(points, std::max<int64_t>(1, extent));
  const auto open = static_cast<int>(std::count(shape.begin(), shape.end(), 0));
  if (open == 0) return shape;
  const auto rest = cube_shape(open, points);
  auto next = rest.begin();
  for (auto& extent : shape) extent = extent == 0 ? round_up(*next++, kernel.colours) : extent;
  return shape;
}

std::vector<int64_t> stencil_shape(const benchmark_case& c, int64_t points) {
  auto shape = cube_shape(c.outline.kernel.rank, points);
  for (auto& extent : shape) extent = round_up(extent, c.outline.kernel.colours);
  return shape;
}

std::string settle_stream(benchmark_case& c) {
  if (!c.outline.shape.empty()) c.outline.shape = {c.outline.points()};
  return "";
}

double stream_error(const variant& /*v*/, const problem& task, bool gpu) {
  // A few cores read more slowly than they copy.
  return gpu ? 0.06 : task.kernel.sum ? 0.62 : 0.22;
}

axis_defaults fields_axes(const benchmark_case& c) {
  const int fields = std::max(c.source->outline.stored_fields, c.outline.kernel.reads());
  return point_axes({{"fields", std::to_string(fields)}});
}

std::vector<int64_t> fields_shape(const benchmark_case& /*c*/, int64_t points) {
  const auto [v, i, j] = classic_element;
  return {v, i, j, ceil_div(points, v * i * j)};
}

double fields_error(const variant& v, const problem& task, bool gpu) {
  if (!task.contiguous()) return 0;
  if (v.method == "tuned" || v.method == "linear") return gpu ? 0.06 : 0.25;
  return gpu && v.method == "cartesian_static" ? 0.21 : 0;
}

axis_defaults blocked_axes(const benchmark_case& /*c*/) {
  return point_axes({{"grid", "all"}, {"block", ""}, {"halo", "0"}});
}

int blocked_rank(const benchmark_case& c) {
  const auto grid = text_on(c.axes, "grid");
  return grid == "std" ? 1 : grid == "blk2d" ? 2 : 3;
}

std::string settle_blocked(benchmark_case& c) {
  overlap& blocks = c.outline.blocks;
  if (text_on(c.axes, "block").empty()) {
    blocks.block = blocked_rank(c) == 3 ? 32 : 512;
    c.axes.push_back({"block", blocks.block});
  }
  // Alignment is what it studies, so it names even a pad of 0.
  if (c.outline.pad == 0) c.axes.push_back({"pad", c.outline.pad});
  if (blocks.stride() <= 0)
    return fmt::format("a halo of {} is not less than half of a block of {}", blocks.halo,
                       blocks.block);
  return rank_objection(text_on(c.axes, "grid"), blocked_rank(c), c.outline.shape);
}

std::vector<int64_t> blocked_shape(const benchmark_case& c, int64_t points) {
  const int rank = blocked_rank(c);
  if (rank == 1) return {points};
  int64_t side = 1;
  while (std::pow(side, rank) < points) side *= 2;
  std::vector<int64_t> shape(rank - 1, round_up(side, c.outline.blocks.stride()));
  shape.push_back(ceil_div(points, rank == 2 ? side : side * side));
  return shape;
}

double blocked_error(const variant& /*v*/, const problem& task, bool gpu) {
  return !gpu ? 0 : task.shape.size() == 3 && task.blocks.halo > 0 ? 1.03 : 0.11;
}

}  // namespace

const family_description stream_family{.name = "stream",
                                       .axes = grid_axes,
                                       .settle = settle_stream,
                                       .shape = grid_shape,
                                       .rule = size_rule::each_array,
                                       .prediction_error = stream_error};

const family_description fields_family{.name = "fields",
                                       .method_axis = "index",
                                       .default_type = "f32",
                                       .has_order = true,
                                       .axes = fields_axes,
                                       .settle = settle_grid,
                                       .shape = fields_shape,
                                       .prediction_error = fields_error,
                                       .owns_fields = true};

const family_description blocked_family{.name = "blocked",
                                        .default_type = "f32",
                                        .axes = blocked_axes,
                                        .settle = settle_blocked,
                                        .shape = blocked_shape,
                                        .prediction_error = blocked_error};

const family_description stencil_family{.name = "stencil",
                                        .has_order = true,
                                        .axes = grid_axes,
                                        .settle = settle_grid,
                                        .shape = stencil_shape};

const family_description grid_family{.name = "apps",
                                     .has_order = true,
                                     .axes = grid_axes,
                                     .settle = settle_grid,
                                     .shape = grid_shape};

}  // namespace rafter
