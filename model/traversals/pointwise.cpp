#include <numeric>

#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/traffic.hpp"
#include "rafter/model/traversals/defaults.hpp"
#include "rafter/model/tuning.hpp"

namespace rafter {
namespace {

/// A sum ends sooner with fewer, larger teams to combine.
std::vector<parameter> pointwise_teams(const problem& p, const machine& m) {
  const int64_t most = std::min(m.max_team, pointwise_team_limit(p.kernel));
  if (!p.kernel.sum) return {gpu_team(256, most)};
  return {gpu_team(most, most),
          {keys::teams_per_unit.name, std::max<int64_t>(1, m.unit_threads / most), 1, 1024,
           doublings(1, 16)}};
}

/// The hardware's prefetchers follow a few streams, unless those jump or streaming stores compete
/// with the loads.
std::vector<parameter> stream_and_prefetch(const problem& p, const machine& m, bool streaming_pays,
                                           bool jumps) {
  auto list = streaming_stores(p, m, writes_whole_lines(p), streaming_pays);
  const int64_t reads = p.kernel.reads();
  const bool needed = jumps || reads > 8 || (!list.empty() && list[0].value != 0);
  const int64_t bytes =
      std::max<int64_t>(per_thread(m.caches.front(), m) / 8 / reads / reads, 4L * m.line_bytes);
  list.push_back(cpu_prefetch(p, m, needed ? round_up(bytes, m.line_bytes) : 0));
  return list;
}

std::vector<parameter> streamed_parameters(const problem& p, const machine& m) {
  auto list = m.gpu ? pointwise_teams(p, m) : stream_and_prefetch(p, m, true, !p.contiguous());
  // Waking the threads takes longer than a sweep over their private caches, and would hide them.
  const int64_t footprint = touched_lines_bytes(p, m);
  const bool brief = !m.gpu && footprint <= m.private_cache().bytes;
  const int64_t sweeps =
      brief ? std::min<int64_t>(ceil_div(16 * MiB * m.units, footprint), 4096) : 1;
  // It changes what is timed, so the tuner leaves it.
  list.push_back({keys::sweeps.name, sweeps, 1, MiB, {sweeps}});
  if (!m.gpu && p.interleaved()) list.push_back({keys::ways.name, 2, 1, 64, doublings(1, 16)});
  return list;
}

/// A line that two blocks share cannot be streamed, so short rows pay only if none is shared.
std::vector<parameter> overlapped_parameters(const problem& p, const machine& m) {
  if (m.gpu) return pointwise_teams(p, m);
  const auto whole_lines = [&](int64_t count) {
    return count * p.element_bytes % m.line_bytes == 0;
  };
  const bool aligned = p.blocks.halo == 0 && whole_lines(p.pad) && whole_lines(p.blocks.block) &&
                       (p.shape.size() == 1 || whole_lines(p.shape[0]));
  const bool long_rows =
      (p.blocks.block - 4 * p.blocks.halo) * p.element_bytes >= 8L * m.line_bytes;
  return stream_and_prefetch(p, m, aligned || long_rows, p.shape.size() == 3);
}

double overlapped_traffic(const problem& p, const machine& m) {
  const int64_t line = m.line_bytes / p.element_bytes;
  const int64_t pitch = p.shape.size() == 1 ? 0 : p.shape[0];
  const int64_t grain = std::gcd(std::gcd(p.blocks.stride(), pitch), line);
  const int64_t own = (p.pad + p.blocks.stride() - p.blocks.halo) / grain * grain -
                      round_up(p.pad + p.blocks.halo, grain) - (line - grain);
  const double streamed =
      p.tuned(keys::stream) * std::max(0.0, static_cast<double>(own) / p.blocks.stride());
  const double once = pointwise_bytes(p, m, streamed);
  if (p.shape.size() < 3) return once;
  // Halos in x are still cached from the block before; those in y, from a whole row of blocks.
  const double revisits = static_cast<double>(p.blocks.touched(p.shape[1])) / p.shape[1];
  const double row_of_blocks =
      1.0 * p.kernel.fields() * p.element_bytes * p.shape[0] * p.blocks.block;
  if (!stays_cached(row_of_blocks, m.gpu ? 1 : m.units, m)) return once * revisits;
  return once + p.kernel.outputs * p.element_bytes * streamed * (revisits - 1);
}

}  // namespace

const traversal traversals::streamed{"the tuned pointwise loop", streamed_parameters,
                                     [](const problem& p, const machine& m) {
                                       return pointwise_bytes(p, m, p.tuned(keys::stream));
                                     }};

const traversal traversals::overlapped{"the loop over overlapping blocks", overlapped_parameters,
                                       overlapped_traffic, true};

const traversal traversals::custom{
    "the kernel's own loop", [](const problem& p, const machine& m) { return p.own_parameters(m); },
    [](const problem& p, const machine& m) {
      const bool plain_input = p.in_rows || p.stored_fields == 1;
      return pointwise_bytes(p, m, plain_input && p.tuned(keys::stream) != 0 ? 1 : 0);
    }};

// Its cases state their traffic.
const traversal traversals::indexed{
    "the loop over indices",
    [](const problem& p, const machine& m) {
      auto prefetch = cpu_prefetch(p, m, 0);
      prefetch.value = p.footprint_bytes() <= m.private_cache().bytes ? 0 : 4 * KiB;
      return std::vector{prefetch};
    },
    nullptr};

}  // namespace rafter
