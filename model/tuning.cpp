#include "rafter/model/tuning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/traffic.hpp"

namespace rafter {
namespace {

constexpr int64_t unbounded = int64_t{1} << 40;

int64_t per_thread(const cache_level& cache, const machine& m) { return cache.bytes / m.units; }

/// The fewest equal pieces of `extent` that are at most `limit` long.
int64_t even_piece(int64_t extent, int64_t limit) {
  return ceil_div(extent, ceil_div(extent, std::max<int64_t>(1, limit)));
}

/// Whether a CPU traversal can write its outputs a line at a time.
bool writes_whole_lines(const problem& p) {
  if (p.kernel.outputs == 0 || p.kernel.column) return false;
  if (p.stores_outputs()) return p.contiguous();
  // Several outputs must start their lines at the same points.
  if (p.output_layout && !p.separate &&
      (p.kernel.outputs > 1 || (p.stencil() && !p.contiguous()))) {
    if (p.interleaved())
      return p.pad * p.element_bytes % 64 == 0 && p.traversal != traversal_kind::temporal;
    return std::gcd(p.run, p.contiguous() ? 0 : p.pad) * p.element_bytes % 64 == 0;
  }
  const bool short_runs =
      !p.contiguous() && p.run > 1 && p.run * p.element_bytes <= short_run_bytes;
  return !short_runs || std::gcd(p.run, p.pad) * p.element_bytes % 64 == 0;
}

/// A line that two blocks share cannot be streamed, so short rows pay only if none is shared.
bool rows_suit_streaming(const problem& p, const machine& m) {
  const auto whole_lines = [&](int64_t count) {
    return count * p.element_bytes % m.line_bytes == 0;
  };
  const bool aligned = p.blocks.halo == 0 && whole_lines(p.pad) && whole_lines(p.blocks.block) &&
                       (p.shape.size() == 1 || whole_lines(p.shape[0]));
  return aligned || (p.blocks.block - 4 * p.blocks.halo) * p.element_bytes >= 8L * m.line_bytes;
}

/// Tiles whose live planes fill half of a thread's private cache. Whole rows are preferred, since
/// they make a tile's part of a plane one stream.
void add_cpu_tiles(const problem& p, const machine& m, std::vector<parameter>& list) {
  int64_t planes = p.kernel.outputs;
  for (const auto& r : p.reaches) planes += r.span(2) + 1;
  if (p.interleaved())
    planes = p.stored_fields * (p.widest_reach().span(2) + 1L) +
             (p.output_layout ? p.kernel.outputs : 0);
  const auto grid = p.grid();
  // If no plane is read twice, tiles would only shorten the streams.
  const bool reuses = p.interleaved() ? p.widest_reach().span(2) > 0 : planes > p.kernel.fields();
  const int64_t points =
      reuses ? per_thread(m.private_cache(), m) / 2 / planes / p.element_bytes : grid[0] * grid[1];
  const int64_t least_rows = std::min<int64_t>(grid[1], 8L * p.kernel.radius);
  const int64_t block_x = even_piece(grid[0], points / least_rows);
  list.push_back({"block_x", block_x, 1, unbounded});
  if (p.kernel.rank == 3) {
    list.push_back({"block_y", even_piece(grid[1], points / block_x), 1, unbounded});
  }
}

/// Strips whose rings of rows fill a thread's private cache.
void add_cpu_strips(const problem& p, const machine& m, int64_t depth,
                    std::vector<parameter>& list) {
  const int64_t radius = p.kernel.radius;
  const int64_t rows = p.kernel.outputs * (depth + 1) * (2 * radius + 2) +
                       (p.kernel.inputs - p.kernel.outputs) * ((depth + 1) * radius + 2);
  const int64_t width = per_thread(m.private_cache(), m) / rows / p.element_bytes;
  list.push_back({"block_x", even_piece(p.grid()[0], width), 1, 64 * KiB});
}

/// Lines in flight displace at most a quarter of the first-level cache. Plain streams need less, as
/// the hardware's prefetchers follow them, and none unless streaming stores compete with the loads.
int64_t prefetch_bytes(const problem& p, const machine& m, bool stream) {
  const int64_t share = per_thread(m.caches.front(), m) / 4 / p.kernel.reads();
  // Two packs of columns ahead, at every level.
  if (p.kernel.column) return p.left ? 4L * m.line_bytes : m.line_bytes;
  const bool jumps = p.stencil() || !p.contiguous() ||
                     (p.traversal == traversal_kind::overlapped && p.shape.size() == 3);
  if (!jumps && !stream) return 0;
  return round_up(p.stencil() ? share : share / 2 / p.kernel.reads(), m.line_bytes);
}

std::vector<parameter> cpu_parameters(const problem& p, const machine& m, int64_t depth) {
  const int64_t footprint = touched_lines_bytes(p, m);
  const bool cached = footprint <= m.last_level_bytes();
  std::vector<parameter> list;

  bool stream = false;
  if (m.streaming_stores && writes_whole_lines(p)) {
    stream = !cached && (p.traversal != traversal_kind::overlapped || rows_suit_streaming(p, m));
    list.push_back({"stream", stream ? 1 : 0, 0, 1});
  }
  if (p.traversal == traversal_kind::temporal) {
    list.push_back({"prefetch", 1, 0, 1});
  } else {
    list.push_back({"prefetch", cached ? 0 : prefetch_bytes(p, m, stream), 0, MiB});
  }

  if (p.traversal == traversal_kind::streamed) {
    // Waking the threads takes longer than a sweep over their private caches, and would hide them.
    const bool brief = footprint <= m.private_cache().bytes;
    const int64_t sweeps = brief ? ceil_div(16 * MiB * m.units, footprint) : 1;
    list.push_back({"sweeps", std::min<int64_t>(sweeps, 4096), 1, MiB});
    if (p.interleaved()) list.push_back({"ways", 4, 1, 64});
  }
  if (p.traversal == traversal_kind::blocked) add_cpu_tiles(p, m, list);
  if (p.traversal == traversal_kind::temporal) add_cpu_strips(p, m, depth, list);
  return list;
}

std::vector<parameter> gpu_parameters(const problem& p, const machine& m, int64_t depth) {
  const bool temporal = p.traversal == traversal_kind::temporal;
  const int64_t most =
      std::min(m.max_team, p.stencil() ? max_stencil_team : pointwise_team_limit(p.kernel));
  // A sum ends sooner with fewer, larger teams to combine. A temporal team waits at every row, so
  // several small ones share a multiprocessor better, but each must be wider than its halos.
  const int64_t least = std::min(temporal ? 2 * depth * p.kernel.radius + 1 : 1, most);
  const int64_t team = p.kernel.sum ? most : std::min<int64_t>(temporal ? 128 : 256, most);
  std::vector<parameter> list{{"team", team, least, most}};

  if (p.kernel.sum) {
    list.push_back({"teams_per_unit", std::max<int64_t>(1, m.unit_threads / team), 1, 1024});
  }
  if (p.traversal == traversal_kind::streamed) list.push_back({"sweeps", 1, 1, MiB});
  if (!p.stencil() || p.kernel.column) return list;

  // A march is long beside the halo that it must first load. Below rank 3 that halo is still
  // cached.
  const int64_t halo = 2L * p.kernel.radius * (temporal ? depth : 1);
  list.push_back({"march", halo * (temporal || p.kernel.rank == 3 ? 16 : 4), 1, MiB});
  if (p.kernel.rank == 3) list.push_back({"block_y", std::min<int64_t>(8, most), 1, most});
  // Several fields put enough loads in flight by themselves.
  if (m.prefetches) list.push_back({"prefetch", temporal || p.kernel.reads() == 1 ? 4 : 0, 0, 64});
  return list;
}

}  // namespace

std::vector<parameter> parameters(const problem& p, const machine& m) {
  if (p.traversal == traversal_kind::loop) return {};
  if (p.traversal == traversal_kind::custom) return p.own_parameters(m);
  const int64_t depth = std::min(p.kernel.steps, max_depth);
  auto list = m.gpu ? gpu_parameters(p, m, depth) : cpu_parameters(p, m, depth);
  if (p.traversal == traversal_kind::temporal) list.push_back({"depth", depth, 1, depth});
  return list;
}

bool may_have_parameter(problem outline, std::string_view name) {
  outline.shape = {2, 2, 2};
  outline.stored_fields = max_kernel_fields;
  outline.separate = true;
  for (const bool gpu : {false, true}) {
    for (const int64_t run : {1, 8}) {
      outline.run = run;
      const machine any{
          .gpu = gpu, .caches = {{1, MiB}}, .streaming_stores = true, .prefetches = true};
      for (const auto& known : parameters(outline, any)) {
        if (known.name == name) return true;
      }
    }
  }
  return false;
}

tuning_values tune(const problem& p, const machine& m, const tuning_values& chosen) {
  tuning_values values;
  for (const auto& [name, standard, least, most] : parameters(p, m)) {
    const auto found = chosen.find(name);
    const int64_t value = found == chosen.end() ? standard : found->second;
    if (value < least || value > most) {
      throw input_error(fmt::format("{} must be from {} to {}, not {}", name, least, most, value));
    }
    values[name] = value;
  }
  return values;
}

}  // namespace rafter
