#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/traffic.hpp"
#include "rafter/model/traversals/defaults.hpp"
#include "rafter/model/tuning.hpp"

namespace rafter {
namespace {

bool may_pair_planes(const problem& p) {
  return p.in_rows && may_unroll_z(p.kernel) && p.contiguous() &&
         p.grid()[0] * p.element_bytes % 64 == 0;
}

/// The points of a tile's plane, if all its live planes are to fill half of a thread's cache.
int64_t fitting_points(const problem& p, const machine& m, const cache_level& cache,
                       int64_t planes) {
  return per_thread(cache, m) / 2 / planes / p.element_bytes;
}

int64_t live_planes(const problem& p) {
  if (p.interleaved()) return p.stored_fields * (p.widest_reach().span(2) + 1L) + p.kernel.outputs;
  int64_t planes = p.kernel.outputs;
  for (const auto& r : p.reaches) planes += r.span(2) + 1;
  return planes;
}

/// The rows of a tile that is swept two planes at a time, or 0 if that does not pay. It takes 32
/// wide registers, and whole rows that stay in the private cache.
int64_t paired_rows(const problem& p, const machine& m) {
  if (!may_pair_planes(p) || m.vector_bytes < 64 || p.widest_reach().span(2) == 0) return 0;
  const int64_t rows =
      fitting_points(p, m, m.private_cache(), live_planes(p)) * 5 / 4 / p.grid()[0];
  return rows < std::min<int64_t>(p.grid()[1], 4L * p.kernel.radius) ? 0 : rows;
}

/// Tiles whose live planes fill half of a thread's private cache. Whole rows make a tile's part of
/// a plane one stream, and 64 of them make its halo small; for that it may spill into the last
/// level.
void add_cpu_tiles(const problem& p, const machine& m, std::vector<parameter>& list,
                   int64_t whole_rows = 0) {
  const int64_t planes = live_planes(p);
  const auto grid = p.grid();
  // If no plane is read twice, tiles would only shorten the streams.
  const bool reuses = p.interleaved() ? p.widest_reach().span(2) > 0 : planes > p.kernel.fields();
  const int64_t near = fitting_points(p, m, m.private_cache(), planes);
  const int64_t far =
      std::max(near, std::min(4 * near, fitting_points(p, m, m.caches.back(), planes)));
  const int64_t points =
      reuses ? std::clamp(grid[0] * std::min<int64_t>(grid[1], 64), near, far) : grid[0] * grid[1];
  const int64_t least_rows = std::min<int64_t>(grid[1], 8L * p.kernel.radius);
  const int64_t block_x =
      even_piece(grid[0], std::max<int64_t>(points / least_rows, 2 * KiB / p.element_bytes));
  constexpr int64_t unbounded = int64_t{1} << 40;
  add_cpu_blocks(p,
                 {whole_rows > 0 ? grid[0] : block_x,
                  even_piece(grid[1], whole_rows > 0 ? whole_rows : points / block_x)},
                 {unbounded, unbounded}, 1, list);
}

/// A long sum over neighbours waits for its own additions, and narrow vectors have too few
/// registers for its weights, unless it takes several lines. Several rows pay if they have terms in
/// common, as many operations on each neighbour suggest, or if the first-level cache cannot keep a
/// row.
void add_cpu_unrolling(const problem& p, const machine& m, std::vector<parameter>& list) {
  int neighbours = 0;
  for (const auto& r : p.reaches) neighbours += r.points;
  const int64_t row_bytes = p.grid()[0] * p.element_bytes;
  const bool long_kernel = p.kernel.flops > 32;
  const bool common_terms = long_kernel && 2 * p.kernel.flops > 5 * neighbours;
  const bool long_rows = p.kernel.rank == 2 && 4 * row_bytes > per_thread(m.caches.front(), m);
  if (may_unroll_x(p.kernel))
    list.push_back({keys::unroll_x.name, long_kernel && m.vector_bytes < 64 ? 1 : 0, 0, 1});
  const bool rows_adjoin =
      p.contiguous() || (p.grid()[1] > 1 && p.run >= p.grid()[0] * p.grid()[1]);
  if (may_unroll_y(p.kernel) && rows_adjoin && row_bytes % 64 == 0)
    list.push_back({keys::unroll_y.name, common_terms || long_rows ? 1 : 0, 0, 1});
  if (may_pair_planes(p))
    list.push_back({keys::unroll_z.name, paired_rows(p, m) > 0 ? 1 : 0, 0, 1});
}

std::vector<parameter> blocked_parameters(const problem& p, const machine& m) {
  if (!m.gpu) {
    // In rows a buffer lines up the outputs.
    auto list = streaming_stores(p, m, p.in_rows ? p.kernel.outputs > 0 : writes_whole_lines(p));
    const int64_t rows = paired_rows(p, m);
    // The lines in flight displace a 64th of the second-level cache. Those of two planes go
    // straight to the first, which they share with the neighbours' rows.
    const int64_t bytes =
        rows > 0 ? per_thread(m.caches.front(), m) / (2 * live_planes(p) - 2)
                 : per_thread(m.private_cache(), m) / 64 / std::max(2, p.kernel.reads());
    list.push_back(cpu_prefetch(p, m, round_up(bytes, m.line_bytes)));
    add_cpu_tiles(p, m, list, rows);
    if (p.in_rows) add_cpu_unrolling(p, m, list);
    return list;
  }
  const int64_t most = std::min(m.max_team, max_stencil_team);
  std::vector list{gpu_team(256, most)};
  // A march is long beside the halo that it must first load, and short enough for the teams to end
  // together. Below rank 3 that halo is still cached. Many fields would push it out of the caches.
  const bool many = has_many_fields(p.kernel);
  const int64_t march = 2L * p.kernel.radius * (many ? 2 : p.kernel.rank == 3 ? 8 : 4);
  // Several fields put enough loads in flight by themselves, if those go straight to registers.
  const int64_t ahead = p.kernel.reads() == 1 ? 4 : many || fits_registers(p.kernel) ? 0 : 2;
  add_gpu_march(p, m, march, ahead, list);
  if (p.kernel.rank == 3)
    list.push_back({keys::block_y.name, std::min<int64_t>(many ? 1 : 8, most), 1, most,
                    doublings(1, 32), p.grid()[1], 1, "block_y <= team"});
  return list;
}

/// The bytes a point of all that is touched while a sweep advances by `thickness` along
/// `dimension`, between two uses of a neighbour there.
double live_bytes(const problem& p, int dimension, int64_t thickness) {
  int64_t layers = 0;
  for (const auto& r : p.reaches) layers += r.span(dimension) + thickness;
  if (p.interleaved()) layers = p.stored_fields * (p.widest_reach().span(dimension) + thickness);
  if (p.tuned(keys::stream) == 0) layers += p.kernel.outputs * thickness;
  return 1.0 * layers * p.element_bytes;
}

/// A sweep in memory order by all threads together, in tiles of `rows` by `planes`.
double shared_sweep_reads(const problem& p, const machine& m, const reach& r, int64_t rows,
                          int64_t planes) {
  const auto [nx, ny, nz] = p.grid();
  double reads = 1;
  if (!stays_cached(live_bytes(p, 2, planes) * nx * ny, 1, m)) {
    reads *= with_halos(nz, ceil_div(nz, planes), r.span(2));
  }
  if (!stays_cached(live_bytes(p, 1, rows) * nx * planes, 1, m)) {
    reads *= with_halos(ny, ceil_div(ny, rows), r.span(1));
  }
  return reads;
}

/// CPU threads that each sweep their own planes, row by row.
double row_sweep_reads(const problem& p, const machine& m, const reach& r) {
  const auto [nx, ny, nz] = p.grid();
  const bool keeps_planes = stays_cached(live_bytes(p, 2, 1) * nx * ny, m.units, m);
  const bool keeps_rows = stays_cached(live_bytes(p, 1, 1) * nx, m.units, m);
  return with_halos(nz, keeps_planes ? std::min<int64_t>(nz, m.units) : nz, r.span(2)) +
         (keeps_rows ? 0 : r.span(1));
}

/// CPU threads that each march their own tiles through a slab.
double tile_reads(const problem& p, const machine& m, const reach& r) {
  const auto [nx, ny, nz] = p.grid();
  const int64_t block_x = std::min(nx, p.tuned(keys::block_x));
  const int64_t block_y = std::min(ny, p.tuned(keys::block_y));
  const double tile = 1.0 * block_x * block_y;
  const int64_t slabs = stencil_slabs(nz, p.kernel.radius, m.units);

  double reads = stays_cached(live_bytes(p, 2, 1) * tile, m.units, m)
                     ? with_halos(nz, slabs, r.span(2))
                     : with_halos(nz, nz, r.span(2));
  // A tile's side halos were read by its neighbour, one whole march earlier.
  if (!stays_cached(live_bytes(p, 2, ceil_div(nz, slabs)) * tile, m.units, m)) {
    const double line = !p.interleaved() ? 1.0 * m.line_bytes / p.element_bytes : 1;
    const double sides = (r.low[0] < 0 ? line : 0) + (r.high[0] > 0 ? line : 0);
    reads *= with_halos(nx, ceil_div(nx, block_x), sides) *
             with_halos(ny, ceil_div(ny, block_y), r.span(1));
  }
  return reads;
}

double blocked_traffic(const problem& p, const machine& m) {
  return stencil_bytes(p, m, [&](const reach& r) {
    return m.gpu ? shared_sweep_reads(p, m, r, p.tuned(keys::block_y), p.tuned(keys::march))
                 : tile_reads(p, m, stages_rows(p) ? p.widest_reach() : r);
  });
}

/// A CPU fetches four packs of columns ahead, at every level.
std::vector<parameter> column_parameters(const problem& p, const machine& m) {
  return {m.gpu ? gpu_team(256, std::min(m.max_team, max_stencil_team))
                : cpu_prefetch(p, m, p.left ? 8L * m.line_bytes : m.line_bytes)};
}

/// A column's neighbours are those just before it.
double column_traffic(const problem& p, const machine& m) {
  return stencil_bytes(p, m, [](const reach&) { return 1; });
}

double loop_traffic(const problem& p, const machine& m) {
  if (!p.stencil()) return pointwise_bytes(p, m, 0);
  if (p.kernel.column) return column_traffic(p, m);
  // On a GPU, an MDRangePolicy's tiles are taken as two rows by two planes.
  return stencil_bytes(p, m, [&](const reach& r) {
    return m.gpu ? shared_sweep_reads(p, m, r, 2, 2) : row_sweep_reads(p, m, r);
  });
}

std::vector<parameter> box_parameters(const problem& p, const machine& m) {
  const bool marches = p.stencil() && !p.kernel.column;
  if (m.gpu) return {{keys::march.name, marches ? 4 : 1, 1, MiB, doublings(1, 64)}};
  // To fill a vector from a table costs more than a few operations save, but less than finding each
  // point's block.
  const bool looks_up = p.lookups > 0 && !p.kernel.column;
  const bool scalar = looks_up && p.kernel.flops <= 4 * p.lookups && (p.in_rows || p.interleaved());
  const bool able = p.kernel.outputs > 0 && p.kernel.colours == 1 && !p.rereads_outputs &&
                    (p.kernel.outputs == 1 || !p.interleaved());
  auto list = streaming_stores(p, m, able, !scalar);
  if (looks_up)
    list.push_back({.name = keys::scalar.name,
                    .value = scalar ? 1 : 0,
                    .least = 0,
                    .most = 1,
                    .condition = list.empty() ? "" : "scalar + stream < 2"});
  const int64_t ahead = p.kernel.column ? (p.left ? 8L : 1L) * m.line_bytes
                        : marches       ? 4 * KiB
                                        : 2 * KiB;
  list.push_back(cpu_prefetch(p, m, ahead));
  if (marches) add_cpu_tiles(p, m, list);
  return list;
}

double box_traffic(const problem& p, const machine& m) {
  if (!p.stencil()) return pointwise_bytes(p, m, p.tuned(keys::stream));
  return p.kernel.column ? column_traffic(p, m) : blocked_traffic(p, m);
}

}  // namespace

const traversal traversals::box{"the loop over a box", box_parameters, box_traffic};
const traversal traversals::loop{"the plain loop", nullptr, loop_traffic};
const traversal traversals::blocked{"spatial blocking", blocked_parameters, blocked_traffic};
const traversal traversals::columns{"the loop over columns", column_parameters, column_traffic};

}  // namespace rafter
