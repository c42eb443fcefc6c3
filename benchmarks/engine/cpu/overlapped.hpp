#pragma once

#include "rafter/benchmarks/engine/cpu/lines.hpp"
#include "rafter/benchmarks/engine/cpu/parts.hpp"
#include "rafter/benchmarks/engine/grid/overlapped_grid.hpp"

namespace rafter {

/// Overlapping blocks on a CPU: each thread takes consecutive blocks, each block row by row.
template <class Space, kernel K, class T>
struct cpu_overlapped {
  static constexpr const traversal* kind = &traversals::overlapped;
  static constexpr int line = cpu::line<T>;

  static void launch(const Space& space, const operands& args) {
    on_each_part<has_sum<K>>(space, args, [&](int part, int parts) {
      return args.task.shape.size() == 3 ? blocks<2>(args, part, parts)
                                         : blocks<1>(args, part, parts);
    });
  }

 private:
  /// `Level` is the cache that is prefetched into.
  template <int Level>
  RAFTER_HOT_LOOP static double blocks(const operands& args, int part, int parts) {
    const overlapped_grid g(args.task);
    const int64_t distance = args.task.tuned(keys::prefetch) / int64_t{sizeof(T)};
    const bool stream = args.task.tuned(keys::stream) != 0;
    line_worker<K, T> work(args, distance > 0);

    const auto unaligned = [&](int64_t begin, int64_t end, int64_t ahead) {
      const int64_t lines = (end - begin) / line;
      work.template lines<Level>({begin, begin, begin}, lines, false, ahead, ahead);
      work.points(cursor{begin, begin, begin} + lines * line, end - begin - lines * line);
    };

    const int64_t count = g.blocks_x * g.blocks_y * g.layers;
    const int64_t first = share_begin(count, part, parts);
    int64_t gx = first % g.blocks_x;
    int64_t gy = first / g.blocks_x % g.blocks_y;
    int64_t layer = first / g.blocks_x / g.blocks_y;
    for (int64_t left = share_begin(count, part + 1, parts) - first; left > 0; --left) {
      const int64_t x0 = std::max<int64_t>(0, g.x.first(gx));
      const int64_t x1 = std::min(g.nx, g.x.first(gx) + g.x.block);
      // Lines that a neighbour in x also writes stay in cache for it.
      const int64_t own0 = g.x.first(gx) + 2 * g.x.halo;
      const int64_t own1 = std::min(g.nx, g.x.first(gx + 1));

      const int64_t y0 = std::max<int64_t>(0, g.y.first(gy));
      const int64_t y1 = std::min(g.ny, g.y.first(gy) + g.y.block);
      for (int64_t y = y0; y < y1; ++y) {
        const int64_t row = (layer * g.ny + y) * g.nx;
        // Memory prefers order to a tall block's short rows. So the next row of blocks is fetched
        // from its start to its end, at the pace at which this one is used.
        const int64_t next = (layer * g.ny + y1) * g.nx + (gx * (y1 - y0) + y - y0) * g.x.stride();
        const int64_t ahead = Level == 1 ? distance : next - (row + x0);

        const int64_t begin = row + own0 + (own0 < own1 ? work.to_line(row + own0) : 0);
        const int64_t lines = stream ? (row + own1 - begin) / line : 0;
        if (lines > 0) {
          unaligned(row + x0, begin, ahead);
          work.template lines<Level>({begin, begin, begin}, lines, true, ahead, ahead);
        }
        unaligned(lines > 0 ? begin + lines * line : row + x0, row + x1, ahead);
      }
      if (++gx == g.blocks_x) {
        gx = 0;
        if (++gy == g.blocks_y) {
          gy = 0;
          ++layer;
        }
      }
    }
    cpu::finish_stores(stream);
    return work.sum();
  }
};

}  // namespace rafter
