#pragma once

#include "rafter/benchmarks/engine/gpu/teams.hpp"

namespace rafter {

/// How teams cover a grid: each takes a tile of a plane, and marches it through some planes. A tile
/// of one row runs on into the next, so that no thread is idle whatever the rows' length.
struct team_tiles {
  radix threads_x, tiles_x, tiles_y;
  int threads, rows, march;  ///< `rows` is 0 if the tiles run on.
  int64_t count;

  /// `groups` is how many threads a row needs. Threads that a short dimension cannot use go to the
  /// other.
  static team_tiles over(const operands& args, int64_t groups) {
    const auto [nx, ny, nz] = args.task.grid();
    const int64_t team = args.task.tuned(keys::team);
    const auto march = static_cast<int>(args.task.tuned(keys::march));
    const int64_t wanted = std::min({args.task.tuned(keys::block_y), ny, team});
    if (wanted == 1) {
      const int64_t threads = std::min(team, groups * ny);
      const int64_t tiles = ceil_div(groups * ny, threads);
      return {radix(groups),
              radix(tiles),
              radix(1),
              static_cast<int>(threads),
              0,
              march,
              tiles * ceil_div(nz, march)};
    }
    const int64_t across = std::min(team / wanted, groups);
    const int64_t down = std::min(team / across, ny);
    return {radix(across),
            radix(ceil_div(groups, across)),
            radix(ceil_div(ny, down)),
            static_cast<int>(across * down),
            static_cast<int>(down),
            march,
            ceil_div(groups, across) * ceil_div(ny, down) * ceil_div(nz, march)};
  }

  struct start {
    int64_t group, y, z;
  };

  RAFTER_INLINE start locate(int64_t rank, int64_t t) const {
    const int64_t tile_x = tiles_x.take_digit(t);
    if (rows == 0) rank += tile_x * threads;
    const int64_t group = threads_x.take_digit(rank) + (rows == 0 ? 0 : tile_x * threads_x.base());
    const int64_t y = rank + tiles_y.take_digit(t) * rows;
    return {group, y, t * march};
  }
};

}  // namespace rafter
