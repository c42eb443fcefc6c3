#include "rafter/benchmarks/core/spmv_family.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/traversals/defaults.hpp"

namespace rafter::spmv {
namespace {

/// Of a row of the 27-point matrix.
constexpr int64_t row_bytes = 27 * 12 + 4 + 2 * 8;

format format_of(const benchmark_case& c) {
  const auto name = text_on(c.axes, "matrix_format");
  return name == "csr" ? format::csr : name == "ell" ? format::ell : format::sell;
}

/// Any other loop is a library's.
bool has_every_format(const benchmark_case& c) {
  return c.source->method == "plain" || c.source->method == "tuned";
}

axis_defaults matrix_axes(const benchmark_case& c) {
  axis_defaults own{{"matrix_format", has_every_format(c) ? "all" : "csr"}, {"sigma", ""}};
  if (!c.outline.matrix) own.insert(own.end(), {{"shape", ""}, {"size", ""}});
  return with_sites(own);
}

std::string settle_matrix(benchmark_case& c) {
  const format kind = format_of(c);
  if (kind != format::sell) std::erase_if(c.axes, [](const axis& a) { return a.name == "sigma"; });
  if (kind != format::csr && !has_every_format(c))
    return c.source->method + " multiplies only in csr";
  if (!c.outline.shape.empty() && c.outline.shape.size() != 3)
    return "spmv needs a shape of 3 extents, not " + format_shape(c.outline.shape);
  if (const auto& a = c.outline.matrix; a && kind == format::ell) {
    const double entries = 1.0 * a->rows() * a->longest_row();
    if (entries > 4.0 * a->nonzeros() && 12 * entries > GiB)
      return fmt::format("ELL would pad {} to {} times its nonzeros, or {}", a->name,
                         format_number(entries / a->nonzeros()), format_bytes(12 * entries));
  }
  return "";
}

std::vector<int64_t> cube_of(int64_t rows) {
  const int64_t side = std::max<int64_t>(1, std::llround(std::cbrt(rows)));
  return {side, side, std::max<int64_t>(1, ceil_div(rows, side * side))};
}

void plan_matrix(problem& task, const benchmark_case& c, const size_limits& limits) {
  if (task.matrix) {
    task.shape = {task.matrix->rows(), task.matrix->columns};
  } else {
    // A conversion holds two formats at once.
    const int64_t usual = std::min({limits.footprint, limits.budget / 3, 11 * max_matrix_count});
    if (task.shape.empty()) task.shape = cube_of(c.size.value_or(usual) / row_bytes);
    const std::array grid{task.shape[0], task.shape[1], task.shape[2]};
    const int64_t nonzeros = grid_nonzeros(grid);
    if (12 * nonzeros > limits.budget) {
      task.stated = {.allocated_bytes = 12 * nonzeros};
      return;
    }
    if (nonzeros > max_matrix_count)
      throw input_error(c.name + " has too many nonzeros for 32-bit indices");
    task.matrix = std::make_shared<sparse_matrix>(grid_matrix(grid));
  }
  const sparse_matrix& a = *task.matrix;
  const int64_t height = slice_height(limits.device.gpu), rows = a.rows();
  const int64_t vectors = 8 * (rows + a.columns), csr = 12 * a.nonzeros() + 4 * rows;
  storage how{format_of(c)};
  int64_t bytes = csr;
  std::string name = "CSR";
  if (how.kind == format::ell) {
    bytes = checked_product({12, ell_rows(rows, height), a.longest_row()});
    name = "ELL";
  } else if (how.kind == format::sell) {
    const auto given = text_on(c.axes, "sigma");
    how.sigma = given.empty() ? suitable_sigma(a, height) : std::stoll(given);
    const auto [order, starts] = slice_rows(a, height, how.sigma);
    bytes = 12 * starts.back() + 8 * std::ssize(starts) + 4 * std::ssize(order);
    name = fmt::format("SELL-{}-{}", height, how.sigma);
  }
  const auto nonzeros = static_cast<double>(a.nonzeros());
  task.details = std::make_shared<storage>(how);
  task.stated = {.items = nonzeros,
                 .useful_bytes = static_cast<double>(csr + vectors),
                 .moved_bytes = static_cast<double>(bytes + vectors +
                                                    (limits.device.write_allocate ? 8 * rows : 0)),
                 .footprint_bytes = bytes + vectors,
                 .allocated_bytes = vectors + csr + (how.kind == format::csr ? 0 : bytes),
                 .flops = 2 * nonzeros,
                 .storage = name};
}

std::vector<parameter> row_parameters(const problem& p, const machine& m) {
  if (!m.gpu) return {cpu_prefetch(p, m, 4 * KiB)};
  std::vector list{gpu_team(256, m.max_team)};
  if (p.details && p.details_as<storage>().kind != format::csr) return list;
  // Each takes a few entries of a usual row.
  const auto usual =
      static_cast<std::uint64_t>(p.matrix ? p.matrix->nonzeros() / p.matrix->rows() : 1);
  list.push_back({keys::lanes.name, std::clamp<int64_t>(std::bit_floor(usual / 2), 1, 32), 1, 32,
                  doublings(1, 32)});
  return list;
}

}  // namespace

const family_description family{.name = "spmv",
                                .axes = matrix_axes,
                                .settle = settle_matrix,
                                .plan = plan_matrix,
                                .takes_matrices = true};

// Its cases state their traffic.
const traversal tuned_rows{"the loop over a matrix's rows", row_parameters, nullptr};

}  // namespace rafter::spmv
