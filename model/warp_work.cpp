#include "rafter/model/hong_kim.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "rafter/model/occupancy.hpp"
#include "rafter/model/work.hpp"

namespace rafter {
namespace {

/// What one memory transaction serves.
constexpr int64_t segment_bytes = 128;

/// How a traversal gives points to a thread.
struct thread_plan {
  double indexing;    ///< Instructions that find its points.
  int64_t width = 1;  ///< Points in one access.
  int64_t batch = 1;  ///< Accesses to one field that are in flight together.
  int64_t march = 1;  ///< Batches, one after another.
};

/// The instruction counts are the rounded lengths of the code that nvcc 13 makes for sm_90.
thread_plan plan_threads(const problem& p, std::string_view method) {
  if (!p.traversal->tunable() || p.kernel.free_form) {
    if (p.stencil()) return {100};
    if (method == "cartesian_static") return {145};
    return {method == "cartesian" ? 325. : method == "mdrange" ? 200. : 70.};
  }
  const int64_t widest = 16 / p.element_bytes;
  const int64_t run = p.stencil() && p.contiguous() ? p.grid()[0] : p.contiguous() ? widest : p.run;
  const bool wide = !p.traversal->overlaps && !p.traversal->fuses_steps && p.pad % widest == 0 &&
                    run % widest == 0;
  const int64_t width = wide ? widest : 1;
  if (p.kernel.column) return {300, 1, 1, p.shape.back()};
  if (p.stencil()) return {300, width, 1, std::min(p.grid()[2], p.tuned(keys::march))};
  const int64_t batch = 64 / (p.kernel.reads() * width * p.element_bytes);
  return {300, width, std::clamp<int64_t>(batch, 1, p.kernel.writes() > 0 ? 8 : 16)};
}

/// Averages over warps, for one access to one array.
struct access_pattern {
  double extra_segments = 0;  ///< Beyond those that its bytes would fill.
  double scattered = 0;       ///< The share of warps that have any.
  double split_sectors = 0;   ///< Sectors at its start that another warp writes too.
};

access_pattern sample_warps(const problem& p, int64_t points, int sector_bytes, bool in_layout) {
  constexpr int samples = 256;
  const int64_t bytes = p.element_bytes;
  access_pattern pattern;
  for (int64_t w = 0; w < samples; ++w) {
    std::set<int64_t> segments;
    for (int64_t lane = 0; lane < points; ++lane) {
      int64_t at = w * points + lane;
      if (p.traversal->overlaps) {
        const int64_t row = p.shape.size() == 3 ? at / p.blocks.block : 0;
        const int64_t block = p.shape.size() == 3 ? w : at / p.blocks.block;
        at = row * p.shape[0] + p.blocks.first(block + 1) + p.blocks.block * 256 +
             at % p.blocks.block;
      } else if (in_layout && !p.contiguous()) {
        at = at / p.run * p.run * p.stored_fields + at % p.run;
      }
      segments.insert((at + p.pad) * bytes / segment_bytes);
      if (lane == 0 && (at + p.pad) * bytes % sector_bytes != 0)
        pattern.split_sectors += 1. / samples;
    }
    const int64_t extra = std::ssize(segments) - ceil_div(points * bytes, segment_bytes);
    pattern.extra_segments += static_cast<double>(extra) / samples;
    pattern.scattered += extra > 0 ? 1. / samples : 0;
  }
  return pattern;
}

}  // namespace

hong_kim_kernel warp_work(const problem& p, std::string_view method, const machine_sheet& gpu) {
  const machine m = gpu.facts();
  const work w = count_work(p, m);
  const thread_plan thread = plan_threads(p, method);
  const auto warp = static_cast<int64_t>(gpu.need("warp_size"));
  const double visits = p.points() * w.touched_bytes / w.useful_bytes;
  const double own_points = 1.0 * thread.width * thread.batch * thread.march;

  hong_kim_kernel k;
  k.threads_per_block = std::min<int64_t>(p.tuned(keys::team), m.max_team);
  k.blocks = std::ceil(visits / own_points / k.threads_per_block);
  const double resident =
      resident_blocks(gpu, {static_cast<int64_t>(k.threads_per_block)}).blocks();
  k.active_blocks = std::min(resident, std::ceil(k.blocks / m.units));

  // Neighbours come from registers or the first-level cache, so they cost instructions only.
  double neighbours = 0;
  for (const auto& r : p.reaches) neighbours += r.span(0) + r.span(1) + r.span(2);
  const double depth = p.tuned(keys::depth);
  const bool temporal = p.traversal->fuses_steps;
  const double exchanging = temporal ? 140 : 0;
  k.compute_instructions =
      thread.indexing + own_points * depth * (p.kernel.flops + neighbours + exchanging);
  if (temporal) k.barriers = thread.march;

  // The model lets a warp wait for each access, so those in flight together count as one.
  const int64_t points = warp * thread.width;
  const auto stored = sample_warps(p, points, m.line_bytes, true);
  const auto plain = sample_warps(p, points, m.line_bytes, false);
  const double accesses = p.kernel.reads() + p.kernel.writes();
  const double outside = p.kernel.outputs == 1 && !p.stencil() ? 1 : 0;
  const double scattered = (accesses - outside) * stored.scattered + outside * plain.scattered;
  const double extra =
      (accesses - outside) * stored.extra_segments + outside * plain.extra_segments;
  k.uncoalesced_accesses = scattered * thread.march;
  k.coalesced_accesses = (accesses - scattered) * thread.march;
  if (scattered > 0) k.transactions = thread.batch * (1 + extra / scattered);

  const double warps = visits / own_points / warp;
  const double written_twice =
      p.kernel.writes() * plain.split_sectors * m.line_bytes * thread.batch;
  k.bytes_per_warp = (w.moved_bytes / passes(p) / warps / thread.march + written_twice) / accesses;
  return k;
}

}  // namespace rafter
