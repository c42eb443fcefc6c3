#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/traffic.hpp"
#include "rafter/model/traversals/defaults.hpp"
#include "rafter/model/tuning.hpp"

namespace rafter {
namespace {

/// Tiles whose rings fill a thread's private cache. At rank 3 they rather spill out of it than
/// spend over an eighth of their work on halos.
void add_cpu_rings(const problem& p, const machine& m, int64_t depth,
                   std::vector<parameter>& list) {
  const int64_t halo = depth * p.kernel.radius;
  const int64_t fixed = p.kernel.inputs - p.kernel.outputs;
  const int64_t planes =
      p.kernel.outputs * 2 * (halo + temporal_planes) + fixed * (halo + 2L * temporal_planes);
  const int64_t points = per_thread(m.private_cache(), m) / planes / p.element_bytes;
  const int64_t block_x =
      even_piece(p.grid()[0], p.kernel.rank == 3 ? 4 * KiB / p.element_bytes : points);
  const int64_t block_y = even_piece(p.grid()[1], std::max(points / block_x - 2 * halo, 8 * halo));
  add_cpu_blocks(p, {block_x, block_y}, {64 * KiB, 4 * KiB}, m.line_bytes / p.element_bytes, list);
}

std::vector<parameter> temporal_parameters(const problem& p, const machine& m) {
  const int64_t depth = m.gpu ? team_depth(p.kernel) : std::min(p.kernel.steps, max_depth);
  std::vector<parameter> list;
  if (m.gpu) {
    // Each thread has two copies of every output at every step in shared memory.
    const int64_t fitting = team_scratch_bytes / (2 * depth * p.kernel.outputs * p.element_bytes);
    const int64_t halos = 2 * depth * p.kernel.radius;
    // A team waits at every row, so several small ones share a multiprocessor better, but each must
    // be wider than its halos.
    list = {gpu_team(128, std::min<int64_t>({m.max_team, max_stencil_team, fitting}), halos + 1)};
    add_gpu_march(p, m, 16 * halos, 4, list);
  } else {
    list = streaming_stores(p, m, writes_whole_lines(p));
    list.push_back({keys::prefetch.name, 1, 0, 1});
    add_cpu_rings(p, m, depth, list);
  }
  list.push_back({keys::depth.name, depth, 1, depth});
  return list;
}

/// Every field is read with the halo of all the steps in a pass.
double temporal_reads(const problem& p, const machine& m) {
  const auto [nx, ny, nz] = p.grid();
  const int64_t halo = p.tuned(keys::depth) * p.kernel.radius;
  // Neighbouring teams of a GPU run together, and find their side halos in its cache.
  if (m.gpu) return with_halos(nz, ceil_div(nz, p.tuned(keys::march)), 2.0 * halo);
  const double sides = 2.0 * round_up(halo, m.line_bytes / p.element_bytes);
  return with_halos(nx, ceil_div(nx, p.tuned(keys::block_x)), sides) *
         with_halos(ny, ceil_div(ny, p.tuned(keys::block_y)), 2.0 * halo) *
         with_halos(nz, stencil_slabs(nz, halo, m.units), 2.0 * halo);
}

}  // namespace

const traversal traversals::temporal{
    .wording = "temporal blocking",
    .parameters = temporal_parameters,
    .traffic =
        [](const problem& p, const machine& m) {
          return stencil_bytes(p, m, [&](const reach&) { return temporal_reads(p, m); });
        },
    .fuses_steps = true};

}  // namespace rafter
