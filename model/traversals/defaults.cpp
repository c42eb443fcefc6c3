#include "rafter/model/traversals/defaults.hpp"

#include <numeric>

#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/traffic.hpp"
#include "rafter/model/tuning.hpp"

namespace rafter {

std::vector<int64_t> doublings(int64_t first, int64_t last) {
  std::vector<int64_t> values;
  for (int64_t v = first; v <= last; v *= 2) values.push_back(v);
  return values;
}

bool fits_caches(const problem& p, const machine& m) {
  return touched_lines_bytes(p, m) <= m.last_level_bytes();
}

bool writes_whole_lines(const problem& p) {
  if (p.kernel.outputs == 0) return false;
  // Several outputs must start their lines at the same points.
  if (!p.separate && (p.kernel.outputs > 1 || (p.stencil() && !p.contiguous()))) {
    if (p.interleaved()) return p.pad * p.element_bytes % 64 == 0 && !p.traversal->fuses_steps;
    return std::gcd(p.run, p.contiguous() ? 0 : p.pad) * p.element_bytes % 64 == 0;
  }
  const bool short_runs =
      !p.contiguous() && p.run > 1 && p.run * p.element_bytes <= short_run_bytes;
  return !short_runs || std::gcd(p.run, p.pad) * p.element_bytes % 64 == 0;
}

std::vector<parameter> streaming_stores(const problem& p, const machine& m, bool able, bool pays) {
  if (!m.streaming_stores || !able) return {};
  return {{keys::stream.name, pays && !fits_caches(p, m) ? 1 : 0, 0, 1}};
}

parameter cpu_prefetch(const problem& p, const machine& m, int64_t bytes) {
  auto trials = p.kernel.column ? doublings(64, KiB) : doublings(256, 16 * KiB);
  trials.push_back(0);
  return {keys::prefetch.name, fits_caches(p, m) ? 0 : bytes, 0, MiB, trials};
}

void add_cpu_blocks(const problem& p, std::array<int64_t, 2> sizes, std::array<int64_t, 2> most,
                    int64_t grain, std::vector<parameter>& list) {
  const auto [nx, ny, nz] = p.grid();
  std::vector<int64_t> pieces;
  for (int64_t parts = 1; parts <= 64 && (parts == 1 || nx / parts >= 128); parts *= 2)
    pieces.push_back(ceil_div(nx, parts));
  list.push_back({keys::block_x.name, sizes[0], 1, most[0], pieces, nx, grain});
  if (p.kernel.rank == 3)
    list.push_back({keys::block_y.name, sizes[1], 1, most[1], doublings(8, 256), ny});
}

parameter gpu_team(int64_t usual, int64_t most, int64_t least) {
  return {keys::team.name, std::min(usual, most), std::min(least, most), most,
          doublings(std::min<int64_t>(64, most), most)};
}

void add_gpu_march(const problem& p, const machine& m, int64_t planes, int64_t ahead,
                   std::vector<parameter>& list) {
  list.push_back({keys::march.name, planes, 1, MiB, doublings(2, 1024), p.grid()[2]});
  if (m.prefetches) list.push_back({keys::prefetch.name, ahead, 0, 64, {0, 1, 2, 4, 8}});
}

}  // namespace rafter
